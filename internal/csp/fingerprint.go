package csp

import (
	"cmp"
	"math/bits"
	"slices"
)

// A fingerprint identifies a state up to the naming of objects and goroutines.
type fingerprint struct {
	shape  uint64 // without what is remembered about memory outside the model
	full   uint64
	inPlay bool // a primitive that only the model can reach is alive
}

// A hasher keeps its buffers between states.
type hasher struct {
	*state
	sum    uint64
	rank   []int32 // of each object in the walk, from 1
	order  []ref
	next   int // the first of order whose cells are not hashed yet
	sorted []rankedGoroutine
	keyed  []memo // whose keys the walk has not met yet
	inPlay bool
}

type rankedGoroutine struct {
	*goroutine
	key uint64
}

func mix(sum, word uint64) uint64 {
	hi, lo := bits.Mul64(sum^0x9e3779b97f4a7c15, word^0xd1342543de82ef95)
	return hi ^ lo + sum
}

func (h *hasher) word(w uint64) { h.sum = mix(h.sum, w) }

func (h *hasher) value(v value) {
	if v.ref != 0 && h.rank[v.ref] == 0 {
		h.order = append(h.order, v.ref)
		h.rank[v.ref] = int32(len(h.order))
	}
	h.sum = mix(mix(h.sum, uint64(v.kind)<<32|uint64(h.rank[v.ref])), uint64(v.n))
}

func (h *hasher) drain() {
	for ; h.next < len(h.order); h.next++ {
		o := h.heap[h.order[h.next]]
		h.inPlay = h.inPlay || o.flags&(primitive|open) == primitive
		h.word(uint64(o.flags)<<32 | uint64(o.op)<<24 | uint64(len(o.cells)))
		h.word(uint64(o.lo)*31 + uint64(o.hi))
		h.value(o.is)
		for _, cell := range o.cells {
			h.value(cell)
		}
	}
}

// place hashes where the goroutine stands.
func (g *goroutine) place() uint64 {
	sum := mix(uint64(g.op.kind)<<1|uint64(min(g.id, 1)), uint64(g.op.n))
	if g.op.site != nil {
		sum = mix(sum, uint64(g.op.site.id))
	}
	for _, f := range g.frames {
		sum = mix(sum, uint64(f.block.instrs[f.pc].id))
		for _, d := range f.defers {
			sum = mix(sum, uint64(d.at.id))
		}
	}
	return sum
}

// fingerprint hashes the current state, and frees what is unreachable in it.
func (m *machine) fingerprint() (print fingerprint) {
	h := &m.mem.hasher
	h.state, h.sum, h.next, h.inPlay, h.order, h.sorted = m.state, 0, 0, false, h.order[:0], h.sorted[:0]
	h.rank = append(h.rank[:0], make([]int32, len(m.heap))...)
	for _, g := range m.goroutines {
		h.sorted = append(h.sorted, rankedGoroutine{g, g.place()})
	}
	slices.SortStableFunc(h.sorted, func(a, b rankedGoroutine) int { return cmp.Compare(a.key, b.key) })
	h.word(uint64(m.marks)<<32 | uint64(m.size))
	h.value(value{ref: globals})
	for _, g := range h.sorted {
		h.word(g.key)
		g.roots(h.value)
	}
	var holds uint64 // a sum, because their order means nothing
	for _, held := range m.held {
		before := h.sum
		h.value(held.on)
		h.word(uint64(slices.IndexFunc(h.sorted, func(g rankedGoroutine) bool { return g.id == held.by })))
		h.word(uint64(held.mode)<<1 | uint64(boolean(held.doubtful).n))
		holds, h.sum = holds+h.sum, before
	}
	h.word(holds)
	h.drain()
	print.shape, print.inPlay = h.sum, h.inPlay
	m.hashMemos()
	print.full = h.sum
	m.sweep()
	m.work += 8 + len(h.order)
	return print
}

// hashMemos follows the memos. One whose key is otherwise dead can never be
// asked for again, and keeps nothing alive.
func (m *machine) hashMemos() {
	h := &m.mem.hasher
	keyed := h.keyed[:0]
	for done := 0; ; {
		for ; done < len(h.order); done++ {
			for _, known := range h.heap[h.order[done]].memos {
				if known.key.ref != 0 {
					keyed = append(keyed, known)
					continue
				}
				h.word(uint64(done))
				h.memo(known)
			}
		}
		waiting := keyed[:0]
		for _, known := range keyed {
			if h.rank[known.key.ref] == 0 {
				waiting = append(waiting, known)
			} else {
				h.memo(known)
			}
		}
		if keyed = waiting; done == len(h.order) {
			break
		}
	}
	h.keyed = keyed
	dead := func(known memo) bool { return known.key.ref != 0 && h.rank[known.key.ref] == 0 }
	for _, r := range h.order {
		if len(keyed) > 0 && slices.ContainsFunc(m.heap[r].memos, dead) {
			o := m.edit(r)
			o.memos = slices.DeleteFunc(o.memos, dead)
		}
	}
}

func (h *hasher) memo(known memo) {
	h.word(uint64(known.op))
	h.value(known.key)
	h.value(known.val)
	h.drain()
}

func (m *machine) sweep() {
	last := globals
	for r := globals + 1; int(r) < len(m.heap); r++ {
		if m.mem.hasher.rank[r] == 0 {
			m.heap[r] = nil
		} else {
			last = r
		}
	}
	m.heap, m.freeFrom = m.heap[:last+1], globals+1
}
