package quiet

import (
	"context"
	"sync"
)

func releaser(l sync.Locker) func() {
	var once sync.Once
	return func() { once.Do(l.Unlock) }
}

type Listener struct {
	mu      sync.RWMutex
	running bool
	OnStart func()
}

func (l *Listener) isRunning() bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.running
}

func (l *Listener) Serve() bool {
	release := releaser(&l.mu)
	l.mu.Lock()
	defer release()
	l.running = true
	release()
	return l.isRunning()
}

// AwaitStart uses a mutex as a signal.
func AwaitStart() {
	var started sync.Mutex
	l := &Listener{OnStart: started.Unlock}
	started.Lock()
	go func() {
		l.Serve()
		l.OnStart()
	}()
	started.Lock()
}

type replyKey struct{}

func Ask(ctx context.Context, requests chan<- context.Context) error {
	reply := make(chan error)
	requests <- context.WithValue(ctx, replyKey{}, reply)
	return <-reply
}

type Tunnel struct {
	once sync.Once
	done chan struct{}
	conn interface{ Close() error }
}

func NewTunnel() *Tunnel { return &Tunnel{done: make(chan struct{})} }

func (t *Tunnel) Run(ready chan int) {
	go func() {
		t.once.Do(func() {
			ready <- 1
			close(t.done)
		})
	}()
	t.once.Do(func() {
		ready <- 2
		close(t.done)
	})
}

// A Crew's size is the number of its goroutines, and no setting.
type Crew struct{ size int }

func (c *Crew) Run(want int, jobs <-chan int) {
	retire := make(chan bool)
	defer close(retire)
	for c.size > want {
		retire <- true
		c.size--
	}
	for c.size < want {
		go func() { <-retire }()
		c.size++
	}
}

func Idle(start func()) {
	start()
	forever := make(chan int)
	<-forever
}

type Port struct {
	mu   sync.Mutex
	done chan struct{}
}

func (p *Port) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-p.done:
	default:
		close(p.done)
	}
}

func (p *Port) Listen(ctx context.Context) {
	defer p.Close()
	go func() {
		<-ctx.Done()
		p.Close()
	}()
}
