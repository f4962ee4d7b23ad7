package ui

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// The limits of one walk. A call that is nested deeper is judged by its traits.
const (
	maxSteps     = 1_000_000
	maxWorkSteps = 60_000
	maxDepth     = 16
	maxHalvings  = 3
)

type mode uint8

const (
	handling  mode = iota // the handler runs
	repeating             // it runs again, while its work is under way
	working               // the work runs, and what reacts to its result
	painting              // a frame is drawn
)

// A walk runs sketches on abstract values, along all paths.
type walk struct {
	*Package
	entry  *entry
	mode   mode
	budget int
	route  *route   // for a second run
	locks  []*write // for work: those that the handler took

	launches []*launch
	steps    []step
	decided  []string // the places whose held values settled a branch
	painted  paint
}

func (p *Package) newWalk(e *entry, m mode) *walk {
	return &walk{Package: p, entry: e, mode: m, budget: maxSteps}
}

// A call is an op with its operands.
type call struct {
	op     *sketch.Op
	frame  *frame
	callee datum
	args   []datum
	hop    bool
	source *sketch.Op // the op in the sketch, if op is a stand-in
}

func (c *call) pos() token.Pos {
	if c.op.Pos.IsValid() {
		return c.op.Pos
	}
	return c.frame.site
}

// origin returns where the call's effect was asked for: a helper such as setBusy only passes that on.
func (c *call) origin() token.Pos {
	pos := c.pos()
	for fr := c.frame; fr.caller != nil && fr.fn.IsSetter(); fr = fr.caller {
		pos = fr.site
	}
	return pos
}

// then returns a call of a function that c was given.
func (c *call) then(callee datum) call {
	return call{op: &sketch.Op{Pos: c.op.Pos, Quiet: c.op.Quiet}, frame: c.frame, callee: callee, hop: c.hop, source: cmp.Or(c.source, c.op)}
}

// modelPlace is written when an update function hands the input over to another model.
const modelPlace = "#model"

// start runs the entry's handler. For an update function, message may stand in for input.
func (w *walk) start(st state, message *datum) []outcome {
	e := w.entry
	root := &frame{fn: e.handler.fn, env: e.handler.parts, args: e.args, site: e.pos, message: message, hop: message != nil, takesInput: e.kind == callback}
	root.lasting = e.kind == polling && !root.fn.Framed
	root.helper = !root.fn.Local() || anyPassed(root.env) || len(e.args) > 0 && len(e.hooks) > 0
	if !w.Body(root.fn) {
		return nil
	}
	if w.route != nil {
		root.live = w.route.blocks(root.fn)
	}
	if e.kind == callback || e.kind == update && !takesAnyMessage(root.fn) {
		st.marks |= triggered
	}
	outcomes := w.run(root, st)
	for i := range outcomes {
		if !root.fn.Keeps {
			outcomes[i].writes = dropCopy(outcomes[i].writes, st.writes, root)
		} else if e.kind == update && w.switchesModel(root, outcomes[i].result) {
			outcomes[i].writes = outcomes[i].writes.push(write{place: modelPlace, cell: screenCell, value: constant(left), object: new(datum), inWork: w.mode == working})
		}
	}
	return outcomes
}

func takesAnyMessage(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v sketch.Value) bool { return v.Kind == sketch.Param && v.Flags&sketch.Loose != 0 })
}

// switchesModel reports whether an update function returns another model than its receiver, or none.
func (w *walk) switchesModel(root *frame, result datum) bool {
	if len(result.parts) < 2 {
		return false
	}
	owner, _, _ := strings.Cut(root.fn.Name, ".")
	model := result.parts[0]
	if model.typ != "" {
		return lastName(model.typ) != owner
	}
	return model.text == sketch.False || model.is(stored) && model.copyOf == nil && lastName(model.place) != owner
}

func anyPassed(data []datum) bool {
	return slices.ContainsFunc(data, func(d datum) bool { return d.is(passed) })
}

