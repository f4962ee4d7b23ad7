package locks

import "sync"

type Account struct {
	mu      sync.Mutex
	id      int
	balance int
}

func Transfer(from, to *Account, amount int) {
	from.mu.Lock()
	defer from.mu.Unlock()
	to.mu.Lock() // want `Transfer holds from.mu and needs to.mu`
	defer to.mu.Unlock()
	from.balance -= amount
	to.balance += amount
}

func TransferInOrder(from, to *Account, amount int) {
	first, second := from, to
	if to.id < from.id {
		first, second = to, from
	}
	first.mu.Lock()
	defer first.mu.Unlock()
	second.mu.Lock()
	defer second.mu.Unlock()
	from.balance -= amount
	to.balance += amount
}

var red, green, blue sync.Mutex

func redGreen() {
	red.Lock()
	green.Lock() // want `redGreen holds red and needs green, while greenBlue holds green and needs blue, while blueRed holds blue and needs red`
	green.Unlock()
	red.Unlock()
}

func greenBlue() {
	green.Lock()
	blue.Lock()
	blue.Unlock()
	green.Unlock()
}

func blueRed() {
	blue.Lock()
	red.Lock()
	red.Unlock()
	blue.Unlock()
}

type Hub struct {
	mu      sync.Mutex
	clients map[*Client]bool
}

type Client struct {
	mu    sync.Mutex
	hub   *Hub
	inbox []string
}

func (h *Hub) Broadcast(text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for c := range h.clients {
		c.deliver(text)
	}
}

func (c *Client) deliver(text string) {
	c.mu.Lock() // want `Hub.Broadcast holds h.mu and needs c.mu, while Client.Leave holds c.mu and needs h.mu`
	defer c.mu.Unlock()
	c.inbox = append(c.inbox, text)
}

func (c *Client) Leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hub.drop(c)
}

func (h *Hub) drop(c *Client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, c)
}

type Index struct {
	names, sizes sync.RWMutex
	n            int
}

func (x *Index) Report() int {
	x.names.RLock()
	defer x.names.RUnlock()
	x.sizes.RLock() // want `opposite orders`
	defer x.sizes.RUnlock()
	return x.n
}

func (x *Index) Grow() {
	x.sizes.Lock()
	defer x.sizes.Unlock()
	x.names.Lock()
	defer x.names.Unlock()
	x.n++
}

type Log struct {
	mu    sync.Mutex
	views int
}

type View struct {
	mu  sync.Mutex
	log *Log
}

func (v *View) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.log.mu.Lock()
	v.log.views--
	v.log.mu.Unlock()
}

func (v *View) dump() {
	v.mu.Lock()
	defer v.mu.Unlock()
}

// Flush locks a View too, but one that nobody else has.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	(&View{log: l}).dump()
}

// Gated takes a and b in both orders, but always under one gate.
type Gated struct{ gate, a, b sync.Mutex }

func (g *Gated) One() {
	g.gate.Lock()
	defer g.gate.Unlock()
	g.a.Lock()
	g.b.Lock()
	g.b.Unlock()
	g.a.Unlock()
}

func (g *Gated) Two() {
	g.gate.Lock()
	defer g.gate.Unlock()
	g.twoLocked()
}

func (g *Gated) twoLocked() {
	g.b.Lock()
	g.a.Lock()
	g.a.Unlock()
	g.b.Unlock()
}

// Polite backs off instead of waiting.
type Polite struct{ a, b sync.Mutex }

func (p *Polite) One() {
	p.a.Lock()
	p.b.Lock()
	p.b.Unlock()
	p.a.Unlock()
}

func (p *Polite) Two() {
	p.b.Lock()
	if p.a.TryLock() {
		p.a.Unlock()
	}
	p.b.Unlock()
}

func (a *Account) credit(amount int) { a.balance += amount }

func (a *Account) Pay(to *Account, amount int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	to.mu.Lock() // want `Account.Pay holds a.mu and needs to.mu`
	defer to.mu.Unlock()
	a.credit(-amount)
	to.credit(amount)
}

func (a *Account) Absorb(other *Account) {
	a.mu.Lock()
	defer a.mu.Unlock()
	other.mu.Lock() // lead `Account.Absorb holds a.mu and needs other.mu`
	defer other.mu.Unlock()
	a.balance += other.balance
}
