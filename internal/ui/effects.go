package ui

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// A task identifies a piece of work, by whichever way it is started.
type task struct {
	op   *sketch.Op
	work *sketch.Func // what a helper was asked to run
}

// A launch is a start of work on one path.
type launch struct {
	task    task
	from    *frame
	call    call  // of the work
	state   state // just before it
	pos     token.Pos
	within  *sketch.Func // the function that pos is in
	key     string
	timer   bool
	command bool // its result is a message
	nested  bool // it is a nested event loop, and the work is the handler itself
}

func (l *launch) control() string {
	if l.state.polled == nil {
		return ""
	}
	return l.state.polled.place
}

func one(st state, result datum) []outcome { return []outcome{{state: st, result: result}} }

// access runs an op that is no call.
func (w *walk) access(fr *frame, op *sketch.Op, st state) state {
	c := call{op: op, frame: fr, hop: fr.hop}
	switch op.Code {
	case sketch.Load:
		address := w.eval(fr, &st, op.Args[0])
		if value, ok := w.load(&st, address); ok {
			return st.bind(fr, op.Result, value)
		}
	case sketch.Send:
		channel := w.eval(fr, &st, op.Args[0])
		if w.mode == working && len(op.Args) > 1 {
			st = w.write(&c, st, write{place: channel.place + "#sent", cell: contentCell, value: w.eval(fr, &st, op.Args[1]), local: true})
		}
		if !channel.is(fresh) {
			st.marks |= handed
		}
	case sketch.Cmd:
		c.callee = w.resolve(w.eval(fr, &st, op.Args[0]))
		if c.callee.fn != nil && c.callee.fn.Toolkit { // such as the command to quit
			return w.act(&c, st)
		}
		return w.launch(c, st, launch{command: true})
	default:
		return w.store(&c, st, w.eval(fr, &st, op.Args[0]), w.eval(fr, &st, op.Args[1]))
	}
	return st
}

// load returns what the action has put at the address.
func (w *walk) load(st *state, address datum) (datum, bool) {
	if st.writes == nil || address.place == "" {
		return datum{}, false
	}
	if written := lookup(st.writes, address.place); written != nil {
		value := written.value
		if !value.is(made) && value.fn == nil && (value.text != "" || lastName(value.place) == "") {
			value.place = address.place
		}
		if value.class == "" {
			value.class = address.class
		}
		if !address.is(fresh | private) {
			if value.flags |= stored; !written.inWork {
				value.flags |= renewed
			}
		}
		return value, true
	}
	if i := strings.LastIndexByte(address.place, ':'); i > 0 && w.changed(st, address.place[:i]) {
		return datum{flags: unsure}, true
	}
	return datum{}, false
}

// changed reports whether the first activation changed the content of the object.
func (w *walk) changed(st *state, object string) bool {
	written := lookup(st.writes, object+"#content")
	return written != nil && w.mode != handling && (w.mode != working || written.value.is(unsure))
}

func (w *walk) store(c *call, st state, address, value datum) state {
	if value.fn != nil && !address.is(fresh) {
		st.launches = withoutCommand(st.launches, value.fn)
		st.marks |= escaped
	}
	if address.place == "" {
		return st
	}
	next := write{place: address.place, value: value, owner: address.copyOf, local: address.is(fresh), lost: c.op.Drops && c.op.Code != sketch.Call}
	if w.mode == working && address.copyOf != nil && !c.frame.isUnder(address.copyOf) {
		next.lost = true // the handler has returned its copy already
	}
	if c.op.Code == sketch.Grow || c.op.Code == sketch.Shrink {
		next.value, next.grown = datum{}, true
		if old := lookup(st.writes, address.place); old != nil && old.inWork && !old.grown {
			next.grown = false // the work builds it anew
		} else if c.op.Code == sketch.Shrink {
			w.step(c, st, shrinks, "", address.place)
		} else if !address.is(fresh|private) && !next.lost {
			w.step(c, st, grows, lastName(address.place), address.place)
		}
	}
	return w.write(c, st, next)
}

func (w *walk) write(c *call, st state, next write) state {
	if w.mode == repeating || w.mode == painting {
		// A frame may take in the work's result before it polls, but that has not come yet.
		if old := lookup(st.writes, next.place); w.entry.kind == polling && st.polled == nil && old != nil && old.value.is(held|unsure) || next.cell == contentCell {
			return st
		}
	}
	next.pos, next.inWork, next.late = c.origin(), w.mode == working, st.has(waited)
	next.queued, next.notice = c.hop && w.mode == handling, next.notice || st.has(failed) || next.cell == screenCell && c.frame.notifies()
	next.premature = st.has(detached)
	next.polled, next.in = st.polled != nil, c.frame.fn
	st.writes = st.writes.push(next)
	return st
}

