package ui

import (
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

type strength uint8

const (
	open     strength = iota
	probable          // something was done that may well keep the user out
	sure
)

// A barrier is what stands between the user and a second launch.
type barrier struct {
	strength strength
	locks    []*write // those that have to be released
	cause    *write
	leak     *write // a lock that holds for keys alone
}

func (b *barrier) raise(s strength, cause *write) {
	if s > b.strength {
		b.strength, b.cause = s, cause
	}
}

// barrier tells whether the way still leads to its launch once the writes are done.
func (p *Package) barrier(y *way, writes *list[write]) (b barrier) {
	current := slices.DeleteFunc(newest(writes), func(w *write) bool { return w.local })
	if len(current) == 0 {
		return b
	}
	for _, w := range current {
		s := p.blocks(w, y)
		if w.value.symbol.name == w.place && w.value.equals != "" {
			s = probable // the handler flips a switch, so a second tap asks for the opposite
		}
		if s != open && p.leaks(w, y) {
			b.leak = w
			continue
		}
		if b.raise(s, w); s != open && w.value.text == sketch.True && w.cell != focusCell && w.cell != handlerCell {
			b.locks = append(b.locks, w)
		}
	}
	again := p.repeat(y.entry, &y.job.route, current)
	s := y.reachedIn(again)
	if s == open && b.strength == open {
		s = p.gatedElsewhere(y, current)
	}
	for _, w := range current {
		if s == sure && slices.Contains(again.decided, w.place) && !slices.Contains(b.locks, w) && p.decides(y, w, current) {
			b.locks = append(b.locks, w)
			b.raise(s, w)
		}
	}
	b.raise(s, nil)
	return b
}

// decides reports whether the write is needed to close the way, or is enough.
func (p *Package) decides(y *way, w *write, current []*write) bool {
	return len(current) == 1 || y.reachedIn(p.repeat(y.entry, &y.job.route, []*write{w})) == sure
}

func (w *write) asHeld() write {
	next := *w
	next.owner, next.inWork = nil, false
	if next.value.flags &^= input | fresh | cancelled; w.value.text != "" || w.value.fn != nil {
		next.value.flags |= held
	} else {
		next.value = datum{place: w.value.place, flags: unsure}
	}
	return next
}

func heldState(current []*write) (st state) {
	for _, w := range current {
		st.writes = st.writes.push(w.asHeld())
	}
	return st
}

// repeat runs the entry's handler a second time.
func (p *Package) repeat(e *entry, along *route, current []*write) *walk {
	w := p.newWalk(e, repeating)
	w.route = along
	w.start(heldState(current), nil)
	return w
}

// reachedIn tells how well a second run is kept from the way's launch.
func (y *way) reachedIn(again *walk) strength {
	s := sure
	if again.budget < 0 {
		s = probable
	}
	for _, l := range again.launches {
		if l.task != y.job.task || l.control() != y.polled {
			continue
		}
		// An update function starts the same work from several screens, each under its own tests.
		if other := y.job.wayOf(y.entry, l); other != nil && (l.key != y.key || l.pos != y.pos && y.entry.kind == update) {
			continue
		}
		if l.state.doubt.frame == nil {
			return open
		}
		s = probable
	}
	return s
}

// blocks tells whether a write keeps input from reaching the way's control.
func (p *Package) blocks(w *write, y *way) strength {
	control := y.control
	if w.object == nil || w.value.text == sketch.False || control.Role.Has(toolkit.Shortcut) && w.value.text != "" {
		return open
	}
	own := w.object.place != "" && slices.ContainsFunc(control.Names, func(name string) bool {
		return name == w.object.place || strings.HasPrefix(name, w.object.place+":")
	})
	switch {
	case w.cell == focusCell && own, w.cell == handlerCell && !own:
		return open
	case w.value.text == sketch.True && (own || w.cell == screenCell && !w.notice):
		return sure
	case own, w.cell != disabledCell && w.cell != hiddenCell, !p.isOther(*w.object, y):
		return probable
	}
	return open
}

// isOther reports whether the object is certainly not the way's control.
func (p *Package) isOther(object datum, y *way) bool {
	control := y.control
	if y.polled != "" && !slices.ContainsFunc(control.Names, func(name string) bool { return strings.Contains(name, ":") }) {
		return false
	}
	if object.class != "" && object.class != control.Class && (control.Class != "" || control.Role.Has(toolkit.Filter) && object.class == "Button") {
		return true
	}
	known := object.is(made) || p.Made[object.place] || p.controls[object.place]
	return known && (control.Class == "" && lastName(control.Names[0]) != "" || control.Made ||
		slices.ContainsFunc(control.Names, func(name string) bool { return p.Made[name] }))
}

// leaks reports whether the mouse gets past a lock that stops the keyboard.
func (p *Package) leaks(w *write, y *way) bool {
	clickable := y.entry.kind == callback && !y.control.Key && !y.control.Role.Has(toolkit.Filter)
	return p.Mouse && clickable && (w.cell == focusCell || w.cell == screenCell && w.object.is(porous) && w.value.text == covered)
}

// gatedElsewhere looks for code off the way's own path that may keep the input from it.
func (p *Package) gatedElsewhere(y *way, current []*write) strength {
	flags := slices.DeleteFunc(slices.Clone(current), func(w *write) bool { return w.cell != variable || w.value.text == "" })
	if len(flags) == 0 {
		return open
	}
	reads := func(fn *sketch.Func) bool {
		return slices.ContainsFunc(flags, func(w *write) bool { return p.uses(fn)[w.place] })
	}
	for _, e := range p.entries {
		isParent := e.kind == update && y.entry.kind == update && p.uses(e.handler.fn)[dynamicCall(y.entry.handler.fn)]
		if (e.control.Role.Has(toolkit.Filter) || isParent) && e.hooks == nil && e.handler.fn != y.entry.handler.fn && reads(e.handler.fn) && p.heeds(e, flags) {
			return probable
		}
	}
	if y.entry.kind != callback && p.name != "main" { // a parent in another package may ask before it passes input on
		for _, fn := range p.Funcs {
			if fn.IsGetter() && reads(fn) {
				return probable
			}
		}
		if slices.ContainsFunc(flags, func(w *write) bool { return token.IsExported(lastName(w.place)) && busyWords.In(lastName(w.place)) }) {
			return probable
		}
	}
	if y.polled != "" && p.isUndrawn(y, flags) {
		return probable
	}
	return open
}

// maxFilterSteps covers the tests with which a filter begins.
const maxFilterSteps = 2000

// heeds reports whether a filter branches on one of the flags.
func (p *Package) heeds(filter *entry, flags []*write) bool {
	w := p.newWalk(filter, repeating)
	w.budget = maxFilterSteps
	w.start(heldState(flags), nil)
	return len(w.decided) > 0
}

// A paint is what drawing a frame does with one control.
type paint struct {
	control string
	shown   bool
	muted   bool
}

// isUndrawn reports whether the flags keep a polled control from being drawn in a state to take input.
func (p *Package) isUndrawn(y *way, flags []*write) bool {
	control, _, _ := strings.Cut(y.polled, ":")
	draw := func(st state) (painted paint) {
		painted.control = control
		for _, fn := range p.Funcs {
			if !p.Called(fn) && p.uses(fn)[control] {
				w := p.newWalk(&entry{kind: polling, handler: datum{fn: fn}}, painting)
				w.painted, w.budget = painted, maxWorkSteps
				w.start(st, nil)
				painted = w.painted
			}
		}
		return painted
	}
	idle, busy := slices.Clone(flags), draw(heldState(flags))
	for i, w := range idle {
		idle[i] = &write{place: w.place, value: truth(w.value.text == sketch.False)}
	}
	before := draw(heldState(idle))
	return before.shown && !busy.shown || y.contextless && busy.muted && !before.muted
}
