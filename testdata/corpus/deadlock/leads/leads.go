package leads

import (
	"os"
	"os/signal"
	"sync"
)

func first(tries []func() int) int {
	answers := make(chan int, len(tries))
	for _, try := range tries {
		go func() { answers <- try() }()
	}
	return <-answers // lead `first blocks for ever receiving from answers`
}

func Serve(listen func() error, accept func() error) error {
	failed := make(chan error)
	go func() { failed <- accept() }() // lead `blocks for ever sending on failed`
	if err := listen(); err != nil {
		return err
	}
	return <-failed
}

func Listeners(plain, secure bool, serve func() error) error {
	ended := make(chan error, 2)
	if plain {
		go func() { ended <- serve() }()
	}
	if secure {
		go func() { ended <- serve() }()
	}
	return <-ended // lead `blocks for ever receiving from ended`
}

func Interruptible(work func() error) error {
	ended, interrupts := make(chan error), make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() { ended <- work() }() // lead `blocks for ever sending on ended`
	select {
	case err := <-ended:
		return err
	case <-interrupts:
		return nil
	}
}

type Features struct{ A, B, C, D, E bool }

func FarFetched(f *Features, work func() int) int {
	result := make(chan int)
	go func() { result <- work() }() // lead `blocks for ever sending on result`
	if f.A && f.B && f.C && f.D && f.E {
		return 0
	}
	return <-result
}

func Drain(queue chan func()) {
	var pending sync.WaitGroup
	select {
	case <-queue:
		pending.Done() // lead `negative WaitGroup counter`
	default:
	}
	pending.Wait()
}

type runner struct{ calls chan func() }

func newRunner() *runner {
	r := &runner{calls: make(chan func())}
	go func() {
		for call := range r.calls { // lead `blocks for ever receiving from r.calls`
			call()
		}
	}()
	return r
}

func Attach(check func() error) (*runner, error) {
	r := newRunner()
	if err := check(); err != nil {
		return nil, err
	}
	return r, nil
}

func NeverCalledSo(f *Features, work func() int) int {
	result := make(chan int, 1)
	if !f.A || !f.B || !f.C {
		result <- work()
	}
	return <-result // lead `blocks for ever receiving from result`
}
