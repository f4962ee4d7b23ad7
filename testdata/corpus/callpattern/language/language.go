// Package language has the rules under the less common forms of Go.
package language

import (
	"errors"
	"iter"
	"os"
	"sync"
)

var errFull = errors.New("full")

type Box[T any] struct {
	mu    sync.Mutex
	items []T
}

func (b *Box[T]) Add(item T) error {
	b.mu.Lock()
	if len(b.items) > 9 {
		return errFull // want "b.mu.Lock is not followed by Unlock on this return"
	}
	b.items = append(b.items, item)
	b.mu.Unlock()
	return nil
}

func finish[C interface{ Close() error }](c C) { c.Close() }

func closedByGeneric() {
	if f, err := os.Open("x"); err == nil {
		finish(f)
	}
}

type (
	guard  = sync.RWMutex
	handle = os.File
)

func open(name string) (*handle, error) { return os.Open(name) }

func aliases(g *guard) {
	g.RLock()         // want "RLock is not followed by RUnlock"
	f, _ := open("x") // want "open is not followed by Close"
	f.Stat()
}

func leavesRange(b *Box[int], all iter.Seq[int]) bool {
	b.mu.Lock()
	for n := range all {
		if n == 0 {
			return true // want "b.mu.Lock is not followed by Unlock on this return"
		}
	}
	b.mu.Unlock()
	return false
}

func unlocksInRange(b *Box[int], all iter.Seq[int]) bool {
	b.mu.Lock()
	for n := range all {
		if n == 0 {
			b.mu.Unlock()
			return true
		}
	}
	b.mu.Unlock()
	return false
}

func locksInRange(b *Box[int], all iter.Seq[int]) {
	for n := range all {
		b.mu.Lock()
		if n == 0 {
			continue
		}
		b.mu.Unlock()
	} // want "b.mu.Lock is not followed by Unlock on"
}

func defersInRange(names iter.Seq[string]) {
	for name := range names {
		f, err := os.Open(name)
		if err != nil {
			return
		}
		defer f.Close()
	}
}

func jumps(b *Box[int]) {
again:
	b.mu.Lock() // want "b.mu.Lock is not followed by Unlock on one path"
	if len(b.items) == 0 {
		goto again
	}
	b.mu.Unlock()
}

func jumpsToRelease(b *Box[int]) {
	b.mu.Lock()
	if len(b.items) == 0 {
		goto done
	}
	b.items = nil
done:
	b.mu.Unlock()
}

// adopt is written in assembly, so it may do anything.
func adopt(f *os.File)

func givesToAssembly() {
	if f, err := os.Open("x"); err == nil {
		adopt(f)
	}
}
