package outline

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// ref returns the place of v.
func (b *funcBuilder) ref(v ssa.Value) Ref {
	path := b.paths.Of(v)
	if global, ok := path.Root.(*ssa.Global); ok {
		return b.reached(Globals, globalStep(global)+path.Steps)
	}
	root, ok := b.roots[path.Root]
	if !ok {
		root = b.newRoot(path.Root)
		b.roots[path.Root] = root
	}
	return b.reached(root, path.Steps)
}

func globalStep(global *ssa.Global) string { return "/" + global.Pkg.Pkg.Name() + "." + global.Name() }

func (b *funcBuilder) refs(values []ssa.Value) []Ref {
	refs := make([]Ref, len(values))
	for i, v := range values {
		refs[i] = b.ref(v)
	}
	return refs
}

func (b *funcBuilder) reached(root Ref, steps string) Ref {
	if steps == "" || root < Globals {
		return root
	}
	place := b.fn.Places[root]
	place.Steps, place.Reused = steps, false
	return b.intern(derivation{x: root, text: steps}, place)
}

// A derivation identifies a place by how it is computed, since SSA computes the
// same thing anew each time that the source does.
type derivation struct {
	op   token.Token
	x, y Ref
	text string
}

func (b *funcBuilder) intern(key derivation, place Place) Ref {
	ref, ok := b.derived[key]
	if !ok {
		ref = b.add(place)
		b.derived[key] = ref
	}
	return ref
}

func (b *funcBuilder) add(place Place) Ref {
	ref := Ref(len(b.fn.Places))
	if place.Steps == "" {
		place.Root = ref
	}
	b.fn.Places = append(b.fn.Places, place)
	return ref
}

func (b *funcBuilder) newRoot(v ssa.Value) Ref {
	switch v := v.(type) {
	case *ssa.Const:
		return constRef(v)
	case *ssa.Parameter:
		return b.add(Place{Origin: Param})
	case *ssa.Phi:
		return b.add(Place{Origin: Merge})
	case *ssa.MakeMap, *ssa.MakeChan, *ssa.MakeSlice:
		return b.add(Place{Origin: Fresh, Index: b.bodies[v.Parent()]})
	case *ssa.Alloc:
		return b.add(Place{Origin: b.originOf(v), Index: b.bodies[v.Parent()]})
	case *ssa.MakeClosure:
		if body, ok := b.bodies[v.Fn.(*ssa.Function)]; ok {
			return b.add(Place{Origin: Closure, Index: body})
		}
	case *ssa.Function:
		if body, ok := b.bodies[v]; ok && body > 0 {
			return b.add(Place{Origin: Closure, Index: body})
		}
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			return b.ref(call) + Ref(v.Index)
		}
	case *ssa.Call:
		return b.results(v)
	}
	return b.add(Place{})
}

func constRef(c *ssa.Const) Ref {
	switch {
	case c.Value == nil:
		return Zero
	case c.Value.Kind() != constant.Bool:
		return Nothing
	case constant.BoolVal(c.Value):
		return True
	}
	return Zero
}

func (b *funcBuilder) originOf(variable *ssa.Alloc) Origin {
	switch ssax.Deref(variable.Type()).Underlying().(type) {
	case *types.Struct, *types.Array:
		return Fresh
	}
	if b.paths.Shared(variable) {
		return Volatile
	}
	return Variable
}

// results makes a run of places for the call's results, and returns the first.
func (b *funcBuilder) results(call *ssa.Call) Ref {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		if builtin.Name() == "len" {
			return b.intern(derivation{op: token.FUNC, x: b.ref(call.Call.Args[0])}, Place{})
		}
		return b.add(Place{})
	}
	place := Place{Origin: Result, Index: b.callee(&call.Call)}
	first := b.add(place)
	for range call.Call.Signature().Results().Len() - 1 {
		b.add(place)
	}
	return first
}
