package ui

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

type entryKind uint8

const (
	callback entryKind = iota // a control runs it
	update                    // it takes all messages
	polling                   // it draws a frame, and asks its controls
)

// An entry is a function that runs on input from the user.
type entry struct {
	kind    entryKind
	control sketch.Control
	handler datum
	args    []datum
	hooks   []hook // the callbacks that it is known to run
	pos     token.Pos
	home    *sketch.Func // the function that installs it

	halvings int // of the depth to which its calls are walked, because it has too many paths
}

// A hook is a function in a field or a variable.
type hook struct {
	slot     string
	callback datum
	pos      token.Pos
	home     *sketch.Func
}

// A survey finds the handlers and callbacks that functions install, without following their control flow.
type survey struct {
	*walk
	helpers     map[*sketch.Func]bool // they were surveyed with a caller's arguments
	accelerated []string
}

func (p *Package) findEntries() {
	s := survey{walk: p.newWalk(new(entry), handling), helpers: map[*sketch.Func]bool{}}
	for _, fn := range p.Funcs {
		s.budget = maxSteps
		if fn.Traits.Has(sketch.Wires) {
			s.visit(&frame{fn: fn, ghost: true}, fn, nil)
		}
		switch root := (&entry{handler: datum{fn: fn}, pos: fn.Pos, home: fn}); {
		case p.IsHandler(fn) && valueControls.In(fn.Name):
		case p.IsHandler(fn):
			owner, _, _ := strings.Cut(fn.Name, ".")
			self := datum{place: p.name + "." + owner}
			root.args, root.control = []datum{self}, sketch.Control{Names: []string{self.place}, Key: strings.Contains(fn.Name, ".Typed")}
			p.entries = append(p.entries, root)
		case p.Called(fn):
		case fn.Update:
			root.kind = update
			p.entries = append(p.entries, root)
		case fn.Traits.Has(sketch.Polls):
			root.kind = polling
			p.entries = append(p.entries, root)
		}
	}
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { return e.kind == callback && s.helpers[e.home] })
	for _, e := range p.entries {
		if e.control.Role.Has(toolkit.Menu) && slices.Contains(s.accelerated, e.control.Names[0]) {
			e.control.Role, e.control.Key = toolkit.Handler|toolkit.Shortcut, true
		}
	}
	p.followHooks()
}

// visit surveys one function. names are those that its callers give to the control that it returns.
func (s *survey) visit(fr *frame, home *sketch.Func, names []datum) {
	if !s.Body(fr.fn) || fr.depth > maxDepth/2 {
		return
	}
	var st state
	for op := range fr.fn.Ops {
		switch {
		case op.Code == sketch.Store:
			c := call{op: op, frame: fr}
			if value := s.eval(fr, &st, op.Args[1]); value.fn != nil {
				s.addHook(hook{s.eval(fr, &st, op.Args[0]).place, value, fr.outermost(c.pos()), home})
			}
		case op.Code != sketch.Call:
		case op.Mode == sketch.Go && op.Func.Traits.Has(sketch.Polls):
			s.entries = append(s.entries, &entry{kind: polling, handler: s.prepare(fr, &st, op).callee, pos: op.Pos, home: home})
		case op.Func.Role.Has(toolkit.Accelerator):
			s.accelerated = append(s.accelerated, s.eval(fr, &st, op.Args[0]).place)
		case op.Func.Role.Has(toolkit.Handler):
			s.register(s.prepare(fr, &st, op), home, names)
		case op.Func.Traits.Has(sketch.Wires):
			c := s.prepare(fr, &st, op)
			if !slices.ContainsFunc(c.args, holdsFunction) || fr.runs(c.callee.fn) {
				continue
			}
			s.helpers[c.callee.fn] = true
			inner := &frame{fn: c.callee.fn, args: c.args, env: c.callee.parts, caller: fr, site: c.pos(), depth: fr.depth + 1, ghost: true}
			outer := []datum{s.eval(fr, &st, op.Result)}
			if s.returns(fr, outer[0]) {
				outer = append(outer, names...)
			}
			s.visit(inner, home, outer)
		}
	}
	for ref, v := range fr.fn.Values {
		if v.Kind == sketch.Closure && v.Func.Traits.Has(sketch.Wires) && v.Func.Literal {
			closure := s.eval(fr, &st, sketch.Ref(ref))
			s.visit(&frame{fn: v.Func, env: closure.parts, caller: fr.caller, site: fr.site, depth: fr.depth + 1, ghost: true}, home, nil)
		}
	}
}

func holdsFunction(d datum) bool {
	return d.fn != nil || d.is(literal) && slices.ContainsFunc(d.parts, holdsFunction)
}

