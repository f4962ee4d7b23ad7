package csp

import (
	"sync"
	"unsafe"
)

// A slab hands out memory that is all taken back at once. Past its limit it leaves the
// rest to the collector, so a long search keeps no garbage alive.
type slab[T any] struct {
	all  []T
	used int
}

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.all) {
		size := max(2*len(s.all), 2*n, 64)
		if size*int(unsafe.Sizeof(s.all[0])) > maxSlab {
			return make([]T, n)
		}
		s.all, s.used = make([]T, size), 0
	}
	s.used += n
	return s.all[s.used-n : s.used : s.used]
}

func (s *slab[T]) put(v T) *T {
	p := &s.take(1)[0]
	*p = v
	return p
}

// clone copies list, with room for more elements.
func (s *slab[T]) clone(list []T, more int) []T {
	c := s.take(len(list) + more)
	return c[:copy(c, list)]
}

func (s *slab[T]) append(list []T, v T) []T {
	if len(list) == cap(list) {
		list = s.clone(list, max(len(list), 1))
	}
	return append(list, v)
}

func (s *slab[T]) reset() {
	clear(s.all[:s.used])
	s.used = 0
}

// An arena is the memory of one worker. Nearly all that a search allocates dies with it.
type arena struct {
	states stateArena
	codes  codeArena
}

var arenas = sync.Pool{New: func() any {
	return &arena{states: stateArena{seen: map[uint64]int32{}, variants: map[uint64]int{}}}
}}

type stateArena struct {
	states     slab[state]
	heaps      slab[*object]
	objects    slab[object]
	values     slab[value]
	memos      slab[memo]
	crowds     slab[*goroutine]
	goroutines slab[goroutine]
	stacks     slab[*frame]
	frames     slab[frame]
	cases      slab[commCase]
	nodes      slab[node]
	arcs       slab[arc]
	moves      slab[move]

	seen     map[uint64]int32
	variants map[uint64]int
	hasher   hasher
}

func (a *stateArena) reset() {
	a.states.reset()
	a.heaps.reset()
	a.objects.reset()
	a.values.reset()
	a.memos.reset()
	a.crowds.reset()
	a.goroutines.reset()
	a.stacks.reset()
	a.frames.reset()
	a.cases.reset()
	a.nodes.reset()
	a.arcs.reset()
	a.moves.reset()
	clear(a.seen)
	clear(a.variants)
	clear(a.hasher.sorted[:cap(a.hasher.sorted)])
}

type codeArena struct {
	blocks    slab[block]
	instrs    slab[instr]
	constants slab[value]
	regs      slab[int32]
	words     slab[uint64]
	edges     slab[edge]
	effects   slab[effects]
	regions   slab[region]
	registers registers
}

func (a *codeArena) bitset(size int) bitset { return a.words.take((size + 63) / 64) }

func (a *codeArena) reset() {
	a.blocks.reset()
	a.instrs.reset()
	a.constants.reset()
	a.regs.reset()
	a.words.reset()
	a.edges.reset()
	a.effects.reset()
	a.regions.reset()
	clear(a.registers.of)
}