// withoutCommand takes back the launch of a command that is stored, not returned.
func withoutCommand(launches *list[*launch], fn *sketch.Func) *list[*launch] {
	if launches != nil && launches.head.command && launches.head.call.callee.fn == fn {
		return launches.tail
	}
	return launches
}

// launch notes that c's callee starts to run on another goroutine.
func (w *walk) launch(c call, st state, l launch) state {
	if c.callee.fn == nil && !l.nested {
		return st.mark(escaped)
	}
	if w.mode == working && st.has(waited) && !w.isWorthFollowing(&c, &st) {
		return st
	}
	l.task, l.call, l.state, l.key = task{cmp.Or(c.source, c.op), workOf(c.callee, c.args)}, c, st, st.key
	l.call.op = &sketch.Op{Pos: c.op.Pos, Quiet: c.op.Quiet, Harm: c.op.Harm, Drops: true}
	l.call.hop, l.call.frame = false, &frame{fn: c.frame.fn, site: c.frame.site, safe: c.frame.safe, helper: true}
	fr := c.frame
	l.pos, l.from = c.pos(), fr
	for fr != nil && (fr.helper || fr.caller != nil && (fr.fn.Command && !fr.fn.Traits.Has(sketch.Writes) || !fr.fn.Pos.IsValid())) {
		l.pos, fr = fr.site, fr.caller
	}
	if fr != nil {
		l.within = fr.fn
	}
	w.launches = append(w.launches, &l)
	if w.mode != repeating && !c.isTrivial() {
		st.launches = st.launches.push(&l)
	}
	return st
}

// isTrivial reports whether the call only touches widgets, as "go app.Draw()" does.
func (c *call) isTrivial() bool {
	return c.callee.fn != nil && c.callee.fn.Toolkit && c.callee.fn.Role == 0
}

// isWorthFollowing reports whether a command that reacts to the work's result may do harm, or release a lock.
func (w *walk) isWorthFollowing(c *call, st *state) bool {
	return c.callee.fn.Harm != sketch.Harmless && !st.has(harmed) ||
		slices.ContainsFunc(w.locks, func(lock *write) bool { return w.release(lock, st) == nil })
}

// workOf returns the function that a helper was given, or else the one that is started.
func workOf(callee datum, args []datum) *sketch.Func {
	for _, part := range slices.Concat(callee.parts, args) {
		if part.fn != nil && part.is(passed) {
			return workOf(part, nil)
		}
	}
	if callee.fn != nil && callee.fn.Unknown {
		return nil
	}
	return callee.fn
}

var prompts = sketch.NewVocabulary(`prompt confirm confirmation ask dialog modal`)

func (w *walk) call(c call, st state) []outcome {
	fn := c.callee.fn
	if c.op.Mode == sketch.Go {
		return w.spawn(c, st, launch{})
	}
	if w.mode == painting && fn.Blocks == nil && !fn.Local() && !fn.Role.Has(toolkit.Poll) && st.doubt.frame == nil {
		w.painted.shown = w.painted.shown || slices.ContainsFunc(c.args, func(d datum) bool {
			return d.place == w.painted.control || strings.HasPrefix(d.place, w.painted.control+":")
		})
	}
	if !fn.Toolkit && prompts.In(lastName(fn.Name)) { // a command that it is given runs only after an answer
		for _, arg := range slices.Backward(c.args) {
			st.launches = withoutCommand(st.launches, arg.fn)
		}
	}
	if fn.Role != 0 {
		outcomes, handled := w.play(&c, &st)
		if handled {
			return outcomes
		}
	}
	enters := !fn.BuildsScreen() && c.frame.depth < maxDepth>>w.entry.halvings && !c.frame.runs(fn) && (w.Enters(fn) || w.mode == painting && w.Body(fn))
	if w.mode == painting && !fn.IsSmall() && !w.uses(fn)[w.painted.control] {
		enters = false
	}
	if enters && (c.op.Harm == sketch.Harmless || fn.Traits.Has(sketch.Launches|sketch.Acts)) &&
		(fn.Blame != sketch.Declared || fn.Traits.Has(sketch.Launches|sketch.Acts|sketch.Writes)) {
		return w.enter(c, st)
	}
	return w.skim(c, st)
}

