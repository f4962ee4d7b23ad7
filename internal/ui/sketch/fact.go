package sketch

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// A Fact describes an exported function, or a field that holds a callback.
type Fact struct {
	Func  *Func
	Hooks []Hook // the callbacks that the function sets, or the field itself
}

// AFact marks the type as a fact.
func (*Fact) AFact() {}

// A Hook is a callback with the handlers that run it.
type Hook struct {
	Slot     string
	Triggers []Trigger
}

// A Trigger is a handler with its control.
type Trigger struct {
	Control       Control
	Polls, Update bool // the handler draws frames, or takes messages
	Handler       Bound
	Args          []Bound
	Hooks         []Bound // callbacks that lead from the handler to the hook; Place is the slot of each
}

// A Control is a way in for the user.
type Control struct {
	Names []string // of its object
	Class string
	Label string
	Role  toolkit.Role
	Key   bool // it is activated by a key
	Made  bool
}

// A Bound is a value that is known without running anything: an object, or a closure with its variables.
type Bound struct {
	Place string
	Class string
	Func  *Func
	Parts []Bound
}

// The limits of a fact, in instructions. Bodies matter most where widgets or goroutines are.
const (
	plainBodyLimit  = 40
	helperBodyLimit = 150
	visualBodyLimit = 500
	factLimit       = 1500
)

// Export publishes the facts of the package. triggers returns the handlers that run a callback.
func (p *Package) Export(triggers func(slot string) []Trigger) {
	if p.pass.Pkg.Name() == "main" {
		return
	}
	for _, fn := range p.Funcs {
		if !fn.Exported() {
			continue
		}
		fact := &Fact{Func: p.Detach(fn)}
		if fn.Update || fn.Traits.Has(Polls) && fn.Traits.Has(Launches|Calls) {
			fact.Func = fn.flat() // it is checked in this package, with the work that it starts
			fact.Func.Harm, fact.Func.Traits = Harmless, fn.Traits&^(Waits|Unclear)
		}
		// A back end's names are chosen with care, and its requests all look alike.
		if !p.widgets && fn.meaning.harm < Weak && !fn.Traits.Has(Launches) {
			excusing := *fact.Func
			excusing.Excuses = max(fn.Excuses, Weak)
			excusing.Harm, fact.Func = fn.Harm.Excused(Weak), &excusing
		}
		if p.widgets && fn.Traits.Has(Wires) && p.Body(fn) {
			for op := range fn.Ops {
				if op.Code == Store && fn.Values[op.Args[0]].Kind == Field {
					fact.Hooks = appendHook(fact.Hooks, fn.Values[op.Args[0]].Text, triggers)
				}
			}
		}
		p.pass.ExportObjectFact(fn.source.Object(), fact)
	}
	for _, name := range p.pass.Pkg.Scope().Names() {
		if object, ok := p.pass.Pkg.Scope().Lookup(name).(*types.TypeName); ok && !object.IsAlias() {
			p.exportMembers(object, triggers)
		}
	}
}

func appendHook(hooks []Hook, slot string, triggers func(string) []Trigger) []Hook {
	if found := triggers(slot); len(found) > 0 {
		return append(hooks, Hook{slot, found})
	}
	return hooks
}

func (p *Package) exportMembers(owner *types.TypeName, triggers func(string) []Trigger) {
	switch members := owner.Type().Underlying().(type) {
	case *types.Struct:
		for field := range members.Fields() {
			if field.Exported() && field.Pkg() == p.pass.Pkg && isFunc(field.Type()) {
				hooks := appendHook(nil, p.pass.Pkg.Name()+"."+owner.Name()+"."+field.Name(), triggers)
				if hooks != nil || p.marks[field] != 0 {
					p.pass.ExportObjectFact(field, &Fact{&Func{Role: p.marks[field]}, hooks})
				}
			}
		}
	case *types.Interface:
		for method := range members.ExplicitMethods() {
			if p.marks[method] != 0 {
				p.pass.ExportObjectFact(method, &Fact{Func: p.declared(method)})
			}
		}
	}
}

// flat returns what is known of f without its body.
func (f *Func) flat() *Func {
	flat := *f
	flat.Values, flat.Blocks, flat.Pos, flat.source, flat.Size = nil, nil, token.NoPos, nil, 0
	return &flat
}

// deservesBody picks the functions whose bodies are worth their cost in a fact. Away
// from widgets those are the helpers that launch, and the small ones that keep state.
func (p *Package) deservesBody(fn *Func) bool {
	switch {
	case p.widgets || fn.Traits.Has(Acts) && fn.size <= small:
		return fn.size <= visualBodyLimit && (fn.matters() || fn.Traits.Has(Wires))
	case fn.Literal:
		return fn.size <= helperBodyLimit
	case fn.Traits.Has(Launches|Calls|Wires) && slices.ContainsFunc(fn.source.Params, func(param *ssa.Parameter) bool { return isFunc(param.Type()) }):
		return fn.size <= helperBodyLimit
	}
	return fn.size <= plainBodyLimit && (fn.Traits.Has(Launches|Writes) || fn.answers())
}

// Detach returns a copy of fn that refers to no SSA, no position and no
// recursion, and whose size is bounded: larger functions lose their bodies.
func (p *Package) Detach(fn *Func) *Func {
	if fn == nil || fn.source == nil {
		return fn
	}
	if detached := p.exported[fn]; detached != nil {
		return detached
	}
	p.exported[fn] = fn.flat()
	if !p.deservesBody(fn) || !p.Body(fn) {
		return p.exported[fn]
	}
	detached := fn.flat()
	detached.Values, detached.Blocks = slices.Clone(fn.Values), slices.Clone(fn.Blocks)
	room := factLimit - fn.size
	within := func(callee *Func) *Func {
		if callee = p.Detach(callee); callee == nil {
			return nil
		}
		size := callee.Size
		if size > room {
			return callee.flat()
		}
		room -= size
		return callee
	}
	for i := range detached.Values {
		detached.Values[i].Func = within(detached.Values[i].Func)
	}
	for i := range detached.Blocks {
		detached.Blocks[i].Ops, detached.Blocks[i].Pos = slices.Clone(detached.Blocks[i].Ops), token.NoPos
	}
	for op := range detached.Ops {
		op.Func, op.Via, op.Pos = within(op.Func), within(op.Via), token.NoPos
	}
	detached.Size = factLimit - room
	p.exported[fn] = detached
	return detached
}