// outermost returns the call that began a chain of helpers, or else pos.
func (fr *frame) outermost(pos token.Pos) token.Pos {
	for ; fr.caller != nil; fr = fr.caller {
		pos = fr.site
	}
	return pos
}

func (s *survey) returns(fr *frame, object datum) bool {
	return slices.ContainsFunc(fr.fn.Blocks, func(block sketch.Block) bool {
		return len(block.Results) > 0 && s.eval(fr, new(state), block.Results[0]).place == object.place
	})
}

func (s *survey) addHook(h hook) {
	known := slices.ContainsFunc(s.hooks[h.slot], func(other hook) bool { return other.callback.same(h.callback) })
	if h.slot != "" && !known {
		s.hooks[h.slot] = append(s.hooks[h.slot], h)
	}
}

func (s *survey) register(c call, home *sketch.Func, names []datum) {
	fn := c.callee.fn
	e := &entry{pos: c.frame.outermost(c.pos()), home: home}
	for _, arg := range c.args {
		if arg.fn != nil {
			e.handler = arg
		} else if arg.is(stored) && arg.class == "" && e.handler.fn == nil {
			e.handler = arg // perhaps a variable that is set later
		}
	}
	object := c.arg(0)
	if result := s.eval(c.frame, new(state), c.op.Result); result.is(made) || object.place == "" {
		object = result
	}
	e.control = sketch.Control{Names: []string{object.place}, Class: object.class, Label: object.label, Role: fn.Role, Made: object.is(made)}
	e.control.Key = fn.Role.Has(toolkit.Shortcut|toolkit.Filter) && !strings.Contains(fn.Name, "Mouse") || keyHandlers.In(lastName(fn.Name))
	if s.returns(c.frame, object) {
		for _, name := range names {
			e.control.Names = append(e.control.Names, name.place)
		}
	}
	if i := slices.IndexFunc(c.args, func(d datum) bool { return strings.HasPrefix(d.text, `"`) || d.label != "" && !d.is(made) }); i >= 0 && !strings.HasPrefix(fn.Name, "Value.") {
		if e.control.Label = c.args[i].label; e.control.Label == "" {
			e.control.Label, _ = strconv.Unquote(c.args[i].text)
		}
	}
	if slot := object.place + ":" + fn.Name; c.op.Via != nil && e.handler.fn != nil && s.uses(c.op.Via)[":"+fn.Name] {
		e.hooks = []hook{{slot: slot, callback: e.handler}}
		e.handler, e.args = datum{fn: c.op.Via}, []datum{object}
	}
	for _, other := range s.entries { // a key handler is often put back after a dialog has had the keys
		if other.control.Role == fn.Role && fn.Role.Has(toolkit.Filter) && other.handler.fn != nil && other.handler.same(e.handler) && !s.helpers[other.home] {
			other.control.Names = append(other.control.Names, e.control.Names...)
			return
		}
	}
	s.entries = append(s.entries, e)
}

// A tap on one of these changes a value, and so does the next.
var valueControls = sketch.NewVocabulary(`slider seekbar`)

var keyHandlers = sketch.NewVocabulary(`submitted done`)

// uses returns the fields and variables that a function may use, itself or through those that it runs.
func (p *Package) uses(fn *sketch.Func) map[string]bool {
	if places, ok := p.used[fn]; ok {
		return places
	}
	places, seen := map[string]bool{}, map[*sketch.Func]bool{}
	var visit func(*sketch.Func, int)
	visit = func(fn *sketch.Func, depth int) {
		if fn == nil || seen[fn] || depth > maxDepth/2 || !p.Body(fn) {
			return
		}
		seen[fn] = true
		for _, v := range fn.Values {
			if v.Kind == sketch.Field || v.Kind == sketch.Member {
				places[v.Text] = true
			}
			visit(v.Func, depth+1)
		}
		for op := range fn.Ops {
			if op.Func != nil && op.Func.Unknown {
				places[dynamicCall(op.Func)] = true
			}
			visit(op.Func, depth+1)
		}
	}
	visit(fn, 0)
	p.used[fn] = places
	return places
}

// dynamicCall is what uses lists for a call through an interface that may reach fn.
func dynamicCall(fn *sketch.Func) string { return lastName(fn.Name) + "()" }

