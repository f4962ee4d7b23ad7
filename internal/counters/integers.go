package counters

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A width describes an integer type. It is zero for any other type.
type width struct {
	Bits   int
	Signed bool
}

func (w width) narrow() bool   { return w.Bits != 0 && w.Bits <= 32 }
func (w width) unsigned() bool { return w.Bits != 0 && !w.Signed }

// lap is the number of values in the type.
func (w width) lap() float64 { return math.Ldexp(1, w.Bits) }

// steps is the distance from zero to the wrap.
func (w width) steps() float64 {
	if w.Signed {
		return w.lap() / 2
	}
	return w.lap()
}

func (p *Package) width(v ssa.Value) width { return p.widthOf(v.Type()) }

// widthOf leaves out uintptr, which counts addresses. A type parameter has the
// width of its narrowest type.
func (p *Package) widthOf(t types.Type) width {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		signed := t.Info()&types.IsUnsigned == 0
		switch t.Kind() {
		case types.Int8, types.Uint8:
			return width{8, signed}
		case types.Int16, types.Uint16:
			return width{16, signed}
		case types.Int32, types.Uint32:
			return width{32, signed}
		case types.Int64, types.Uint64:
			return width{64, signed}
		case types.Int, types.Uint:
			return width{p.wordBits, signed}
		}
	case *types.Interface:
		var narrowest width
		for embedded := range t.EmbeddedTypes() {
			narrowest = narrower(narrowest, p.widthOf(embedded))
		}
		return narrowest
	case *types.Union:
		var narrowest width
		for term := range t.Terms() {
			narrowest = narrower(narrowest, p.widthOf(term.Type()))
		}
		return narrowest
	}
	return width{}
}

func narrower(a, b width) width {
	switch {
	case a.Bits == 0:
		return b
	case b.Bits == 0:
		return a
	}
	return width{min(a.Bits, b.Bits), a.Signed || b.Signed}
}

// held returns the width of the integers that a value of type t is, points to,
// contains or returns. Runs of bytes are data, and hold none.
func (p *Package) held(t types.Type) width {
	const deepest = 4 // a type may contain itself
	run := false
	for range deepest {
		switch u := t.Underlying().(type) {
		case *types.Pointer:
			t = u.Elem()
		case *types.Slice:
			t, run = u.Elem(), true
		case *types.Array:
			t, run = u.Elem(), true
		case *types.Map:
			t = u.Elem()
		case *types.Chan:
			t = u.Elem()
		case *types.Signature:
			if u.Results().Len() != 1 {
				return width{}
			}
			t = u.Results().At(0).Type()
		case *types.Struct:
			return atomicWidth(t)
		default:
			if w := p.widthOf(t); !run || w.Bits != 8 {
				return w
			}
			return width{}
		}
	}
	return width{}
}

func isAtomicPackage(pkg *types.Package) bool {
	return pkg != nil && (pkg.Path() == "sync/atomic" || pkg.Path() == "go.uber.org/atomic" || pkg.Path() == "internal/runtime/atomic")
}

var atomicWidths = map[string]width{"Int32": {32, true}, "Uint32": {32, false}, "Int64": {64, true}, "Uint64": {64, false}}

func atomicWidth(t types.Type) width {
	if named, ok := types.Unalias(t).(*types.Named); ok && isAtomicPackage(named.Obj().Pkg()) {
		return atomicWidths[named.Obj().Name()]
	}
	return width{}
}

// number returns the value of a numeric constant.
func number(v ssa.Value) (float64, bool) {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.Int && c.Value.Kind() != constant.Float {
		return 0, false
	}
	f, _ := constant.Float64Val(c.Value)
	return f, true
}

func isConst(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

func isNumber(v ssa.Value, want float64) bool {
	got, ok := number(v)
	return ok && got == want
}

func isFloat(v ssa.Value) bool { return ssax.IsBasic(v.Type(), types.IsFloat) }

// converted returns the operand of a conversion between numbers, or nil.
func converted(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.Convert:
		if ssax.IsBasic(v.X.Type(), types.IsNumeric) || types.IsInterface(v.X.Type()) {
			return v.X
		}
	case *ssa.ChangeType:
		return v.X
	case *ssa.MultiConvert:
		return v.X
	}
	return nil
}

// bare returns v without its conversions.
func bare(v ssa.Value) ssa.Value {
	for converted(v) != nil {
		v = converted(v)
	}
	return v
}

// binary returns v if it is an operation with the operator.
func binary(v ssa.Value, op token.Token) *ssa.BinOp {
	if b, ok := v.(*ssa.BinOp); ok && b.Op == op {
		return b
	}
	return nil
}

// withConst splits an operation into its variable and its constant operand.
func withConst(b *ssa.BinOp) (ssa.Value, float64, bool) {
	if k, ok := number(b.Y); ok {
		return b.X, k, true
	}
	if k, ok := number(b.X); ok && (b.Op == token.ADD || b.Op == token.MUL || b.Op == token.AND) {
		return b.Y, k, true
	}
	return nil, 0, false
}

func isOrdering(op token.Token) bool {
	return op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

func isComparison(op token.Token) bool { return isOrdering(op) || op == token.EQL || op == token.NEQ }

var (
	mirrored = map[token.Token]token.Token{
		token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ, token.EQL: token.EQL, token.NEQ: token.NEQ,
	}
	negated = map[token.Token]token.Token{
		token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS, token.EQL: token.NEQ, token.NEQ: token.EQL,
	}
)

// facing rewrites a comparison as "v op other".
func facing(test *ssa.BinOp, v ssa.Value) (op token.Token, other ssa.Value) {
	if test.X == v {
		return test.Op, test.Y
	}
	return mirrored[test.Op], test.X
}

func users(v ssa.Value) []ssa.Instruction {
	if list := v.Referrers(); list != nil {
		return *list
	}
	return nil
}

// calleeName names what v calls: a built-in such as "len", or a function as
// [ssax.FuncName] does. It returns "" and nil if v is no call.
func calleeName(v ssa.Value) (string, []ssa.Value) {
	call, ok := v.(*ssa.Call)
	if !ok {
		return "", nil
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return builtin.Name(), call.Call.Args
	}
	if fn := ssax.Callee(&call.Call); fn != nil {
		return ssax.FuncName(fn), ssax.Operands(&call.Call)
	}
	return "", nil
}

func isBuiltin(v ssa.Value, name string) bool {
	if call, ok := v.(*ssa.Call); ok {
		builtin, ok := call.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == name
	}
	return false
}

// resultOf splits a call's result into the call and the result's index.
func resultOf(v ssa.Value) (*ssa.Call, int) {
	index := 0
	if extract, ok := v.(*ssa.Extract); ok {
		v, index = extract.Tuple, extract.Index
	}
	call, _ := v.(*ssa.Call)
	return call, index
}
