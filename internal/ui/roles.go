package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// play does what the callee's role says. Unless it has handled the call in full, the call goes on with the changed state.
func (w *walk) play(c *call, st *state) (outcomes []outcome, handled bool) {
	const (
		running = toolkit.Hop | toolkit.Start | toolkit.Inline | toolkit.Once | toolkit.Loop | toolkit.Poll | toolkit.Join | toolkit.Take
		atomic  = toolkit.Load | toolkit.Store | toolkit.Swap | toolkit.CompareAndSwap | toolkit.TryLock | toolkit.Unlock
		asking  = toolkit.IsDisabled | toolkit.IsEnabled | toolkit.Screen | toolkit.Mute | toolkit.Cancelled | toolkit.Fails
	)
	switch role := c.callee.fn.Role; {
	case role.Has(running):
		return w.schedule(c, *st), true
	case role.Has(atomic):
		return w.synchronize(c, *st), true
	case role.Has(asking):
		return one(*st, w.ask(c, st)), true
	}
	*st = w.act(c, *st)
	return nil, false
}

func (c *call) arg(i int) datum {
	if i < 0 || i >= len(c.args) {
		return datum{}
	}
	return c.args[i]
}

// function returns the last function among the call's arguments.
func (w *walk) function(c *call) datum {
	for _, arg := range slices.Backward(c.args) {
		if arg = w.resolve(arg); arg.fn != nil {
			return arg
		}
	}
	return datum{}
}

// schedule plays the roles that decide when code runs.
func (w *walk) schedule(c *call, st state) []outcome {
	role := c.callee.fn.Role
	next := c.then(w.function(c))
	switch {
	case role.Has(toolkit.Poll):
		return w.poll(c, st)
	case role.Has(toolkit.Take):
		return w.take(c, st)
	case role.Has(toolkit.Loop):
		if w.mode != working {
			w.launch(*c, st, launch{nested: true})
		}
	case role.Has(toolkit.Join):
		return one(w.await(c, st), datum{})
	case next.callee.fn == nil:
		return one(st.mark(escaped), datum{})
	case role.Has(toolkit.Once), role.Has(toolkit.Limit) && w.Limits:
		place := c.arg(0).place + "#once"
		if lookup(st.writes, place) != nil {
			break
		}
		st = w.write(c, st.mark(escaped), write{place: place, value: truth(true)})
		if role.Has(toolkit.Once) {
			return w.call(next, st)
		}
		fallthrough
	case role.Has(toolkit.Start):
		next.op = c.op
		timer := role.Has(toolkit.Timer)
		if timer && w.mode == working && !c.callee.fn.Toolkit {
			st.marks |= waited
		}
		return w.spawn(next, st, launch{timer: timer, command: timer && c.callee.fn.Toolkit})
	default:
		next.hop = next.hop || role.Has(toolkit.Hop)
		if role.Has(toolkit.Inline) { // the function gets the context that the call got
			if i := slices.IndexFunc(c.args, func(d datum) bool { return d.is(muted) }); i >= 0 {
				next.args = c.args[i : i+1]
			} else if slices.ContainsFunc(next.callee.parts, func(d datum) bool { return d.is(muted) }) || w.mutes(c.frame, &st) {
				next.args = []datum{{flags: muted}}
			}
		}
		return w.call(next, st)
	}
	return one(st, datum{})
}

// mutes reports whether the frame has a disabled context in a variable, which its layout then probably passes on.
func (w *walk) mutes(fr *frame, st *state) bool {
	for written := range st.writes.all {
		if written.value.is(muted) && lookup(st.writes, written.place) == written && fr.declares(written.place) {
			return true
		}
	}
	for b := range st.binds.all {
		if b.value.is(muted) {
			return true
		}
	}
	return slices.ContainsFunc(fr.args, func(d datum) bool { return d.is(muted) })
}

func (fr *frame) declares(place string) bool {
	return slices.ContainsFunc(fr.fn.Values, func(v sketch.Value) bool { return v.Kind == sketch.Object && v.Text == place })
}

// await waits for other goroutines. A handler that does so has nothing left running when it returns.
func (w *walk) await(c *call, st state) state {
	role := c.callee.fn.Role
	if place := c.arg(0).place + "#taken"; role.Has(toolkit.Unlock) && lookup(st.writes, place) != nil {
		return w.write(c, st, write{place: place, value: truth(false)})
	}
	if role.Has(toolkit.Cancelled) {
		if st.marks |= escaped; renewal(&st) != 0 {
			st.marks |= upToDate
		}
	}
	if w.mode == working {
		if st.marks &^= detached; role.Has(toolkit.Stream) {
			st.marks |= escaped // any of the values to come may be the one that releases
		}
		return w.waitFor(c, st)
	}
	for st.launches != nil && !st.launches.head.command {
		st.launches = st.launches.tail
	}
	return st
}

