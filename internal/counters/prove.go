package counters

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A condition is a boolean value with a known outcome.
type condition struct {
	value ssa.Value
	holds bool
}

// conditionsAt lists the outcomes of the branches that every path to the block takes.
func conditionsAt(block *ssa.BasicBlock) (known []condition) {
	const nearest, farthest = 64, 512
	for steps := 0; block != nil && len(known) < nearest && steps < farthest; block, steps = block.Idom(), steps+1 {
		if len(block.Preds) == 1 {
			known = append(known, branch(block.Preds[0], block)...)
		}
	}
	return known
}

// branch returns the condition, if any, under which control goes from one block to the next.
func branch(from, to *ssa.BasicBlock) []condition {
	if test, ok := terminator(from).(*ssa.If); ok && from.Succs[0] != from.Succs[1] {
		return []condition{{test.Cond, from.Succs[0] == to}}
	}
	return nil
}

func conditionsOn(from, to *ssa.BasicBlock) []condition {
	return append(branch(from, to), conditionsAt(from)...)
}

// A prover shows that sums are not negative. Its facts are such sums too.
type prover struct {
	*Package
	steps int
}

const (
	proofBudget = 400 // steps
	proofDepth  = 4
	callDepth   = 2
)

// atLeast reports whether x >= y whenever control reaches the instruction.
func (p *Package) atLeast(x, y ssa.Value, at ssa.Instruction) bool {
	return p.holds(at, func(f *frame) sum { return p.difference(x, y, f) })
}

// holds reports whether the goal is never negative at the instruction, by what
// its function checks, or else by what all of its callers do.
func (p *Package) holds(at ssa.Instruction, goal func(*frame) sum) bool {
	pr := &prover{Package: p}
	return pr.provesFrom([]ssa.Instruction{at}, goal)
}

// provesFrom proves the goal under a stack of calls, innermost first.
func (pr *prover) provesFrom(stack []ssa.Instruction, goal func(*frame) sum) bool {
	var f *frame
	var facts []sum
	for i, at := range slices.Backward(stack) {
		facts = pr.factsAt(facts, at.Block(), f)
		if i > 0 {
			f = &frame{stack[i-1].Parent(), at.(ssa.CallInstruction).Common().Args, f}
		}
	}
	if pr.proves(goal(f), facts, proofDepth) {
		return true
	}
	outer := stack[len(stack)-1].Parent()
	if len(stack) > callDepth || isExported(outer) || len(pr.callers[outer]) == 0 {
		return false
	}
	return !slices.ContainsFunc(pr.callers[outer], func(call ssa.CallInstruction) bool {
		return pr.steps > proofBudget || !pr.provesFrom(append(slices.Clip(stack), call), goal)
	})
}

// factsAt adds what is known in the block, and where its closure was made.
func (pr *prover) factsAt(facts []sum, block *ssa.BasicBlock, f *frame) []sum {
	facts = pr.factsFrom(facts, conditionsAt(block), f, callDepth)
	if made := maker(block.Parent()); made != nil {
		return pr.factsAt(facts, made.Block(), nil)
	}
	return facts
}

func (pr *prover) factsFrom(facts []sum, conditions []condition, f *frame, depth int) []sum {
	for _, c := range conditions {
		switch v := c.value.(type) {
		case *ssa.UnOp:
			if v.Op == token.NOT {
				facts = pr.factsFrom(facts, []condition{{v.X, !c.holds}}, f, depth)
			}
		case *ssa.BinOp:
			if null, ok := v.Y.(*ssa.Const); ok && null.IsNil() && (v.Op == token.EQL) == c.holds {
				facts = pr.factsOfCall(facts, v.X, true, f, depth)
			} else if isComparison(v.Op) && (pr.width(v.X).Bits != 0 || isFloat(v.X)) {
				facts = pr.factsOfTest(facts, v, c.holds, f)
			}
		case *ssa.Phi: // ok := a >= b && c
			possible := func(edge ssa.Value) bool { return mayBe(edge, c.holds) }
			if i := slices.IndexFunc(v.Edges, possible); i >= 0 && depth > 0 && !slices.ContainsFunc(v.Edges[i+1:], possible) {
				path := append(conditionsOn(v.Block().Preds[i], v.Block()), condition{v.Edges[i], c.holds})
				facts = pr.factsFrom(facts, path, f, depth-1)
			}
		default:
			facts = pr.factsOfCall(facts, v, c.holds, f, depth)
		}
	}
	return facts
}

// mayBe reports whether v can be the boolean outcome. For an error, true stands for nil.
func mayBe(v ssa.Value, outcome bool) bool {
	c, ok := v.(*ssa.Const)
	if !ssax.IsBasic(v.Type(), types.IsBoolean) {
		return ok && c.IsNil()
	}
	return !ok || constant.BoolVal(c.Value) == outcome
}

func (pr *prover) factsOfTest(facts []sum, test *ssa.BinOp, holds bool, f *frame) []sum {
	op := test.Op
	if !holds {
		op = negated[op]
	}
	d := pr.difference(test.X, test.Y, f)
	opposite := sum{}.plus(-1, d)
	switch op {
	case token.GEQ:
		return append(facts, d)
	case token.GTR:
		return append(facts, d.plus(-1, sum{k: 1}))
	case token.LEQ:
		return append(facts, opposite)
	case token.LSS:
		return append(facts, opposite.plus(-1, sum{k: 1}))
	case token.EQL:
		return append(facts, d, opposite)
	}
	for _, side := range []sum{d, opposite} { // x != 0 gives x >= 1
		if pr.lowest(side) == 0 {
			facts = append(facts, side.plus(-1, sum{k: 1}))
		}
	}
	return facts
}

