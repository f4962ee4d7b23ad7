package csp

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// branch runs an If, and returns 1 if it goes round a loop.
func (m *machine) branch(g *goroutine, f *frame, in *instr) (laps int) {
	cond := m.get(f, in.args[0])
	if course := m.courseOf(g, f); course != nil && cond.kind != vague {
		succs := f.block.src.Succs
		if first, second := course.leading.has(int32(succs[0].Index)), course.leading.has(int32(succs[1].Index)); !first && !second {
			m.end = impossible // nothing is left to find
			return 0
		} else if first != second && !f.block.tests {
			m.logAssumption(g, in, cond, first)
			m.require(cond, first)
			return m.jump(f, int(boolean(second).n))
		}
	}
	if cond.isKnown() {
		return m.jump(f, int(not(cond).n))
	}
	if !f.code.fn.inPrelude {
		for way, next := range f.block.src.Succs {
			if f.code.blocks[next.Index].doomed && m.watch == nil { // a run that panics has no fault to report
				m.require(cond, way == 1)
				return m.jump(f, 1-way)
			}
		}
		if r := f.code.regionOf(f.block); m.canSkip(g, f, r) || m.leavesCourse(g, f, r) {
			return m.skip(g, f, r, cond.kind == vague || m.watch != nil)
		}
	}
	if bound := m.loopBound(cond); !f.block.tests || !m.needs(g, in, bound) {
		m.park(g, in, operation{kind: opBranch, on: cond})
	}
	return 0
}

func (m *machine) require(cond value, truth bool) {
	if !m.assume(cond, truth) {
		m.end = impossible
	}
}

// loopBound returns the unknown that a condition compares a known number with.
func (m *machine) loopBound(cond value) value {
	if cond.kind == unknown && m.heap[cond.ref].op == relLess {
		cells := m.heap[cond.ref].cells
		for i, cell := range cells {
			if m.resolve(cell).isNumber() {
				return cells[1-i]
			}
		}
	}
	return value{}
}

// canSkip reports whether the scenario is the same whichever way the region is crossed.
func (m *machine) canSkip(g *goroutine, f *frame, r *region) bool {
	fn, concurrent := f.code.fn, m.scenario.concurrent
	switch {
	case r.endless, r.steers && (concurrent || !fn.leaves.or(fn.drops).empty() || len(m.held) > 0):
		return false
	case m.locksMatter(&r.effects, len(g.frames) == 1 || !fn.leaves.empty() || !fn.callsUnder.empty()):
		return false
	case concurrent && (r.does&m.scenario.seeks != 0 || r.does&communicates != 0 && (m.scenario.thorough || m.scenario.closesTwice() || m.othersAwait(g, &r.effects))):
		return false
	case m.scenario.ownsGlobals && r.does&usesGlobals != 0, m.watch != nil && m.watch.inRegion(f.code, r):
		return false
	case m.watch != nil && !f.block.tests && (r.steers || len(r.outputs) > 0 || f.block.join == nil && (f.result != noReg || f.event != 0)):
		return false // any of it may decide an event
	case slices.ContainsFunc(r.outputs, f.code.decisive.has):
		return false
	case f.block.join == nil && f.result != noReg && (concurrent || !fn.leaves.or(fn.drops).empty()) && (fn.does&synchronizes != 0 || fn.size <= smallFunction):
		return false // the caller may go by the result
	}
	var buffer [16]value
	inputs := buffer[:0]
	for _, reg := range r.inputs {
		inputs = append(inputs, f.regs[reg])
	}
	return !r.stores && len(r.outputs) == 0 || !m.reachesPrimitive(inputs...)
}

// leavesCourse reports whether the region has none of the nestings in question, and ends with
// none of their locks held. If so it drops the goroutine's holds, as the region would.
func (m *machine) leavesCourse(g *goroutine, f *frame, r *region) bool {
	course, join := m.courseOf(g, f), f.block.join
	if course == nil || join == nil || f.code.fn.heldAt[join.src.Index].meets(m.scenario.focus) || r.steers || slices.ContainsFunc(r.outputs, f.code.decisive.has) ||
		r.blocks.meets(course.targets) {
		return false
	}
	m.release(func(h hold) bool { return h.by == g.id })
	return true
}

// locksMatter reports whether code with the effects can release a held lock, wait for one,
// or, if it may keep what it takes, begin to hold one.
func (m *machine) locksMatter(e *effects, keeps bool) bool {
	s := m.scenario
	if !e.touches.meets(s.focus) && len(m.held) == 0 {
		return false
	}
	var held classSet
	for _, h := range m.held {
		held.add(h.class)
	}
	switch {
	case s.concurrent:
		return e.touches.meets(s.focus.or(held))
	case e.releases.meets(held), keeps && e.keeps.meets(s.focus):
		return true
	case len(s.stages) == 1:
		return e.nearby.meets(held)
	}
	return len(m.held) > 0 && e.acquires.meets(s.focus)
}