// take plays a select that does not wait. A frame gets what the work has sent, and nothing while that is under way.
func (w *walk) take(c *call, st state) []outcome {
	if w.entry.kind != polling || w.mode == handling || w.mode == working && !c.hop {
		return one(st, datum{})
	}
	for i, channel := range c.args {
		if sent := lookup(st.writes, channel.place+"#sent"); sent != nil {
			st.writes, st.marks = st.writes.push(write{place: sent.place, absent: true}), st.marks&^handed
			results := []datum{constant(strconv.Itoa(i)), truth(true)}
			return one(st, datum{parts: append(results, slices.Repeat([]datum{sent.value}, len(c.args))...)})
		}
	}
	return one(st, datum{parts: []datum{constant("-1")}})
}

// poll asks a control for its activation. A path has at most one.
func (w *walk) poll(c *call, st state) []outcome {
	result := func(active bool) datum {
		d := truth(active)
		d.parts = []datum{{place: "event", symbol: symbol{name: "event"}, flags: input}, d}
		return d
	}
	outcomes := one(st, result(false))
	if w.mode == working || w.mode == painting || st.polled != nil || c.arg(1).is(muted) {
		return outcomes
	}
	control := c.arg(0)
	if len(c.args) == 1 {
		control.flags |= muted // it has no context but the one that it is drawn with
	}
	if st.polled = &control; c.arg(1).is(unsure) && st.doubt.frame == nil {
		st.doubt = doubt{new(frame), 0}
	}
	if control.class != "Editor" { // an editor has other events too
		st.marks |= triggered
	}
	return append(outcomes, outcome{state: st, result: result(true)})
}

// synchronize plays the roles of atomics, mutexes and semaphores.
func (w *walk) synchronize(c *call, st state) []outcome {
	role, address := c.callee.fn.Role, c.arg(0)
	if role.Has(toolkit.TryLock | toolkit.Unlock) {
		address.place += "#taken"
	}
	old, known := w.load(&st, address)
	if !known {
		old = datum{place: address.place, symbol: symbol{name: address.place}, flags: stored}
	}
	set := func(value datum) state { return w.store(c, st, address, value) }
	switch {
	case role.Has(toolkit.Load):
		return one(st, old)
	case role.Has(toolkit.Unlock):
		if known {
			st = set(truth(false))
		}
		return one(st, datum{})
	case role.Has(toolkit.Append):
		op := *c.op
		if op.Code, op.Drops = sketch.Grow, false; strings.HasPrefix(c.arg(1).text, "-") {
			op.Code = sketch.Shrink
		}
		c.op = &op
		return one(set(datum{}), datum{flags: taint(old.flags & inherited)})
	case role.Has(toolkit.Store):
		return one(set(c.arg(1)), datum{})
	case role.Has(toolkit.Swap):
		if !known {
			old = truth(!c.arg(1).isSet()) // nobody holds it yet
		}
		return one(set(c.arg(1)), old)
	}
	expected, value := truth(false), truth(true)
	if role.Has(toolkit.CompareAndSwap) {
		expected, value = c.arg(1), c.arg(2)
	}
	won := truth(true)
	if known {
		won = equal(old, expected, new(sketch.Value), symbol{})
	}
	if won.text != sketch.False {
		st = set(value)
	}
	won.parts = []datum{{}, won.not()} // for LoadOrStore
	return one(st, won)
}

// ask plays the roles that only return something.
func (w *walk) ask(c *call, st *state) datum {
	switch role := c.callee.fn.Role; {
	case role.Has(toolkit.Fails):
		return constant(sketch.NonZero)
	case role.Has(toolkit.Cancelled):
		return datum{flags: cancelled | renewal(st)}
	case role.Has(toolkit.Mute):
		w.painted.muted = true
		return datum{flags: muted}
	case role.Has(toolkit.IsDisabled | toolkit.IsEnabled):
		place := c.arg(0).place + "#disabled"
		value, known := w.load(st, datum{place: place})
		if !known {
			value = datum{place: place, symbol: symbol{name: place}, flags: w.unsureOf(st, disabledCell, c.arg(0))}
		}
		if role.Has(toolkit.IsEnabled) {
			return value.not()
		}
		return value
	}
	return datum{flags: w.unsureOf(st, screenCell, datum{}) | w.unsureOf(st, focusCell, datum{}) | w.unsureOf(st, hiddenCell, datum{})}
}

// renewal returns renewed if the handler has called off the work of an earlier activation.
func renewal(st *state) flags {
	if lookup(st.writes, "#cancel") != nil {
		return renewed
	}
	return 0
}

// unsureOf returns unsure if the first activation wrote a cell of the kind that may be the object's.
func (w *walk) unsureOf(st *state, kind cell, object datum) flags {
	for written := range st.writes.all {
		if written.cell == kind && written.value.is(held|unsure) && !w.areDistinct(object, *written.object) {
			return unsure
		}
	}
	return 0
}

// Busy names are those of things that stand for work under way.
var busyWords = sketch.NewVocabulary(`busy loading saving sending submitting working waiting wait pending progress flight inflight processing uploading spinner`)

