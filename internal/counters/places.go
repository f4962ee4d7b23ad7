package counters

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A place is memory that holds integers: a field of all values of its struct,
// or a variable. A container is one place, which stands for all of its elements.
type place struct {
	node
	obj      *types.Var     // nil unless it is a field or a package-level variable
	owner    types.Type     // a field's struct
	param    *ssa.Parameter // the pointer that it is reached through, if it is a caller's
	local    string         // a local variable's name
	pos      token.Pos      // of its declaration, if it has a name
	writes   []write
	filled   source   // what a decoder puts there, given its address
	summary  *summary // what its own package says, if that is another
	declared declaration
	keys     *place // a map's keys
	endless  bool   // a local variable that an endless loop advances
	bounded  bool   // the code checks it against a limit, or indexes with it

	// What the writes add up to.
	first      [lowers + 1]*write
	reset      *write // the first that sets it back to zero once it is in use
	reassigned bool   // something other than an advance changes it once it is made
	bitwise    bool   // it also holds flags or a hash
}

// A write gives a place a value.
type write struct {
	at     ssa.Instruction
	kind   writeKind
	value  ssa.Value // the new value, or the step of an advance; nil is a step of one
	shared bool      // a helper makes it, through a pointer, to other places too
	fresh  bool      // it initializes a new object or a package-level variable
}

type writeKind int

const (
	copies   writeKind = iota
	advances           // x += n
	cycles             // x = (x + n) % limit
	lowers             // x -= n
)

func (pl *place) add(w write) {
	pl.writes = append(pl.writes, w)
	if pl.first[w.kind] == nil {
		pl.first[w.kind] = &w
	}
	k, constant := number(w.value)
	if pl.reset == nil && w.kind == copies && !w.fresh && constant && k == 0 {
		pl.reset = &w
	}
	pl.reassigned = pl.reassigned || w.kind != advances && (w.kind != copies || !w.fresh && !isEmptyContainer(w.value) && k < pl.width.steps()/2)
	b, computed := w.value.(*ssa.BinOp)
	pl.bitwise = pl.bitwise || computed && (b.Op == token.XOR || b.Op == token.OR && isConst(b.Y))
}

// has returns the first write of the kind, or nil.
func (pl *place) has(kind writeKind) *write { return pl.first[kind] }

func isEmptyContainer(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.MakeMap, *ssa.MakeSlice:
		return true
	}
	return false
}

// name is how people call the place, such as "Link.lastSent".
func (pl *place) name() string {
	switch {
	case pl.obj == nil && pl.summary != nil:
		return pl.summary.Counter[strings.LastIndex(pl.summary.Counter, "/")+1:]
	case pl.obj == nil:
		return pl.local
	}
	if named, ok := types.Unalias(pl.owner).(*types.Named); ok {
		return named.Obj().Name() + "." + pl.obj.Name()
	}
	return pl.obj.Name()
}

// key names the place in every package. It is "" for a local variable.
func (pl *place) key() string {
	switch {
	case pl.obj != nil:
		return ssax.PackagePath(pl.obj) + "." + pl.name()
	case pl.summary != nil:
		return pl.summary.Counter
	}
	return ""
}

// placeOf returns the place that v reads, points to or contains, or nil.
func (p *Package) placeOf(v ssa.Value) *place {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return p.field(v.X.Type(), v.Field)
	case *ssa.Field:
		return p.field(v.X.Type(), v.Field)
	case *ssa.Global:
		if obj, ok := v.Object().(*types.Var); ok {
			return p.variable(obj, nil)
		}
	case *ssa.UnOp:
		if v.Op == token.MUL || v.Op == token.ARROW {
			return p.placeOf(v.X)
		}
	case *ssa.IndexAddr:
		return p.elements(v.X)
	case *ssa.Index:
		return p.elements(v.X)
	case *ssa.Lookup:
		return p.elements(v.X)
	case *ssa.Slice:
		return p.elements(v.X)
	case *ssa.Extract:
		return p.extractedPlace(v)
	case *ssa.Call:
		if verb, _ := atomicOp(&v.Call); verb != "" || isBuiltin(v, "append") {
			return p.placeOf(v.Call.Args[0])
		}
	case *ssa.ChangeType:
		return p.placeOf(v.X)
	case *ssa.Convert:
		if _, ok := v.X.Type().Underlying().(*types.Pointer); ok {
			return p.placeOf(v.X)
		}
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		return p.local(v)
	case *ssa.FreeVar:
		if variable, ok := ssax.Captured(v).(*ssa.Alloc); ok {
			return p.local(variable)
		}
	case *ssa.Parameter:
		if p.width(v).Bits == 0 {
			return p.local(v)
		}
	}
	return nil
}