// skip goes straight to where the branches meet, and forgets what the region may have changed.
func (m *machine) skip(g *goroutine, f *frame, r *region, loses bool) (laps int) {
	if r.stores {
		for _, reg := range r.inputs {
			m.escape(f.regs[reg])
		}
		m.clobber(r.writes)
	}
	m.assumed = true
	join := f.block.join
	if join == nil {
		m.skipToExit(g, f)
		return 0
	}
	for _, reg := range r.outputs {
		if f.regs[reg] = lost; !loses {
			f.regs[reg] = m.fresh(computed)
		}
	}
	back := join.src.Index <= f.block.src.Index
	f.block, f.pc, m.looped = join, 0, m.looped || back
	return int(boolean(back).n)
}

// skipToExit returns from the function with unknown results, after its deferred calls.
func (m *machine) skipToExit(g *goroutine, f *frame) {
	if len(f.defers) == 0 {
		m.leave(g, &f.block.instrs[f.pc], m.fresh(computed))
		return
	}
	g.lastSite = &f.block.instrs[f.pc]
	epilogue := m.codeOf(m.fromPrelude("Epilogue"))
	f.code, f.block, f.regs = epilogue, &epilogue.blocks[0], make([]value, epilogue.regs)
	f.pc = 1 + slices.IndexFunc(f.block.instrs, func(in instr) bool { _, ok := in.src.(*ssa.Defer); return ok })
}

// sizes lists the values to try for an unknown count: the usual ones, then the unusual.
func (m *machine) sizes(op *operation) (usual, odd []int64) {
	o := m.heap[op.on.ref]
	candidates := []int64{1, 2, maxSize}
	if !m.scenario.concurrent {
		candidates = []int64{2}
	}
	independent := m.isIndependent(op)
	for _, r := range m.liveChannels() {
		if ch := m.heap[r]; !independent && !ch.has(open) && 0 < ch.hi && ch.hi <= maxFilled {
			candidates = append(candidates, ch.hi+1, ch.hi+int64(max(len(m.goroutines), 2)))
		}
	}
	if m.size != 0 {
		candidates = append(candidates, m.size)
	}
	slices.Sort(candidates)
	for _, n := range slices.Compact(append(candidates, 0)) {
		switch {
		case n < o.lo || n > o.hi || n == 0 && o.has(knob|notZero):
		case n == 0, m.size != 0 && n != m.size && !independent:
			odd = append(odd, n)
		default:
			usual = append(usual, n)
		}
	}
	if forced := min(max(o.lo, 1), o.hi); len(usual) == 0 && len(odd) <= 1 && max(forced, -forced) <= maxElements {
		return []int64{forced}, slices.DeleteFunc(odd, func(n int64) bool { return n == forced })
	}
	return usual, odd
}

// isIndependent reports whether a count is a setting, such as a number of workers.
// Any other may be tied to the size of the input in a way that the model cannot see.
func (m *machine) isIndependent(op *operation) bool {
	_, isCapacity := op.site.src.(*ssa.MakeChan)
	o := m.heap[op.on.ref]
	return o.has(knob) || isCapacity && !o.has(isLength|computed)
}

// liveChannels lists those that goroutines can reach.
func (m *machine) liveChannels() (channels []ref) {
	m.walk.reset(len(m.heap))
	var visit func(value)
	visit = func(v value) {
		if v.ref == 0 || v.kind == unknown || !m.walk.visit(v.ref) {
			return
		}
		if v.kind == channel && m.heap[v.ref].born != nil {
			channels = append(channels, v.ref)
		}
		for _, cell := range m.heap[v.ref].cells {
			visit(cell)
		}
	}
	for _, g := range m.goroutines {
		g.roots(visit)
	}
	return channels
}

// doubt records that the run has stopped being a witness. With one goroutine the
// damage is confined to what exists already, so that opens and the run goes on.
func (m *machine) doubt(at *instr) {
	if m.watch != nil || len(m.goroutines) > 1 {
		if m.marks&inDoubt == 0 {
			m.marks, m.doubtAt = m.marks|inDoubt, at
		}
		return
	}
	m.marks |= wary
	g := m.goroutines[0]
	g.roots(func(v value) {
		if m.reachesPrimitive(v) {
			m.escape(v)
		}
	})
	m.escapeGlobals()
	m.held = slices.Clone(m.held)
	for i := range m.held {
		m.held[i].doubtful = true
	}
}