// run walks a function's blocks.
func (w *walk) run(fr *frame, st state) (outcomes []outcome) {
	binds, defers := st.binds, st.defers
	st.binds, st.defers = nil, nil
	pending := make([][]outcome, len(fr.fn.Blocks))
	pending[0] = []outcome{{state: st}}
	for i := range pending {
		block := &fr.fn.Blocks[i]
		for _, entered := range pending[i] {
			w.ops(fr, block.Ops, entered.state, func(st state) {
				if !block.Returns {
					w.branch(fr, block, st, pending)
					return
				}
				out := outcome{st, w.results(fr, &st, block.Results)}
				if block.Pos.IsValid() && len(block.Results) == 0 {
					out.exit = block.Pos
				}
				if out.doubt.frame == fr {
					out.doubt = doubt{}
				}
				out.binds, out.defers = binds, defers
				outcomes = w.join(outcomes, out)
			})
		}
	}
	return outcomes
}

func (w *walk) results(fr *frame, st *state, refs []sketch.Ref) datum {
	results := w.evalAll(fr, st, refs)
	for i := range results {
		if st.doubt.frame == fr {
			results[i].flags |= unsure
		}
	}
	if len(results) == 1 {
		return results[0]
	}
	return datum{parts: results}
}

// maxForks is how many states the calls of one block may make of one, before they are joined.
const maxForks = 16

// ops runs a block's ops, and calls done for each state that comes out.
func (w *walk) ops(fr *frame, ops []sketch.Op, st state, done func(state)) {
	for i := range ops {
		if w.budget -= st.cost(); w.budget < 0 {
			return
		}
		op := &ops[i]
		if op.Code != sketch.Call && op.Code != sketch.Unwind {
			st = w.access(fr, op, st)
			continue
		}
		outcomes := w.op(fr, op, st)
		if len(outcomes) != 1 {
			w.forked(fr, ops[i+1:], outcomes, done)
			return
		}
		st = outcomes[0].state
	}
	done(st)
}

// forked runs the rest of a block for several states in step, so that a row of calls does not multiply them.
func (w *walk) forked(fr *frame, ops []sketch.Op, set []outcome, done func(state)) {
	for i := range ops {
		for j := range set {
			w.budget -= set[j].cost()
		}
		if w.budget < 0 {
			return
		}
		op := &ops[i]
		if op.Code != sketch.Call && op.Code != sketch.Unwind {
			for j := range set {
				set[j].state = w.access(fr, op, set[j].state)
			}
			continue
		}
		next := make([]outcome, 0, len(set))
		for j := range set {
			next = append(next, w.op(fr, op, set[j].state)...)
		}
		grown := len(next) > max(len(set), maxForks)
		if set = next; grown {
			set = nil
			for _, out := range next {
				set = w.join(set, outcome{state: out.state})
			}
		}
	}
	for _, out := range set {
		done(out.state)
	}
}

// op runs a call, or those that were deferred, and binds the result.
func (w *walk) op(fr *frame, op *sketch.Op, st state) []outcome {
	if op.Code == sketch.Unwind {
		return w.unwind(st)
	}
	c := w.prepare(fr, &st, op)
	if op.Mode == sketch.Deferred {
		st.defers = st.defers.push(c)
		return one(st, datum{})
	}
	outcomes := w.call(c, st)
	for i := range outcomes {
		outcomes[i].state = outcomes[i].keep(fr, op.Result)
	}
	return outcomes
}

// keep binds the result, if it says more than its name does.
func (o outcome) keep(fr *frame, ref sketch.Ref) state {
	r := o.result
	if r.text == "" && r.place == "" && r.fn == nil && r.parts == nil && r.flags == 0 && r.typ == "" && r.symbol == (symbol{}) || ref == 0 {
		return o.state
	}
	if r.text == "" && r.fn == nil && r.parts == nil && r.place == "" {
		named := fr.object(ref)
		r.place, r.class, r.label, r.flags = named.place, named.class, named.label, r.flags|named.flags
		if r.symbol == (symbol{}) {
			r.symbol = named.symbol
		}
	}
	return o.bind(fr, ref, r)
}

