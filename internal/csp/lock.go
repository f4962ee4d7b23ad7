package csp

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isUnobservable reports whether an operation can be left out. It settles which lock is meant.
func (m *machine) isUnobservable(g *goroutine, at *instr, op *operation) bool {
	switch op.kind {
	case opYield:
		return op.on.kind != zero && (len(m.goroutines) == 1 || !m.isClosed(op.on))
	case opAdd, opWait:
		if op.on.kind == zero {
			m.end = exited
		}
		return !m.scenario.concurrent
	case opLock, opRLock, opTryLock, opTryRLock, opUnlock, opRUnlock:
	default:
		return false
	}
	c := m.siteOf(g, at).class
	switch {
	case op.on.kind == zero:
		m.end = exited
		return true
	case m.scenario.concurrent && (m.isClosed(op.on) || op.on.kind != vague && at.fn.inPrelude && at.fn.Name() == "OnceDo"):
		return false
	case m.scenario.byClass.has(c) && (op.on.kind == vague || op.on.kind == unknown && !m.heap[op.on.ref].has(newborn)):
		op.on = value{kind: integer, n: int64(c)}
		return false
	case op.on.kind == vague:
		m.release(func(h hold) bool { return h.class == c && (op.kind == opUnlock || op.kind == opRUnlock) })
		return true
	}
	return !m.scenario.focus.has(c) && !slices.ContainsFunc(m.held, func(h hold) bool { return h.on == op.on || c == 0 })
}

// blockers lists the holds that keep g from taking the lock that it stands before.
func (m *machine) blockers(g *goroutine, yield func(hold)) {
	on, writes := g.op.on, g.op.kind == opLock || g.op.kind == opTryLock
	waiting := slices.ContainsFunc(m.held, func(h hold) bool { return h.on == on && h.by == g.id && h.mode == announced })
	for _, h := range m.held {
		switch {
		case h.on != on, h.doubtful, h.by == g.id && (h.mode == announced || on.kind == integer):
		case h.mode != reading || writes && (waiting || g.op.kind == opTryLock):
			yield(h)
		}
	}
}

func (m *machine) canLock(g *goroutine) bool {
	can := true
	m.blockers(g, func(hold) { can = false })
	return can
}

// lock takes a mutex. A writer that finds readers first announces itself, and waits.
func (m *machine) lock(g *goroutine, op *operation) {
	if op.kind == opTryLock || op.kind == opTryRLock {
		g.op = *op
		can := m.canLock(g)
		g.op = operation{}
		if m.deliver(g, op.result, boolean(can)); !can {
			return
		}
	}
	h := hold{on: op.on, by: g.id, mode: writing, class: op.site.class, site: op.site}
	shares := func(other hold) bool {
		return other.on == op.on && other.mode == reading && !other.doubtful && (other.by != g.id || op.on.kind != integer)
	}
	switch {
	case op.kind == opRLock || op.kind == opTryRLock:
		h.mode = reading
		if op.kind == opRLock && !m.isClosed(op.on) && m.writerOf(op.site).IsValid() &&
			slices.ContainsFunc(m.held, func(other hold) bool { return shares(other) && other.by == g.id }) {
			m.crashes = append(m.crashes, crash{kind: Reread, g: g.snapshot(), op: *op, step: m.journal.length(), first: *m.ownHold(&goroutine{id: g.id, op: *op})})
		}
	case slices.ContainsFunc(m.held, shares):
		h.mode, g.op = announced, *op
	default:
		m.release(func(other hold) bool { return other.on == op.on && (other.mode == announced || other.doubtful) })
	}
	m.held = append(slices.Clip(m.held), h)
}

func (g *goroutine) snapshot() *goroutine {
	c := *g
	c.frames = slices.Clone(g.frames)
	return &c
}

func (m *machine) unlock(g *goroutine, op *operation) {
	mode := writing
	if op.kind == opRUnlock {
		mode = reading
	}
	for _, matches := range []func(hold) bool{
		func(h hold) bool { return h.on == op.on && h.mode == mode && h.by == g.id },
		func(h hold) bool { return h.on == op.on && h.mode == mode },
		// Two names for one open lock are more likely than the release of another's.
		func(h hold) bool {
			return !m.isClosed(op.on) && !m.isClosed(h.on) && h.by == g.id && (h.class == op.site.class || op.site.class == 0 || h.class == 0)
		},
	} {
		for i, h := range slices.Backward(m.held) {
			if matches(h) {
				m.held = slices.Delete(slices.Clone(m.held), i, i+1)
				return
			}
		}
	}
	if m.isClosed(op.on) && m.scenario.concurrent {
		m.crash(g, op, 0, "unlock of unlocked mutex")
	}
}

func (m *machine) release(matches func(hold) bool) {
	if slices.ContainsFunc(m.held, matches) {
		m.held = slices.DeleteFunc(slices.Clone(m.held), matches)
	}
}

// releaseHanded notes that code outside the model runs, which may have the means to release some of the locks.
func (m *machine) releaseHanded() {
	m.release(func(h hold) bool { return !m.isClosed(h.on) && m.isHanded(h) })
}

func (p *Program) isHanded(h hold) bool {
	call, ok := h.site.src.(ssa.CallInstruction)
	return ok && len(call.Common().Args) > 0 && p.handed[home(call.Common().Args[0])]
}

// counter returns a WaitGroup's counter, if the model keeps it.
func (m *machine) counter(wg value) (int64, bool) {
	if wg.kind != pointer {
		return 0, false
	}
	cell := m.heap[wg.ref].cells[wg.n]
	return cell.n, cell.isNumber() || cell.kind == record
}

func (m *machine) add(g *goroutine, op *operation) {
	counter, ok := m.counter(op.on)
	if !ok {
		return
	}
	if m.isClosed(op.on) {
		if counter+op.n < 0 {
			m.crash(g, op, 0, "negative WaitGroup counter")
			return
		}
		waits := func(other *goroutine) bool { return other.op.kind == opWait && other.op.on == op.on }
		if counter == 0 && op.n > 0 && slices.ContainsFunc(m.goroutines, waits) {
			m.crashes = append(m.crashes, crash{kind: AddRace, g: g.snapshot(), op: *op})
		}
	}
	m.edit(op.on.ref).cells[op.on.n] = number(max(counter+op.n, 0))
}
