package locks

import (
	"log"
	"log/slog"
	"sync"
)

type Logger interface {
	Debugf(format string, args ...any)
}

func trace(format string, args ...any) { log.Printf("trace: "+format, args...) }

type Lease struct {
	mu    sync.Mutex
	owner string
	log   Logger
}

func (l *Lease) String() string {
	l.mu.Lock() // want `in Lease.Renew`
	defer l.mu.Unlock()
	return l.owner
}

func (l *Lease) Renew() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.log.Debugf("renewing %v", l)
}

func (l *Lease) Inspect() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.log.Debugf("the lease at %p is of type %T", l, l)
	trace("owner %s", l.owner)
	slog.Debug("inspected", "lease", l)
}

type Ticket struct {
	mu sync.Mutex
	id string
}

func (t *Ticket) Error() string {
	t.mu.Lock() // want `in Ticket.Void`
	defer t.mu.Unlock()
	return t.id
}

func (t *Ticket) Void() {
	t.mu.Lock()
	defer t.mu.Unlock()
	trace("%d: voiding %s", 1, t)
}