func (w *walk) unwind(st state) []outcome {
	defers := st.defers
	st.defers = nil
	outcomes := []outcome{{state: st}}
	for c := range defers.all {
		var next []outcome
		for _, before := range outcomes {
			for _, after := range w.call(*c, before.state) {
				next = w.join(next, outcome{state: after.state})
			}
		}
		outcomes = next
	}
	return outcomes
}

// prepare evaluates a call's operands.
func (w *walk) prepare(fr *frame, st *state, op *sketch.Op) call {
	c := call{op: op, frame: fr, callee: datum{fn: op.Func}, args: w.evalAll(fr, st, op.Args), hop: fr.hop}
	if op.Callee != 0 {
		if callee := w.resolve(w.eval(fr, st, op.Callee)); callee.fn != nil && !op.Func.Role.Has(toolkit.Repeatable) && op.Func.Harm != sketch.Declared {
			if c.callee = callee; op.Harm != sketch.Harmless && op.Harm <= sketch.Weak && op.Harm == op.Func.Harm { // the body says more than the name
				c.op, c.source = &sketch.Op{Mode: op.Mode, Quiet: op.Quiet, Drops: op.Drops, Pos: op.Pos}, op
			}
		}
	}
	return c
}

// resolve looks up the function in a field or variable, if only one is ever put there.
func (w *walk) resolve(value datum) datum {
	if value.fn != nil || value.place == "" {
		return value
	}
	for _, h := range w.entry.hooks {
		if h.slot == value.place {
			return h.callback
		}
	}
	if hooks := w.hooks[value.place]; len(hooks) == 1 {
		return hooks[0].callback
	}
	return value
}

// enter runs the callee's body.
func (w *walk) enter(c call, st state) []outcome {
	fn, caller := c.callee.fn, c.frame
	fr := &frame{
		fn: fn, args: c.args, env: c.callee.parts, caller: caller, op: cmp.Or(c.source, c.op), site: c.pos(), depth: caller.depth + 1,
		quiet: caller.quiet || c.op.Quiet, safe: caller.safe || fn.Role.Has(toolkit.Repeatable), hop: c.hop,
	}
	fr.lasting = caller.lasting && !fn.Framed && st.polled == nil
	fr.helper = !fn.Local() || anyPassed(fr.env) || slices.ContainsFunc(c.args, func(d datum) bool { return d.fn != nil })
	if caller.live != nil && w.route.endsIn(caller.fn, fr.op) {
		fr.live = w.route.blocks(fn)
	}
	fr.blame = caller.blame.within(fn, fr.quiet)
	outcomes := w.runOnce(fr, st)
	if fn.CanFail && fn.Traits.Has(sketch.Waits) && len(outcomes) == 1 { // a stand-in that never fails will one day
		if result := &outcomes[0].result; result.text == sketch.False {
			*result = datum{}
		} else if last := len(result.parts) - 1; last > 0 && result.parts[last].text == sketch.False {
			*result = datum{}
		}
	}
	if c.op.Drops {
		for i := range outcomes {
			outcomes[i].writes = dropCopy(outcomes[i].writes, st.writes, fr)
		}
	}
	return outcomes
}

// dropCopy undoes what a call wrote to its own copy of a struct.
func dropCopy(writes, before *list[write], fr *frame) *list[write] {
	result := writes
	for w := range writes.until(commonTail(writes, before)) {
		owner := w.owner
		for owner != nil && owner != fr {
			owner = owner.heir
		}
		if owner == nil || w.lost || lookup(result, w.place) != w {
			continue
		}
		lost, earlier := *w, write{place: w.place, absent: true}
		if old := lookup(before, w.place); old != nil {
			earlier = *old
		}
		lost.lost = true
		result = result.push(lost).push(earlier)
	}
	return result
}
