package outline

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// cond puts a condition in a form in which "a != b" and "!(a == b)" share a key.
func (b *funcBuilder) cond(v ssa.Value) Cond {
	root := v
	if path := b.paths.Of(v); path.Steps == "" {
		root = path.Root
	}
	switch v := root.(type) {
	case *ssa.UnOp:
		if v.Op == token.NOT {
			return b.cond(v.X).negate(true)
		}
	case *ssa.BinOp:
		return b.comparison(v)
	case *ssa.Extract:
		if assertion, ok := v.Tuple.(*ssa.TypeAssert); ok {
			return Cond{Key: b.ref(v), Form: Matches, X: b.ref(assertion.X)}
		}
		if receive, ok := v.Tuple.(*ssa.UnOp); ok && v.Index == 1 && Field(b.paths.Of(receive.X).Steps) == "time.Ticker.C" {
			return Cond{Key: True} // a range over a ticker never ends
		}
	case *ssa.Call:
		return b.predicate(v)
	}
	return Cond{Key: b.ref(v)}
}

func (c Cond) negate(negate bool) Cond {
	c.Negated = c.Negated != negate
	return c
}

func (b *funcBuilder) comparison(v *ssa.BinOp) Cond {
	x, y := b.operand(v.X), b.operand(v.Y)
	if v.Op == token.EQL || v.Op == token.NEQ {
		if x > y {
			x, y = y, x
		}
		if x == Zero || x == True {
			return Cond{Key: y}.negate((x == Zero) == (v.Op == token.EQL))
		}
		key := b.intern(derivation{op: token.EQL, x: x, y: y}, Place{})
		return Cond{Key: key, Form: Equals, X: x, Y: y}.negate(v.Op == token.NEQ)
	}
	if v.Op == token.GTR || v.Op == token.LEQ {
		x, y = y, x
	}
	key := b.intern(derivation{op: token.LSS, x: x, y: y}, Place{})
	return Cond{Key: key, Form: Orders, X: x, Y: y}.negate(v.Op == token.GEQ || v.Op == token.LEQ)
}

// operand is ref, but tells constants apart and recognises repeated arithmetic.
func (b *funcBuilder) operand(v ssa.Value) Ref {
	switch v := v.(type) {
	case *ssa.Const:
		if constRef(v) == Nothing {
			return b.intern(derivation{op: token.CONST, text: v.Value.ExactString()}, Place{Origin: Constant})
		}
	case *ssa.BinOp:
		if _, masked := v.Y.(*ssa.Const); masked {
			return b.intern(derivation{op: v.Op, x: b.ref(v.X), y: b.operand(v.Y)}, Place{})
		}
	}
	return b.ref(v)
}

// predicate handles "errors.Is(err, io.EOF)", "failed(err)" and "s.isLeader()".
func (b *funcBuilder) predicate(call *ssa.Call) Cond {
	cond := Cond{Key: b.ref(call)}
	callee, operands := ssax.Callee(&call.Call), ssax.Operands(&call.Call)
	for _, operand := range operands {
		if inner := ssax.Unconverted(operand); inner != nil && classOf(inner.Type()) == Error {
			operand = inner
		}
		if classOf(operand.Type()) == Error {
			cond.Form, cond.X = Judges, b.ref(operand)
			if callee != nil && ssax.IsStandard(ssax.PackagePath(callee)) {
				cond.Form = Matches
			}
			return cond
		}
	}
	if callee != nil && len(operands) <= 1 {
		// Asked twice, a question is taken to get one answer. Y ties it to this call.
		key := derivation{op: token.IF, y: Ref(b.callee(&call.Call))}
		if len(operands) == 1 {
			key.x = b.ref(operands[0])
		}
		cond.Key, cond.Y = b.intern(key, Place{}), cond.Key
	}
	return cond
}

// cannotBeNil reports whether an error is known to be set where block returns it.
func (b *funcBuilder) cannotBeNil(err ssa.Value, block *ssa.BasicBlock) bool {
	switch err := err.(type) {
	case *ssa.MakeInterface:
		return true
	case *ssa.Call:
		if makesError(&err.Call) {
			return true
		}
		for _, arg := range err.Call.Args { // a wrapper
			if classOf(arg.Type()) == Error && b.cannotBeNil(arg, block) {
				return true
			}
		}
	}
	ref := b.ref(err)
	if b.fn.Places[ref].Origin == Global {
		return true
	}
	const farthest = 4 // a test of the error stands close to its return
	for range farthest {
		if len(block.Preds) != 1 {
			if block = block.Idom(); block == nil {
				break
			}
			continue
		}
		from := block.Preds[0]
		if branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If); ok {
			if cond := b.cond(branch.Cond); cond.Key == ref {
				return cond.Negated == (from.Succs[1] == block)
			}
		}
		block = from
	}
	return false
}

func makesError(call *ssa.CallCommon) bool {
	callee := ssax.Callee(call)
	return callee != nil && slices.Contains([]string{"New", "Newf", "Errorf"}, callee.Name())
}