// factsOfCall adds what a validator has checked, if it has one way to give the outcome.
func (pr *prover) factsOfCall(facts []sum, result ssa.Value, outcome bool, f *frame, depth int) []sum {
	call, i := resultOf(result)
	if call == nil || depth == 0 {
		return facts
	}
	fn := pr.callee(&call.Call)
	if fn == nil {
		return facts
	}
	var path []condition
	for _, ret := range pr.bodyOf(fn).returns {
		if mayBe(ret.Results[i], outcome) {
			if path != nil {
				return facts
			}
			path = append(conditionsAt(ret.Block()), condition{ret.Results[i], outcome})
		}
	}
	return pr.factsFrom(facts, path, &frame{fn, call.Call.Args, f}, depth-1)
}

// proves cancels one atom of the goal at a time against a fact.
func (pr *prover) proves(goal sum, facts []sum, depth int) bool {
	if pr.lowest(goal) >= 0 {
		return true
	}
	if pr.steps++; depth == 0 || pr.steps > proofBudget {
		return false
	}
	for _, a := range goal.atoms {
		for _, fact := range slices.Concat(facts, pr.axioms(a)) {
			if ratio := a.times / fact.times(a.term); ratio > 0 && !math.IsInf(ratio, 0) && pr.proves(goal.plus(-ratio, fact), facts, depth-1) {
				return true
			}
		}
		if pr.provesByCases(goal, a, facts, depth-1) {
			return true
		}
	}
	return false
}

// axioms returns the bounds that follow from how the atom is computed.
func (pr *prover) axioms(a atom) (facts []sum) {
	self := sum{atoms: []atom{{a.term, 1, a.value, a.frame}}}
	atMost := func(v ssa.Value, gap float64) {
		facts = append(facts, pr.sumOf(v, a.frame).plus(-1, self).plus(-1, sum{k: gap}))
	}
	atLeast := func(v ssa.Value) { facts = append(facts, self.plus(-1, pr.sumOf(v, a.frame))) }
	switch v := a.value.(type) {
	case *ssa.BinOp:
		switch v.Op {
		case token.REM:
			atMost(v.X, 0)
			atMost(v.Y, 1)
		case token.AND:
			atMost(v.X, 0)
			atMost(v.Y, 0)
		case token.QUO, token.SHR, token.AND_NOT:
			atMost(v.X, 0)
		case token.OR:
			atLeast(v.X)
			atLeast(v.Y)
		}
	case *ssa.Call:
		for _, arg := range v.Call.Args {
			if isBuiltin(v, "min") {
				atMost(arg, 0)
			} else if isBuiltin(v, "max") {
				atLeast(arg)
			}
		}
	case *ssa.Phi:
		if start, step, ok := induction(v); ok && step > 0 {
			atLeast(start)
		} else if ok {
			atMost(start, 0)
		}
	}
	return facts
}

// provesByCases proves the goal for each value that the atom can stand for.
func (pr *prover) provesByCases(goal sum, a atom, facts []sum, depth int) bool {
	rest := goal.plus(-1, sum{atoms: []atom{a}})
	with := func(v ssa.Value, f *frame, path []condition) bool {
		return pr.proves(rest.plus(a.times, pr.sumOf(v, f)), pr.factsFrom(slices.Clip(facts), path, f, 1), depth)
	}
	if phi, ok := a.value.(*ssa.Phi); ok {
		if isLoopHeader(phi.Block()) {
			return false // a term of the last iteration is not that of this one
		}
		for i, edge := range phi.Edges {
			if !with(edge, a.frame, conditionsOn(phi.Block().Preds[i], phi.Block())) {
				return false
			}
		}
		return true
	}
	call, i := resultOf(a.value)
	if call == nil {
		return false
	}
	if isBuiltin(call, "min") || isBuiltin(call, "max") {
		return !slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool { return !with(arg, a.frame, nil) })
	}
	fn := pr.callee(&call.Call)
	return fn != nil && !slices.ContainsFunc(pr.bodyOf(fn).returns, func(ret *ssa.Return) bool {
		return !with(ret.Results[i], &frame{fn, call.Call.Args, a.frame}, conditionsAt(ret.Block()))
	})
}

// lowest returns the least value that the atoms' types allow the sum.
func (pr *prover) lowest(s sum) float64 {
	least := s.k
	for _, a := range s.atoms {
		w := pr.width(a.value)
		low, high := 0.0, w.steps()-1
		if w.Bits == 0 {
			low, high = math.Inf(-1), math.Inf(1)
		} else if w.Signed && !isBuiltin(a.value, "len") && !isBuiltin(a.value, "cap") {
			low = -w.steps()
		}
		least += min(a.times*low, a.times*high)
	}
	return least
}

// induction matches a variable that starts at one value and moves by a constant step.
func induction(phi *ssa.Phi) (start ssa.Value, step float64, ok bool) {
	for _, edge := range phi.Edges {
		next, _ := edge.(*ssa.BinOp)
		switch {
		case edge == phi:
		case next != nil && withoutOffset(next) == phi:
			_, k, _ := withConst(next)
			if next.Op == token.SUB {
				k = -k
			}
			if step != 0 && step != k {
				return nil, 0, false
			}
			step = k
		case start != nil && start != edge:
			return nil, 0, false
		default:
			start = edge
		}
	}
	return start, step, start != nil && step != 0
}

func isLoopHeader(block *ssa.BasicBlock) bool {
	return slices.ContainsFunc(block.Preds, block.Dominates)
}
