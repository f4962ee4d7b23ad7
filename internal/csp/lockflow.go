package csp

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// locking is what a function may do with locks, whatever the path and whatever
// the instance. It only nominates scenarios: the interpreter decides.
type locking struct {
	ownLocks   classSet   // taken or released in its own body
	leaves     classSet   // held when it returns
	drops      classSet   // released, but not taken here
	callsUnder classSet   // held while it calls a function value
	waitsUnder classSet   // held while it waits
	relocks    classSet   // taken while held
	heldAt     []classSet // on entry to each block
	nestings   []nesting
	callers    []callSite
}

// A nesting is the taking of locks while others are held.
type nesting struct {
	held, wanted, nearby classSet
	block                *ssa.BasicBlock // nil if it can be anywhere
}

type callSite struct {
	from *function
	held classSet
}

// A lockFlow follows the set of held locks through one function.
type lockFlow struct {
	*Program
	f                   *function
	literals            effects // of the function values that f makes
	dropsLater, onLeave classSet
	acquiresLater       classSet
	block               *ssa.BasicBlock
	record              bool
}

func (p *Program) followLocks(f *function) {
	if f.touches.empty() {
		return
	}
	flow := lockFlow{Program: p, f: f}
	holdsAny := !f.ownLocks.empty()
	for _, e := range f.edges {
		if e.kind == mentions {
			flow.literals.include(&e.to.effects)
		}
		if e.kind != mayCall {
			f.callsUnder = f.callsUnder.or(e.to.callsUnder)
			holdsAny = holdsAny || !e.to.leaves.or(e.to.drops).empty()
		}
	}
	if holdsAny {
		flow.run()
	} else {
		for _, e := range f.edges {
			flow.noteCall(e.to, classSet{})
		}
	}
	flow.record, flow.block = true, nil
	flow.nestAll(f.callsUnder, flow.literals.acquires)
}

func (l *lockFlow) noteCall(callee *function, held classSet) {
	if !callee.touches.empty() && !l.f.inTest && !l.sealed {
		callee.callers = append(callee.callers, callSite{l.f, held})
	}
}

func (l *lockFlow) run() {
	entry := make([]classSet, len(l.f.Blocks))
	for changed := true; changed; {
		changed = false
		for _, b := range l.f.Blocks {
			held := l.through(b, entry[b.Index])
			for _, next := range b.Succs {
				if more := entry[next.Index].or(held); more != entry[next.Index] {
					entry[next.Index], changed = more, changed || next.Index <= b.Index
				}
			}
		}
	}
	l.record, l.f.heldAt = true, entry
	for _, b := range l.f.Blocks {
		l.through(b, entry[b.Index])
	}
}

func (l *lockFlow) through(b *ssa.BasicBlock, held classSet) classSet {
	l.block = b
	for _, in := range b.Instrs {
		switch in := in.(type) {
		case *ssa.Call:
			held = l.call(&in.Call, held, false)
		case *ssa.Defer:
			l.block = nil // it runs at any return
			l.call(&in.Call, held, true)
			l.block = b
		case *ssa.Go:
			if callee := in.Call.StaticCallee(); callee != nil && l.record {
				l.noteCall(l.function(callee), classSet{})
			}
		case *ssa.Send:
			l.wait(held)
		case *ssa.Select:
			if isBlocking(in) {
				l.wait(held)
			}
		case *ssa.UnOp:
			if in.Op == token.ARROW {
				l.wait(held)
			}
		case *ssa.Return:
			if l.record {
				l.nestAll(held.minus(l.dropsLater), l.acquiresLater)
				left := held.minus(l.dropsLater).or(l.onLeave)
				if l.f.size > smallFunction {
					left = left.and(l.f.ownLocks) // or one function that seems to keep a lock would taint all above it
				}
				l.f.leaves = l.f.leaves.or(left)
			}
		}
	}
	return held
}

func (l *lockFlow) wait(held classSet) {
	if l.record {
		l.f.waitsUnder = l.f.waitsUnder.or(held)
	}
}