// spawn starts a goroutine. What the work itself starts counts as more of that work.
func (w *walk) spawn(c call, st state, l launch) []outcome {
	if w.mode != working || l.command {
		return one(w.launch(c, st, l), datum{})
	}
	if c.callee.fn == nil {
		return one(st.mark(escaped), datum{})
	}
	c.op, c.hop = &sketch.Op{Pos: c.op.Pos, Quiet: c.op.Quiet, Harm: c.op.Harm}, false
	outcomes := w.call(c, st)
	for i := range outcomes {
		if outcomes[i].has(harmed) && !st.has(waited) {
			outcomes[i].marks |= detached
		}
	}
	if len(outcomes) == 0 {
		return one(st, datum{})
	}
	return outcomes
}

var (
	// A callback with one of these words may lock or release.
	lockWords = sketch.NewVocabulary(`busy lock unlock block unblock disable disabled enable enabled pending begin
		start started finish finished done success complete cancel working loading`)
	// One with these does neither.
	paintWords = sketch.NewVocabulary(`redraw invalidate draw repaint log logf status progress cancel`)
)

// mayLock judges a callback by its name. To show that something is loading is not to lock.
func mayLock(name string) bool { return lockWords.In(name) && sketch.Words(name)[0] != "show" }

// skim accounts for a call by what is known of its callee as a whole.
func (w *walk) skim(c call, st state) []outcome {
	fn := c.callee.fn
	st = w.waitFor(&c, st)
	if fn.Command && fn.Harm >= sketch.Strong && fn.Unknown && w.mode != working {
		return one(w.launch(c, st, launch{command: true}), datum{})
	}
	if fn.Traits.Has(sketch.Opens) && fn.Role == 0 && w.mode == working && st.has(waited) && !st.has(failed) && !notices.In(lastName(fn.Name)) {
		w.step(&c, st, opens, fn.Name, "")
	}
	if fn.Traits.Has(sketch.Acts) && fn.Role == 0 || fn.Unknown && !fn.Traits.Has(sketch.Waits) && mayLock(lastName(fn.Name)) {
		st = w.write(&c, st.mark(escaped), write{place: "#" + fn.Name, cell: screenCell, object: new(datum)})
	} else if fn.Traits.Has(sketch.Calls) && !fn.Traits.Has(sketch.Waits) && !paintWords.In(fn.Name) || fn.Local() && fn.Traits.Has(sketch.Writes) && fn.Role == 0 ||
		fn.Toolkit && strings.HasSuffix(fn.Name, ".Send") {
		st.marks |= escaped
	}
	var result datum
	for _, arg := range c.args {
		result.flags |= taint(arg.flags & inherited)
	}
	if result.is(input) {
		result.symbol.name = describeCall(fn, c.args)
	}
	if len(c.args) > 0 && c.args[0].place != "" {
		if fn.Content == sketch.Changes && !c.args[0].is(fresh|input) {
			st = w.write(&c, st, write{place: c.args[0].place + "#content", cell: contentCell, owner: c.args[0].copyOf})
		} else if fn.Content == sketch.Reads && w.changed(&st, c.args[0].place) {
			result.flags |= unsure
		}
	}
	return w.runCallbacks(c, st, result)
}

// runCallbacks deals with the functions that are given to a callee whose body is not walked.
func (w *walk) runCallbacks(c call, st state, result datum) []outcome {
	fn := c.callee.fn
	for _, arg := range c.args {
		if arg.fn == nil {
			continue
		}
		if !fn.Toolkit {
			st.launches = withoutCommand(st.launches, arg.fn)
		}
		if arg.fn.Traits.Has(sketch.Acts|sketch.Writes|sketch.Calls) && !fn.Command {
			st.marks |= escaped
		}
		if w.mode == painting || w.mode == working && !fn.Toolkit && !fn.Traits.Has(sketch.Wires) && !fn.Role.Has(toolkit.Repeatable) {
			w.call(c.then(arg), st) // for its steps alone: when it runs is not known
		}
	}
	return one(st, result)
}

// describeCall names the result of a call on the input, so that two such calls agree.
func describeCall(fn *sketch.Func, args []datum) string {
	var name strings.Builder
	name.WriteString(fn.Name + "(")
	for _, arg := range args {
		name.WriteString(arg.text + arg.symbol.name + ",")
	}
	return name.String() + ")"
}