// slots returns the fields and variables whose functions a handler may call before it returns.
func (p *Package) slots(handler datum) (slots []string) {
	seen := map[*sketch.Func]bool{}
	var visit func(*sketch.Func)
	visit = func(fn *sketch.Func) {
		if fn == nil || !fn.Traits.Has(sketch.Calls) || seen[fn] {
			return
		}
		if seen[fn] = true; fn.Slot != "" && !slices.Contains(slots, fn.Slot) {
			slots = append(slots, fn.Slot)
		}
		if !p.Body(fn) {
			return
		}
		for op := range fn.Ops {
			if op.Code != sketch.Call || op.Mode == sketch.Go {
				continue
			}
			visit(op.Func)
			for _, arg := range op.Args {
				if op.Func.Role.Has(toolkit.Inline) || op.Func.Traits.Has(sketch.Calls) {
					visit(fn.Values[arg].Func)
				}
			}
		}
	}
	visit(handler.fn)
	for _, part := range handler.parts {
		if part.is(passed) {
			visit(part.fn)
		}
	}
	return slots
}

// The limits on handlers that pass an event on through callbacks.
const (
	maxChain    = 3
	maxTriggers = 8
)

// followHooks makes an entry of each chain from a handler through callbacks.
func (p *Package) followHooks() {
	resolver := p.newWalk(new(entry), handling)
	for _, e := range p.entries {
		e.handler = resolver.resolve(e.handler)
	}
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { return e.handler.fn == nil })
	for _, slot := range sortedKeys(p.hooks) {
		for _, trigger := range p.Triggers[slot] {
			for _, h := range p.hooks[slot] {
				p.entries = append(p.entries, importEntry(trigger).through(h))
			}
		}
	}
	for i := 0; i < len(p.entries); i++ {
		e := p.entries[i]
		last := e.handler
		if len(e.hooks) > 0 {
			last = e.hooks[len(e.hooks)-1].callback
		}
		for _, slot := range p.slots(last) {
			if len(e.hooks) >= maxChain || len(p.triggers[slot]) >= maxTriggers || slices.ContainsFunc(e.hooks, func(h hook) bool { return h.slot == slot }) {
				continue
			}
			p.triggers[slot] = append(p.triggers[slot], e)
			for _, h := range p.hooks[slot] {
				if len(p.hooks[slot]) == 1 && e.launches() {
					continue // the walk of e finds it
				}
				if h.callback.fn.Traits.Has(sketch.Launches | sketch.Calls) {
					p.entries = append(p.entries, e.through(h))
				}
			}
		}
	}
}

// through returns the entry in which e runs the hook.
func (e *entry) through(h hook) *entry {
	next := *e
	next.hooks, next.home = append(slices.Clip(e.hooks), h), h.home
	if !next.pos.IsValid() {
		next.pos = h.pos
	}
	return &next
}

// launches reports whether the entry may start work.
func (e *entry) launches() bool {
	var may func(datum) bool
	may = func(d datum) bool {
		return d.fn != nil && (d.fn.Traits.Has(sketch.Launches) || d.fn.Traits.Has(sketch.Calls) && slices.ContainsFunc(d.parts, may))
	}
	if len(e.hooks) > 0 {
		return may(e.hooks[len(e.hooks)-1].callback) || may(e.handler) && len(e.args) > 0
	}
	return may(e.handler)
}

// exportTriggers returns the handlers that run the callback in a slot, for a fact.
func (p *Package) exportTriggers(slot string) (triggers []sketch.Trigger) {
	for _, e := range p.triggers[slot] {
		t := sketch.Trigger{Control: e.control, Handler: p.bound(e.handler), Polls: e.kind == polling, Update: e.kind == update}
		for _, arg := range e.args {
			t.Args = append(t.Args, p.bound(arg))
		}
		for _, h := range e.hooks {
			h.callback.place = h.slot
			t.Hooks = append(t.Hooks, p.bound(h.callback))
		}
		triggers = append(triggers, t)
	}
	return triggers
}

func (p *Package) bound(d datum) sketch.Bound {
	b := sketch.Bound{Place: d.place, Class: d.class, Func: p.Detach(d.fn)}
	if d.fn != nil {
		for _, part := range d.parts {
			b.Parts = append(b.Parts, p.bound(part))
		}
	}
	return b
}

func unbound(b sketch.Bound) datum {
	d := datum{place: b.Place, class: b.Class, fn: b.Func}
	for _, part := range b.Parts {
		d.parts = append(d.parts, unbound(part))
	}
	return d
}

func importEntry(t sketch.Trigger) *entry {
	e := &entry{control: t.Control, handler: unbound(t.Handler)}
	if t.Polls {
		e.kind = polling
	} else if t.Update {
		e.kind = update
	}
	for _, arg := range t.Args {
		e.args = append(e.args, unbound(arg))
	}
	for _, h := range t.Hooks {
		e.hooks = append(e.hooks, hook{slot: h.Place, callback: unbound(h)})
	}
	return e
}
