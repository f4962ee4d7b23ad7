package textbook

import (
	"math"
	"sync/atomic"
	"time"
)

type Timer struct{ now, last uint32 }

func (t *Timer) Tick()  { t.now++ }
func (t *Timer) Reset() { t.last = t.now }

func (t *Timer) Widened() bool { return int64(t.now)-int64(t.last) >= 5 } // want `off by 2\^32 once the value wraps, after 4.29 billion steps \(Timer.now only ever counts up\); subtract before widening: int64\(t.now - t.last\)`
func (t *Timer) Ordered() bool { return t.now > t.last }                  // want `wrong order.*use int32\(t.now-t.last\) > 0`
func (t *Timer) Summed() bool  { return t.now >= t.last+5 }               // want `use t.now-t.last >= 5`
func (t *Timer) Cutoff() bool  { return t.last < t.now-5 }                // want `wrong order`
func (t *Timer) Right() bool   { return t.now-t.last >= 5 }
func (t *Timer) Changed() bool { return t.now != t.last }
func (t *Timer) Age() int64    { return int64(t.now - t.last) }

var ticks, fired uint32

func init() { ticks = math.MaxUint32 - 3 }

func run() {
	for range time.Tick(10 * time.Millisecond) {
		atomic.AddUint32(&ticks, 1)
	}
}

func poll() {
	if now := atomic.LoadUint32(&ticks); now > fired { // want `after 497 days`
		fired = now
	}
}

func watch() {
	last := atomic.LoadUint32(&ticks)
	for {
		now := atomic.LoadUint32(&ticks)
		if int64(now)-int64(last) >= 5 { // want `off by 2\^32`
			last = now
		}
	}
}

func local() {
	var now, last uint32
	for range time.Tick(time.Millisecond) {
		now++
		if now >= last+5 { // want `after 49.7 days`
			last = now
		}
	}
}

func captured() func() bool {
	var now, last atomic.Uint32
	go func() {
		for {
			time.Sleep(time.Millisecond)
			now.Add(1)
		}
	}()
	return func() bool {
		defer last.Store(now.Load())
		return now.Load() > last.Load() // want `after 49.7 days`
	}
}

type Frames struct {
	count atomic.Int32
	seen  int32
	due   int32
}

func (f *Frames) Next()            { f.count.Add(1) }
func (f *Frames) Count() int32     { return f.count.Load() }
func (f *Frames) Mark(delay int32) { f.seen = f.Count(); f.due = f.Count() + delay }
func (f *Frames) Fresh() bool      { return f.Count() > f.seen } // want `after 2.15 billion steps.*use f.Count\(\)-f.seen > 0`
func (f *Frames) Due() bool        { return f.Count() >= f.due } // want `wrong order`

type Pulse struct{ now, last uint16 }

func NewPulse(start uint16) *Pulse { return &Pulse{now: start, last: start} }

func (p *Pulse) Step() bool {
	p.now += 1
	if due(p.now, p.last) {
		p.last = p.now
		return true
	}
	return false
}

func due(now, last uint16) bool { return int(now)-int(last) >= 5 } // want `off by 2\^16`

func (p *Pulse) Millis() uint16 { return p.now * 1000 / 60 } // want `overflows 16 bits after 66 steps`
func (p *Pulse) Wide() uint64   { return uint64(p.now) * 1000 / 60 }

// These only count up too, but are kept from their wrap, or go down again.
type Parser struct {
	pos, mark   uint32
	depth, peak uint32
	id, newest  uint32
	wide, saved uint64
	text        string
}

func (p *Parser) Next() byte { p.pos++; return p.text[p.pos] }
func (p *Parser) Moved() bool {
	defer func() { p.mark = p.pos }()
	return p.pos > p.mark
}

func (p *Parser) Enter() {
	if p.depth++; p.depth > p.peak {
		p.peak = p.depth
	}
}
func (p *Parser) Leave() { p.depth-- }

func (p *Parser) Name() bool {
	if p.id == math.MaxUint32 {
		panic("out of names")
	}
	p.newest = p.id
	p.id++
	return p.id > p.newest
}

func (p *Parser) Wide() bool { p.saved = p.wide; p.wide++; return p.wide > p.saved }

func demonstration() {
	var now, last uint32 = math.MaxUint32 - 10, math.MaxUint32 - 10
	for i := 0; i < 100; i++ {
		if now++; now >= last+5 { // want `wrong order`
			last = now
		}
	}
}

// Nothing shows that these get anywhere near 2^32.
type Catalog struct {
	version, saved uint32
	items          map[string]string
}

func (c *Catalog) Put(key, value string) { c.items[key] = value; c.version++ }
func (c *Catalog) Save()                 { c.saved = c.version }
func (c *Catalog) Dirty() bool           { return c.version > c.saved } // lead `wrong order`

type Node struct{ depth uint32 }

var deepest uint32

func (n *Node) Child() *Node {
	child := &Node{depth: n.depth + 1}
	if child.depth > deepest {
		deepest = child.depth
	}
	return child
}

type Spark struct{ age, life int32 }

func (s *Spark) Frame()     { s.age++ }
func (s *Spark) Fade()      { s.life = s.age + 30 }
func (s *Spark) Gone() bool { return s.life >= 0 && s.age >= s.life } // lead `wrong order`