func (l *lockFlow) call(call *ssa.CallCommon, held classSet, deferred bool) classSet {
	if l.record && !held.empty() {
		l.nestAll(held, l.formatted(call))
	}
	static := call.StaticCallee()
	if static == nil {
		if _, builtin := call.Value.(*ssa.Builtin); !builtin && !call.IsInvoke() && l.record {
			l.f.callsUnder = l.f.callsUnder.or(held)
			l.nestAll(held, l.literals.acquires)
		}
		return held
	}
	callee := l.function(static)
	leaves, drops := callee.leaves, callee.drops
	acquires, nearby := callee.takes()
	if callee.model != nil && callee.model.receiver == isLock && len(call.Args) > 0 {
		lock := setOf(l.lockClasses.of(home(call.Args[0])))
		switch callee.model.op {
		case opUnlock, opRUnlock:
			drops = lock
		case opNone: // Once.Do
			acquires, nearby = lock, lock
			l.nestAll(lock, l.literals.acquires)
		default:
			acquires, nearby, leaves = lock, lock, lock
		}
	}
	if callee.model != nil && callee.model.callback != "" {
		l.nestAll(held, l.literals.acquires)
	}
	if callee.does&blocks != 0 {
		l.wait(held)
	}
	if l.record {
		l.noteCall(callee, held)
		l.nest(nesting{held: held, wanted: acquires, nearby: nearby})
		l.f.drops = l.f.drops.or(drops.minus(held))
	}
	if deferred {
		l.dropsLater, l.acquiresLater = l.dropsLater.or(drops), l.acquiresLater.or(nearby)
		l.onLeave = l.onLeave.or(leaves)
		return held
	}
	return held.minus(drops).or(leaves)
}

// formatted returns the locks that a call such as Printf takes through String and Error methods.
func (l *lockFlow) formatted(call *ssa.CallCommon) (acquires classSet) {
	for _, operand := range l.formattedBy(call) {
		acquires = acquires.or(operand.method.nearby)
	}
	return acquires
}

func (l *lockFlow) nestAll(held, wanted classSet) {
	l.nest(nesting{held: held, wanted: wanted, nearby: wanted})
}

func (l *lockFlow) nest(n nesting) {
	if n.block = l.block; l.record && !n.held.empty() && !n.wanted.empty() && !slices.Contains(l.f.nestings, n) {
		l.f.relocks = l.f.relocks.or(n.held.and(n.nearby))
		l.f.nestings = append(l.f.nestings, n)
	}
}

// A course is the part of a root function that can lead to the nesting of locks in question.
type course struct{ targets, leading bitset }

func (p *Program) courseTo(f *function, matches func(nesting) bool) *course {
	words := (len(f.Blocks) + 63) / 64
	c := &course{make(bitset, words), make(bitset, words)}
	var lead func(*ssa.BasicBlock)
	lead = func(b *ssa.BasicBlock) {
		if !c.leading.has(int32(b.Index)) {
			c.leading.add(int32(b.Index))
			for _, pred := range b.Preds {
				lead(pred)
			}
		}
	}
	for _, n := range f.nestings {
		if matches(n) && n.block == nil {
			return nil
		} else if matches(n) && !p.codeOf(f).blocks[n.block.Index].doomed { // a run that panics has no fault to report
			c.targets.add(int32(n.block.Index))
			lead(n.block)
		}
	}
	return c
}

// courseOf returns the course of the frame, if it is the first of a goroutine in a scenario about locks.
func (m *machine) courseOf(g *goroutine, f *frame) *course {
	s := m.scenario
	if s.concurrent || g.frames[0] != f || f.code.fn != s.stages[g.id].fn {
		return nil
	}
	if s.courses == nil {
		for _, stage := range s.stages {
			s.courses = append(s.courses, m.courseTo(stage.fn, func(n nesting) bool {
				if len(s.stages) == 1 {
					return n.held.meets(n.nearby)
				}
				return n.held.has(stage.holds) && n.wanted.has(stage.wants)
			}))
		}
	}
	return s.courses[g.id]
}

// guards returns the locks that every caller in the package holds when f runs.
func (f *function) guards(depth int) classSet {
	if depth == 0 || len(f.callers) == 0 {
		return classSet{}
	}
	all := everyClass
	for _, site := range f.callers {
		if all.minus(site.held).empty() {
			continue
		}
		if all = all.and(site.held.or(site.from.guards(depth - 1))); all.empty() {
			break
		}
	}
	return all
}
