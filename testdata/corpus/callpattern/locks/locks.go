package locks

import (
	"errors"
	"log"
	"sync"
)

var errBusy = errors.New("busy")

type table struct {
	mu    sync.Mutex
	rw    sync.RWMutex
	gate  sync.Mutex
	rows  map[string]int
	peers []*table
}

func (t *table) earlyReturn(key string) error {
	t.mu.Lock()
	if t.rows[key] > 0 {
		return errBusy // want `^t.mu.Lock is not followed by Unlock on this return, so whoever`
	}
	t.mu.Unlock()
	return nil
}

func (t *table) never() int {
	t.rw.RLock() // want `^t.rw.RLock is not followed by RUnlock,`
	return len(t.rows)
}

func (t *table) skipsInLoop(keys []string) {
	for _, key := range keys {
		t.mu.Lock() // want "on one path to the loop's next turn"
		if key == "" {
			continue
		}
		t.mu.Unlock()
	}
}

func (t *table) skipsPeer() {
	for _, peer := range t.peers {
		peer.mu.Lock() // want "on one path to the loop's next turn"
		if peer.rows == nil {
			continue
		}
		peer.mu.Unlock()
	}
}

func (t *table) twice() {
	t.mu.Lock() // want "is not followed by Unlock"
	t.rows = nil
	t.mu.Lock()
	t.mu.Unlock()
}

func move(from, to *table) {
	from.mu.Lock() // want "on another object"
	defer to.mu.Unlock()
}

func (t *table) ignoresTry() {
	t.mu.TryLock() // want "the result of TryLock is not checked"
	t.mu.Unlock()
}

func (t *table) tries() bool {
	if !t.mu.TryLock() {
		return false
	}
	defer t.mu.Unlock()
	return true
}

func (t *table) conditional(a, b bool) {
	if a || b {
		t.mu.Lock()
	}
	t.rows = nil
	if a || b {
		t.mu.Unlock()
	}
}

func (t *table) flagged(key string) {
	t.mu.Lock()
	held := true
	if key == "" {
		t.mu.Unlock()
		held = false
	}
	if held {
		t.mu.Unlock()
	}
}

// dropsForAWhile is called with the lock held.
func (t *table) dropsForAWhile(work func()) {
	t.mu.Unlock()
	work()
	t.mu.Lock()
}

func (t *table) helperKeepsHolding() {
	t.mu.Lock() // want "is not followed by Unlock"
	t.dropsForAWhile(func() {})
}

func (t *table) finish() { t.rows = nil; t.mu.Unlock() }

func (t *table) helperUnlocks() {
	t.mu.Lock()
	t.finish()
}

func (t *table) goroutineUnlocks() {
	t.mu.Lock()
	go func() { defer t.mu.Unlock() }()
}

func (t *table) handsOutUnlock() func() {
	t.mu.Lock()
	return t.mu.Unlock
}

func (t *table) all() {
	for _, peer := range t.peers {
		peer.mu.Lock()
	}
	for _, peer := range t.peers {
		peer.mu.Unlock()
	}
}

func (t *table) Begin() { t.gate.Lock() }
func (t *table) End()   { t.gate.Unlock() }

func (t *table) exits(key string) {
	t.mu.Lock()
	switch key {
	case "a":
		panic(key)
	case "b":
		log.Fatal(key)
	case "c":
		die()
	default:
		t.mu.Unlock()
	}
}

func die() { log.Fatal("gone") }

func (t *table) overFunc(keys func(func(string) bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key := range keys {
		if key == "" {
			return
		}
	}
}

var global sync.Mutex

var initialized = func(skip bool) {
	global.Lock()
	if skip {
		return // want "global.Lock is not followed by Unlock on this return"
	}
	global.Unlock()
}

func (t *table) locksTwice() {
	t.mu.Lock()
	if len(t.rows) == 0 {
		t.mu.Lock() // want `on one path to this second Lock`
		return
	}
	t.mu.Unlock()
}
