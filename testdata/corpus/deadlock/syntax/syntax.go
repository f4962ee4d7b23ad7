// Package syntax has the faults of the other packages in Go's rarer forms.
package syntax

import (
	"iter"
	"sync"
)

type (
	guard          = sync.Mutex
	group          = sync.WaitGroup
	pipe[T any]    = chan T
	box[T any]     struct{ mu guard }
	crate[T any]   = box[T]
	counter[T any] struct {
		guard
		items []T
	}
)

func (b *box[T]) peek() {
	b.mu.Lock() // want `took that lock in Open`
	defer b.mu.Unlock()
}

func Open(c *crate[int]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.peek()
}

func First[T any](a, b func() T) T {
	results := make(pipe[T])
	go func() { results <- a() }()
	go func() { results <- b() }() // want `blocks for ever sending on results`
	return <-results
}

func Forgets(work func()) {
	var wg group
	wg.Add(2)
	go func() {
		defer wg.Done()
		work()
	}()
	wg.Wait() // want `the counter stays at 1`
}

func (c *counter[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		c.Lock()
		defer c.Unlock()
		for _, item := range c.items {
			if !yield(item) {
				return
			}
		}
	}
}

func (c *counter[T]) add(item T) {
	c.Lock() // want `blocks for ever`
	defer c.Unlock()
	c.items = append(c.items, item)
}

func (c *counter[T]) Double() {
	for item := range c.all() {
		c.add(item)
	}
}

func Retry(b *box[int], try func() bool) {
again:
	b.mu.Lock() // want `took that lock here earlier`
	if !try() {
		goto again
	}
	b.mu.Unlock()
}

func RetryUnlocked(b *box[int], try func() bool) {
again:
	b.mu.Lock()
	ok := try()
	b.mu.Unlock()
	if !ok {
		goto again
	}
}

// These have no bodies, as those in assembly have none. What they are given is beyond the model.
func wake(done chan int)
func checksum(n int) int

func Woken() int {
	done := make(chan int)
	go wake(done)
	return <-done
}

func Unread(n int) {
	sums := make(chan int)
	go func() { sums <- checksum(n) }() // want `no goroutine is left to receive`
}

//line syntax.go:108
func Moved() {
	done := make(chan int)
	close(done)
	close(done) // want `closed already`
}