// act plays the roles that change what the user can reach.
func (w *walk) act(c *call, st state) state {
	role, object := c.callee.fn.Role, c.arg(0)
	// A method such as SetDisabled, and a field, take the value; Disable does not.
	on := truth(true)
	if len(c.args) > 1 && !strings.HasSuffix(c.callee.fn.Name, ".Call") {
		value := c.args[1]
		if role.Has(toolkit.Cover) || strings.HasPrefix(value.text, `"`) {
			value = c.args[len(c.args)-1]
		}
		if !strings.HasPrefix(value.text, `"`) {
			on = datum{text: value.text, flags: value.flags & inherited}
		}
	}
	set := func(suffix string, kind cell, value datum) {
		st = w.write(c, st, write{place: object.place + suffix, cell: kind, value: value, object: &object, local: object.is(fresh)})
		if object.symbol != (symbol{}) {
			st.facts = st.facts.push(fact{object.symbol, sketch.False, false})
		}
	}
	switch {
	case role.Has(toolkit.Cancel) && w.mode == handling:
		st = w.write(c, st, write{place: "#cancel", cell: contentCell})
	case role.Has(toolkit.Disable):
		set("#disabled", disabledCell, on)
	case role.Has(toolkit.Enable):
		set("#disabled", disabledCell, on.not())
	case role.Has(toolkit.Hide) && object.class != "":
		set("#hidden", hiddenCell, on)
	case role.Has(toolkit.Show) && object.class != "":
		set("#hidden", hiddenCell, on.not())
	case role.Has(toolkit.Focus):
		object = c.arg(len(c.args) - 1)
		st = w.write(c, st, write{place: "#focus", cell: focusCell, value: truth(true), object: &object})
	case role.Has(toolkit.Hide | toolkit.Show | toolkit.Cover | toolkit.Leave):
		st = w.changeScreen(c, st, on)
	case role.Has(toolkit.Handler) && len(c.args) == 2 && !object.is(fresh|private) && object.place != "":
		set("#handler", handlerCell, truth(w.function(c).fn != w.entry.handler.fn))
	}
	w.add(c, &st)
	return st
}

// add notes what the call adds to a screen or a list that is already shown.
func (w *walk) add(c *call, st *state) {
	role, object := c.callee.fn.Role, c.arg(0)
	if w.mode != working {
		return
	}
	if role.Has(toolkit.Clear) {
		*st = w.write(c, *st, write{place: object.place + ":cleared", cell: contentCell, local: true})
	}
	// A page replaces the one of the same name.
	replaces := strings.HasPrefix(c.callee.fn.Name, "Pages.") && (c.arg(1).text != "" || object.is(fresh|private))
	if role.Has(toolkit.Open) && st.has(waited) && !st.has(failed) && !replaces {
		w.step(c, *st, opens, c.callee.fn.Name, "")
	}
	if role.Has(toolkit.Append) && !object.is(fresh|private) {
		for written := range st.writes.all {
			if written.inWork && !written.grown && strings.HasPrefix(written.place, object.place+":") {
				return
			}
		}
		w.step(c, *st, grows, lastName(object.place), object.place)
		*st = w.write(c, *st, write{place: object.place + "#content", cell: contentCell})
	}
}

// changeScreen covers, uncovers or leaves the screen.
func (w *walk) changeScreen(c *call, st state, on datum) state {
	role, object := c.callee.fn.Role, c.arg(0)
	name := lastName(object.place)
	if i := slices.IndexFunc(c.args, func(d datum) bool { return strings.HasPrefix(d.text, `"`) }); i >= 0 {
		if role.Has(toolkit.Cover) && object.is(made) && object.is(fresh|private) {
			return st // a page of something that is still being built
		}
		object = datum{place: "page " + c.args[i].text, label: c.args[i].text}
		name, _ = strconv.Unquote(object.label)
	} else if role.Has(toolkit.Leave) || strings.HasPrefix(c.callee.fn.Name, "OverlayStack.") {
		name = lastName(c.arg(1).place)
	}
	if slices.ContainsFunc(c.args, func(d datum) bool { return d.is(porous) }) {
		object.flags |= porous
	}
	if role.Has(toolkit.Hide|toolkit.Show) && on.text == sketch.False {
		role ^= toolkit.Hide | toolkit.Show
	}
	next := write{place: object.place + "#screen", cell: screenCell, object: &object, notice: role.Has(toolkit.Notice)}
	old := lookup(st.writes, next.place)
	switch {
	case role.Has(toolkit.Cover) && len(c.args) > 2 && on.text == sketch.False:
		return st // a page that is added unseen
	case role.Has(toolkit.Cover), role.Has(toolkit.Show) && old == nil && sketch.Covers.In(name), role.Has(toolkit.Leave) && busyWords.In(name):
		next.value = constant(covered)
	case role.Has(toolkit.Show) && old == nil:
		return st
	case role.Has(toolkit.Show), role.Has(toolkit.Hide) && old != nil && old.value.text != left:
		next.value = truth(false)
	default:
		next.value = constant(left)
	}
	return w.write(c, st, next)
}
