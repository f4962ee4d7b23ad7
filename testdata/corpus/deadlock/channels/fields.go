package channels

type Relay struct {
	quit   chan struct{}
	opened chan struct{}
	probe  chan struct{} // only tests would set it
}

func NewRelay() *Relay { return &Relay{opened: make(chan struct{})} }

func (r *Relay) Open() {
	if r.probe != nil {
		close(r.probe)
	}
	close(r.opened)
}

func (r *Relay) Shut() {
	close(r.quit) // want `close r.quit, which is nil`
}
