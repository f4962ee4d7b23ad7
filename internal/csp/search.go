package csp

import (
	"go/token"
	"slices"
)

// A search explores a scenario breadth first. Its nodes are the states in which
// there is a choice; the steps between them are run without being stored.
type search struct {
	*machine
	budget     budget
	leads      bool // explore unusual inputs too
	unreduced  bool // try every order, even of steps that commute
	nodes      []node
	seen       map[uint64]int32
	variants   map[uint64]int
	queues     [2][]int32 // the usual nodes go first
	candidates []candidate
	gaps       []string    // why parts were left out
	leaked     []token.Pos // where goroutines were left behind so far
	doubted    bool
	approach   int // steps that it took to reach the first primitive, which the budget does not count
	spared     int // steps into unusual runs, which must not cost the usual ones their budget
	inner      []move
}

type node struct {
	parent   int32
	via      []move
	state    *state // until it is expanded
	doubtAt  *instr
	arcs     []arc
	complete bool     // arcs has all that can follow
	terminal bool     // nothing can
	blocked  []uint64 // the places of the goroutines that wait to send or to lock
}

type arc struct {
	to      int32 // or toExit
	assumed bool  // it depends on outside memory staying as it is
	events  []int
	doubtAt *instr
}

const toExit = -1

func (s *search) gap(why string) {
	if !slices.Contains(s.gaps, why) {
		s.gaps = append(s.gaps, why)
	}
}

func (s *search) explore() {
	if s.begin(); s.end != running {
		if s.end == abandoned {
			s.gap(s.limit)
		}
		return
	}
	s.intern(-1, nil)
	var moves []move
	for {
		queue := &s.queues[0]
		if len(*queue) == 0 {
			queue = &s.queues[1]
		}
		if len(*queue) == 0 {
			return
		}
		if s.work > s.budget.steps+s.approach+s.spared {
			s.gap("the step budget ran out")
			return
		}
		at := (*queue)[0]
		*queue = (*queue)[1:]
		moves = s.expand(at, moves[:0])
	}
}

// intern returns the node of the current state, or false if the state is left out.
func (s *search) intern(parent int32, via []move) (int32, bool) {
	print := s.fingerprint()
	if at, ok := s.seen[print.full]; ok {
		return at, true
	}
	variants := s.budget.variants
	if s.scenario.seeks == creates && !print.inPlay {
		variants = min(variants, 1) // one way to the first primitive will do
	} else if s.scenario.concurrent && s.approach == 0 {
		s.approach = s.work
	}
	if s.variants[print.shape]++; variants > 0 && s.variants[print.shape] > variants {
		s.gap("runs that differ only in their inputs were left out")
		return 0, false
	}
	at := int32(len(s.nodes))
	s.seen[print.full] = at
	s.nodes = s.mem.nodes.append(s.nodes, node{parent: parent, via: via, state: s.state, doubtAt: s.doubtAt})
	if s.scenario.thorough && s.scenario.usage == nil || print.inPlay || s.hasFuture() {
		queue := &s.queues[boolean(s.marks&(unusual|inDoubt) != 0).n]
		*queue = append(*queue, at)
	} else {
		s.nodes[at].state = nil
	}
	return at, true
}

// hasFuture reports whether a state with no primitive in play can still lead to a fault.
func (s *search) hasFuture() bool {
	for _, g := range s.goroutines {
		if g.op.kind == opLock || g.op.kind == opRLock || g.op.kind == opClose || slices.ContainsFunc(g.op.cases, commCase.isNil) {
			return true
		}
		for _, f := range g.frames {
			ahead := f.code.aheadOf(f.block)
			if s.scenario.concurrent && (ahead.does&s.scenario.seeks != 0 || f.code.fn.closesTwice || s.scenario.ownsGlobals) ||
				!s.scenario.concurrent && (ahead.keeps.meets(s.scenario.focus) || len(s.held) > 0 && ahead.acquires.meets(s.scenario.focus)) ||
				len(s.held) > 0 && (len(f.defers) > 0 || s.scenario.concurrent || !f.code.fn.callsUnder.empty() || f.code.fn.inPrelude) {
				return true
			}
		}
	}
	return false
}

