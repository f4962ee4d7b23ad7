// Package shop is the back end of the other packages. It knows no toolkit.
package shop

import (
	"net/http"
	"sync/atomic"
	"time"
)

type Service interface {
	Charge(cents int) error
	SendMessage(text string) error
	Fetch() ([]string, error)
	Reindex() error

	//seqvet:harmful it opens the valve for a minute
	Water() error
	//seqvet:repeatable the server drops duplicates
	SubmitOnce(key string) error
}

// Background is an application's own way to await.
func Background[T any](work func() (T, error), done func(T, error)) {
	go func() { done(work()) }()
}

// A Runner runs one job at a time.
type Runner struct{ running atomic.Bool }

func (r *Runner) Run(job func()) {
	if r.running.Swap(true) {
		return
	}
	go func() {
		defer r.running.Store(false)
		job()
	}()
}

type Cart struct{ items []string }

func (c *Cart) Put(item string) { c.items = append(c.items, item) }

// PlaceOrder shows only that it is slow. Its name says the rest.
func PlaceOrder() { time.Sleep(time.Second) }

//seqvet:harmful
func Frobnicate() {}

//seqvet:harmful // want "belongs in the comment of a function"
var Misplaced int

//seqvet:harmful
//seqvet:repeatable // want "contradicts the other directive of Both"
func Both() {}

// A Client makes all its requests alike, so that only its methods' names tell them apart.
type Client struct{}

func (Client) post(path string) error { _, err := http.Post(path, "", nil); return err }

func (c Client) Star() error        { return c.post("/star") }
func (c Client) DeleteNote() error  { return c.post("/delete") }
func (c Client) CommentOn() error   { return c.post("/comment") }
func (c Client) CreateDraft() error { return c.post("/draft") }