func (p *Package) elements(container ssa.Value) *place {
	if p.held(container.Type()).Bits == 0 && !p.hasNarrowKeys(container.Type()) {
		return nil
	}
	return p.placeOf(container)
}

func (p *Package) hasNarrowKeys(t types.Type) bool {
	m, ok := t.Underlying().(*types.Map)
	return ok && p.widthOf(m.Key()).narrow()
}

func (p *Package) keysOf(m ssa.Value) *place {
	if !p.hasNarrowKeys(m.Type()) {
		return nil
	}
	pl := p.placeOf(m)
	if pl == nil {
		return nil
	}
	if pl.keys == nil {
		pl.keys = p.newPlace(p.widthOf(m.Type().Underlying().(*types.Map).Key()))
		pl.keys.stored = pl.obj != nil
	}
	return pl.keys
}

func (p *Package) extractedPlace(v *ssa.Extract) *place {
	switch tuple := v.Tuple.(type) {
	case *ssa.Lookup, *ssa.UnOp:
		if v.Index == 0 {
			return p.placeOf(tuple)
		}
	case *ssa.Next:
		if over := tuple.Iter.(*ssa.Range).X; v.Index == 1 {
			return p.keysOf(over)
		} else if v.Index == 2 {
			return p.elements(over)
		}
	}
	return nil
}

func (p *Package) field(t types.Type, index int) *place {
	t = ssax.Deref(t)
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	// The instances of Box[T any] have nothing in common, unlike those of Serial[T ~uint16].
	obj := fields.Field(index)
	if origin := obj.Origin(); origin != obj && p.held(origin.Type()).Bits != 0 {
		obj = origin
	}
	return p.variable(obj, t)
}

func (p *Package) variable(obj *types.Var, owner types.Type) *place {
	pl := p.places[obj]
	if pl == nil {
		pl = p.newPlace(p.held(obj.Type()))
		pl.obj, pl.pos, pl.owner, pl.stored = obj, obj.Pos(), owner, true
		pl.declared = p.declared[obj.Origin()]
		if pl.declared.Class == "" {
			pl.declared = p.declaredType(obj.Type())
		}
		if obj.Pkg() != p.pkg {
			pl.summary = p.lookup(pl.key())
		}
		p.places[obj] = pl
		p.adopt(pl)
	}
	return pl
}

func (p *Package) local(v ssa.Value) *place {
	pl := p.places[v]
	if pl == nil {
		pl = p.newPlace(p.held(v.Type()))
		if variable, ok := v.(*ssa.Alloc); ok && token.IsIdentifier(variable.Comment) {
			pl.local, pl.pos = variable.Comment, variable.Pos()
		}
		if _, pointer := v.Type().Underlying().(*types.Pointer); pointer {
			pl.param, _ = v.(*ssa.Parameter)
		}
		p.places[v] = pl
	}
	return pl
}

func (p *Package) newPlace(w width) *place {
	pl := &place{node: node{width: w}}
	p.allPlaces = append(p.allPlaces, pl)
	return pl
}

// atomicOp splits a call such as atomic.AddUint32(&x, n) or x.Add(n) into its
// verb and its last operand, which is nil if there is none but x.
func atomicOp(call *ssa.CallCommon) (verb string, operand ssa.Value) {
	fn, ok := call.Value.(*ssa.Function)
	if !ok || len(call.Args) == 0 || fn.Object() == nil || !isAtomicPackage(fn.Object().Pkg()) {
		return "", nil
	}
	if len(call.Args) > 1 {
		operand = call.Args[len(call.Args)-1]
	}
	return AtomicVerb(fn.Name()), operand
}

// AtomicVerb returns the name of an atomic function without its type, such as "Add".
func AtomicVerb(name string) string {
	for _, verb := range []string{"Load", "Store", "Add", "Sub", "Inc", "Dec", "Swap", "CompareAndSwap"} {
		if strings.HasPrefix(name, verb) {
			return verb
		}
	}
	return ""
}

// isFresh reports whether a store to the address initializes an object that its
// function has just made, or a package-level variable.
func isFresh(address ssa.Value, fn *ssa.Function) bool {
	for {
		switch v := address.(type) {
		case *ssa.FieldAddr:
			address = v.X
		case *ssa.IndexAddr:
			address = v.X
		case *ssa.Alloc:
			return true
		case *ssa.Global:
			return fn.Name() == "init" || fn.Name() == "main" || strings.HasPrefix(fn.Name(), "init#")
		default:
			return false
		}
	}
}