func (s *search) expand(at int32, moves []move) []move {
	from := s.nodes[at].state
	s.nodes[at].state, s.state = nil, from
	moves = s.moves(moves)
	s.nodes[at].terminal, s.nodes[at].complete = len(moves) == 0, true
	if s.watch == nil {
		s.inspect(at, moves)
	}
	if len(s.scenario.stages) > 1 {
		moves, s.nodes[at].complete = s.staged(moves), false
	}
	if len(s.goroutines) > maxSize+2 && s.budget.variants > 0 {
		moves = s.withoutCrowds(at, moves)
	}
	local := s.firstLocal(moves)
	// Going round a loop by local steps alone would starve the others.
	alone := local >= 0
	for _, mv := range moves {
		if int(mv.g) == local {
			to := s.follow(at, from, mv)
			alone = alone && (to < 0 || to > at)
		}
	}
	for _, mv := range moves {
		if !alone && int(mv.g) != local {
			s.follow(at, from, mv)
		}
	}
	return moves
}

// withoutCrowds lets only the first of many goroutines that stand in one place move.
func (s *search) withoutCrowds(at int32, moves []move) []move {
	places := make([]uint64, len(s.goroutines))
	crowd := map[uint64]int{}
	for i, g := range s.goroutines {
		places[i] = g.place()
		crowd[places[i]]++
	}
	live := s.movers(moves)
	waits := func(i int8) bool {
		first := slices.Index(places, places[max(i, 0)])
		return i >= 0 && crowd[places[i]] > maxSize && first != int(i) && live[first]
	}
	before := len(moves)
	if moves = slices.DeleteFunc(moves, func(mv move) bool { return waits(mv.g) || waits(mv.peer) }); len(moves) < before {
		s.nodes[at].complete = false
		s.gap("of many like goroutines, only some orders were tried")
	}
	return moves
}

// firstLocal returns a goroutine whose moves are enough to try, or -1. One that
// has no choice to make comes before one that has.
func (s *search) firstLocal(moves []move) int {
	found := -1
	for i, mv := range moves {
		if s.unreduced || i > 0 && moves[i-1].g == mv.g || !s.isLocal(s.goroutines[mv.g]) {
			continue
		}
		if i+1 == len(moves) || moves[i+1].g != mv.g {
			return int(mv.g)
		}
		if found < 0 {
			found = int(mv.g)
		}
	}
	return found
}

func (s *search) admits(mv move) bool {
	if mv.traits&doubtful != 0 && s.watch == nil && !s.unreduced && len(s.goroutines) > 1 {
		if !s.doubted {
			s.gaps = append(s.gaps, "steps depend on what the model does not follow, first at "+s.line(s.goroutines[mv.g].op.position(-1)))
		}
		s.doubted = true
		return false
	}
	return s.leads || mv.traits&odd == 0
}

// follow makes a move and those that are forced after it, and returns the node reached, or -1.
func (s *search) follow(at int32, from *state, mv move) int32 {
	if s.state = from; !s.admits(mv) {
		s.nodes[at].complete = s.nodes[at].complete && mv.traits&odd != 0 && !s.scenario.isTest
		return -1
	}
	if before := s.work; mv.traits&odd != 0 && from.marks&unusual == 0 && s.watch == nil {
		defer func() { s.spared += s.work - before }()
	}
	via := s.advance(from, mv, func(via []move) { s.noteCrashes(at, via) })
	to := int32(toExit)
	switch s.end {
	case running:
		var kept bool
		if to, kept = s.intern(at, via); !kept {
			s.nodes[at].complete = false
			return -1
		}
	case abandoned:
		s.gap(s.limit)
		s.nodes[at].complete = false
		return -1
	case impossible:
		return -1
	}
	s.nodes[at].arcs = s.mem.arcs.append(s.nodes[at].arcs, arc{to, s.assumed, s.events, s.doubtAt})
	return to
}

