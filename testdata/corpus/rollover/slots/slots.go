package slots

import "sync/atomic"

type Pool struct {
	members []string
	signed  atomic.Int32
	turn    atomic.Uint32
	plain   int16
	wide    int64
	cycle   int32
	three   [3]string
}

func (p *Pool) Signed() string { return p.members[p.signed.Add(1)%int32(len(p.members))] } // want `is negative once the counter wraps, after 2.15 billion steps`
func (p *Pool) Recast() string { return p.members[int32(p.turn.Add(1))%3] }                // want `is negative`
func (p *Pool) Turn() string   { return p.three[p.turn.Add(1)%3] }
func (p *Pool) Cast() string   { return p.members[uint32(p.signed.Add(1))%3] }
func (p *Pool) Wide() string   { p.wide++; return p.members[p.wide%3] }

func (p *Pool) next() int     { p.plain++; return int(p.plain) % len(p.members) } // want `after 32768 steps`
func (p *Pool) Plain() string { return p.members[p.next()] }

func (p *Pool) Cycle() string {
	p.cycle = (p.cycle + 1) % 3
	return p.members[p.cycle%3]
}

func (p *Pool) Mended() string {
	i := int(p.signed.Add(1)) % len(p.members)
	if i < 0 {
		i = -i
	}
	return p.members[i]
}

type Queue struct {
	cells      []string
	head, tail uint16
}

func NewQueue() *Queue { return &Queue{cells: make([]string, 100)} }

func (q *Queue) Put(s string) { q.cells[int(q.tail)%len(q.cells)] = s; q.tail++ } // want `2\^16 is no multiple of 100`
func (q *Queue) Get() string  { q.head++; return q.cells[int(q.head-1)%len(q.cells)] }

type History struct {
	lines [50]string
	even  [64]string
	n     uint32
}

func (h *History) Add(s string) {
	h.lines[h.n%50] = s // lead `no multiple of 50`
	h.even[h.n%64] = s
	h.n++
}

type Wheel struct {
	now   uint32
	slots [60][]func()
}

func (w *Wheel) Turn() { w.now++; w.slots[w.now%60] = nil } // want `no multiple of 60`

func (w *Wheel) After(ticks uint32, f func()) {
	i := (w.now + ticks) % 60 // want `no multiple of 60`
	w.slots[i] = append(w.slots[i], f)
}

func (p *Pool) at(i int) string { return p.members[i] }
func (p *Pool) Passed() string  { return p.at(int(int32(p.turn.Add(1))) % len(p.members)) } // want `is negative`

type Router struct {
	routes []string
	next   int32
}

func pick(turn *int32, from []string) string { return from[int(atomic.AddInt32(turn, 1))%len(from)] } // want `Router.next only ever counts up`
func (r *Router) Route() string              { return pick(&r.next, r.routes) }