// advance makes a move in a copy of a state, and then those that are forced.
func (s *search) advance(from *state, mv move, crashed func(via []move)) (via []move) {
	s.fork(from)
	s.looped, s.assumed, s.events = false, false, nil
	for ok := true; ok; mv, ok = s.forced() {
		via, s.crashes = s.mem.moves.append(via, mv), s.crashes[:0]
		if s.apply(mv); len(s.crashes) > 0 && crashed != nil {
			crashed(via)
		}
	}
	return via
}

// forced returns the next move if there is no choice about it.
func (s *search) forced() (move, bool) {
	if s.end != running || s.looped || len(s.events) > 0 || s.unreduced {
		return move{}, false
	}
	moves := s.moves(s.inner[:0])
	if s.inner = moves; len(s.scenario.stages) > 1 {
		if slices.ContainsFunc(s.goroutines, func(g *goroutine) bool { return g.op.kind == opLock || g.op.kind == opRLock }) && len(moves) < len(s.goroutines) {
			return move{}, false // some are blocked, perhaps for good
		}
		moves = s.staged(moves)
	}
	if local := s.firstLocal(moves); local >= 0 {
		moves = slices.DeleteFunc(moves, func(mv move) bool { return int(mv.g) != local })
	}
	if len(moves) != 1 || moves[0].traits&(doubtful|odd) != 0 {
		return move{}, false
	}
	return moves[0], true
}

// pathTo returns the moves from the first state to a node.
func (s *search) pathTo(at int32) []move {
	var legs [][]move
	for ; at >= 0; at = s.nodes[at].parent {
		legs = append(legs, s.nodes[at].via)
	}
	slices.Reverse(legs)
	return slices.Concat(legs...)
}

// doomed marks the nodes from which every run ends the process.
func (s *search) doomed() []bool {
	doomed := make([]bool, len(s.nodes))
	for changed := true; changed; {
		changed = false
		for at := len(s.nodes) - 1; at >= 0; at-- {
			n := &s.nodes[at]
			if !doomed[at] && len(n.arcs) > 0 && !slices.ContainsFunc(n.arcs, func(a arc) bool { return a.to != toExit && !doomed[a.to] }) {
				doomed[at], changed = true, true
			}
		}
	}
	return doomed
}

// traps visits each strongly connected component that no arc leaves. next lists a
// vertex's successors; a negative one stands for a way out.
func traps(size int, next func(int) []int, visit func(members []int)) {
	index, low, component := make([]int, size), make([]int, size), make([]int, size)
	var stack []int
	count := 0
	var connect func(v int)
	connect = func(v int) {
		count++
		index[v], low[v] = count, count
		base := len(stack)
		stack = append(stack, v)
		for _, w := range next(v) {
			if w >= 0 && index[w] == 0 {
				connect(w)
			}
			if w >= 0 && component[w] == 0 {
				low[v] = min(low[v], low[w])
			}
		}
		if low[v] != index[v] {
			return
		}
		members := stack[base:]
		for _, w := range members {
			component[w] = index[v]
		}
		leaves := func(w int) bool { return w < 0 || component[w] != index[v] }
		if !slices.ContainsFunc(members, func(w int) bool { return slices.ContainsFunc(next(w), leaves) }) {
			visit(members)
		}
		stack = stack[:base]
	}
	for v := range size {
		if index[v] == 0 {
			connect(v)
		}
	}
}

// exits lists where a node leads, with -1 for anything that the graph does not show for certain.
func (n *node) exits(to func(arc) int) (list []int) {
	if !n.complete || len(n.arcs) == 0 {
		list = append(list, -1)
	}
	for _, a := range n.arcs {
		if a.assumed || a.to == toExit {
			list = append(list, -1)
		}
		if a.to != toExit {
			list = append(list, to(a))
		}
	}
	return list
}
