package counters

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// checkOrder judges a comparison such as "now > deadline".
func (c *checker) checkOrder(test *ssa.BinOp) {
	if !isOrdering(test.Op) || c.faulty[test] {
		if c.verbose && c.bothPoints(test.X, test.Y) != nil {
			c.accept(test, "tests for equality, which is right across a wrap")
		}
		return
	}
	if isConst(test.X) || isConst(test.Y) {
		if !c.report(test, c.judgeLimit(test)) && c.verbose && c.comparesNarrow(test) {
			c.accept(test, "compares with a constant, and so starts over if the value does")
		}
		return
	}
	f := c.judgeOrder(test, test.X, test.Y)
	switch {
	case f == nil:
		if !c.report(test, c.judgeTruncated(test, test.X, test.Y)) && c.verbose && c.comparesNarrow(test) {
			c.accept(test, plainArithmetic)
		}
	case c.minds(test):
		c.accept(test, "is part of a test for the wrap")
	default:
		c.report(test, f)
		for _, side := range []ssa.Value{test.X, test.Y} { // "last < now-5" is one fault
			if b := binary(bare(side), token.SUB); b != nil {
				c.faulty[b] = true
			}
		}
	}
}

const plainArithmetic = "is right for quantities, and nothing shows that both sides are readings of a counter that wraps"

// comparesNarrow reports whether the test is on a narrow value as it is, and not on a span.
func (c *checker) comparesNarrow(test *ssa.BinOp) bool {
	return !isDistance(test.X) && !isDistance(test.Y) && c.width(bare(test.X)).narrow() && !c.comparesDistance(test.X)
}

// comparesDistance reports whether v is the result of a modular helper.
func (c *checker) comparesDistance(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && len(c.pairsOf(&call.Call)) > 0
}

func (c *checker) judgeOrder(at ssa.Instruction, x, y ssa.Value) *fault {
	pt := c.bothPoints(x, y)
	if pt == nil || isDistance(x) && isDistance(y) {
		return nil
	}
	if pt.evidence.Clock.Epoch == objectEpoch && !c.isDeadline(at, x, y) {
		return nil
	}
	kind := Serial
	if pt.tick != 0 || pt.evidence.Rank == byCounting {
		kind = Ticks
	}
	// An interval, as in "now >= last+5", shows that the counter stands for time.
	if pt.idle && !c.originOf(x).offset && !c.originOf(y).offset || pt.evidence.Rank == byCounting && pt.width.Signed && (c.hasSign(at, x) || c.hasSign(at, y)) {
		kind = Suspect
	}
	advice, certain := fmt.Sprintf("the sign of %s(a-b)", pt.signedType()), false
	if test, ok := at.(*ssa.BinOp); ok {
		advice, certain = c.modularForm(test, pt)
	}
	f := faultf(kind, "gives the wrong order once the value wraps, %s (%s); use %s", pt.when(), pt.evidence.Why, advice)
	// A stamp that is still zero is as likely ahead of a wall clock as behind it.
	if certain && kind != Suspect && pt.evidence.Clock.Epoch != unixEpoch && !c.hasPlaceholder(x) && !c.hasPlaceholder(y) {
		f.fix = advice
	}
	return f.see(pt.evidence.pos, pt.evidence.Why)
}

// hasSign reports whether at's function tests the sign of v, which a reading that wraps does not have.
func (c *checker) hasSign(at ssa.Instruction, v ssa.Value) bool {
	return c.testsOf(at.Parent(), c.sumOf(v, nil)).ordering > 0
}

// hasPlaceholder reports whether v can be a constant that stands for "none yet", as in
// a search for the highest. A plain comparison puts that first, and a modular one need not.
func (c *checker) hasPlaceholder(v ssa.Value) bool {
	if pl := c.placeOf(bare(v)); pl != nil {
		return pl.has(advances) == nil && c.originOfPlace(pl).from&(zero|highest) != 0 && c.originOfPlace(pl).counter == nil
	}
	phi, ok := bare(v).(*ssa.Phi)
	return ok && slices.ContainsFunc(phi.Edges, isConst) && !isInduction(phi)
}

func isDistance(v ssa.Value) bool {
	b := binary(bare(v), token.SUB)
	return b != nil && !isConst(b.Y)
}

// isDeadline tells two readings of an object's own clock from the ages of two
// objects, such as the time that a request took and the longest so far.
func (c *checker) isDeadline(at ssa.Instruction, x, y ssa.Value) bool {
	if n := c.nodeOf(bare(x)); n != nil && n.root().measured || binary(bare(x), token.ADD) != nil || binary(bare(y), token.ADD) != nil {
		return true
	}
	ox, oy := c.originOf(x), c.originOf(y)
	if ox.offset || oy.offset {
		return true
	}
	_, isTest := at.(*ssa.BinOp)
	return isTest && ox.kept != oy.kept && c.savedInto(at.Parent(), x, y) == nil && c.savedInto(at.Parent(), y, x) == nil
}

// modularForm returns the comparison as it is right across a wrap, and whether
// that is sure to compile and to keep the meaning.
func (c *checker) modularForm(test *ssa.BinOp, pt *point) (form string, certain bool) {
	s := c.syntaxOf(test)
	if s.node == nil {
		return fmt.Sprintf("%s(a-b) %s 0", pt.signedType(), test.Op), false
	}
	x, y := c.withoutConversions(s.x), c.withoutConversions(s.y)
	certain = c.subtractable(x, y, pt.width)
	// now >= last+5 is now-last >= 5, which holds for a whole lap, if last is never ahead.
	if added, ok := y.(*ast.BinaryExpr); ok && added.Op == token.ADD && !pt.width.Signed {
		if b := binary(bare(test.Y), token.ADD); b != nil && c.isEarlier(test.X, b.X) {
			last := c.withoutConversions(added.X)
			certain = c.subtractable(x, last, pt.width) && (certain || c.info.Types[added.Y].Value != nil && c.width(test.Y).Bits == pt.width.Bits)
			return fmt.Sprintf("%s-%s %s %s", text(x), operand(last), test.Op, text(added.Y)), certain
		}
	}
	if pt.width.Signed {
		return fmt.Sprintf("%s-%s %s 0", text(x), operand(y), test.Op), certain
	}
	return fmt.Sprintf("%s(%s-%s) %s 0", pt.signedType(), text(x), operand(y), test.Op), certain
}

// subtractable reports whether x-y compiles, and has the width.
func (c *checker) subtractable(x, y ast.Expr, w width) bool {
	t := c.info.TypeOf(x)
	_, generic := t.(*types.TypeParam)
	return !generic && types.Identical(t, c.info.TypeOf(y)) && c.widthOf(t) == w && !isWord(t)
}

// isEarlier reports whether last is a plain copy of the counter or clock that now reads.
func (c *checker) isEarlier(now, last ssa.Value) bool {
	a, b := c.originOf(now), c.originOf(last)
	return !a.kept && !a.offset && b.kept && !b.offset && (a.only(timed) && b.only(timed) || a.counter != nil && a.counter == b.counter && !b.mixed)
}

// minds reports whether a plain comparison is there because of the wrap: to
// detect an overflow or a lap, or as one case of a modular comparison.
func (p *Package) minds(test *ssa.BinOp) bool {
	x, y := p.sumOf(test.X, nil), p.sumOf(test.Y, nil)
	if slices.ContainsFunc(x.atoms, func(a atom) bool { return y.times(a.term) != 0 }) {
		return true // a+b < a
	}
	narrow := p.narrowOf(test.X)
	if narrow == nil {
		narrow = test.X
	}
	lap, d := p.held(narrow.Type()).lap(), x.plus(-1, y)
	near := func(block *ssa.BasicBlock) bool {
		return block.Dominates(test.Block()) || test.Block().Dominates(block)
	}
	for b := range p.operationsNear(test) {
		v, k, ok := withConst(b)
		if k0, leading := number(b.X); leading {
			v, k, ok = b.Y, k0, true
		}
		switch {
		case b.Op == token.SUB && near(b.Block()) && p.isModular(b) && p.sumOf(b, nil).parallel(d):
			return true
		case !ok || math.Abs(k) < lap/8:
		case isOrdering(b.Op), b.Op == token.AND && math.Mod(k, 2) == 0:
			if s := p.sumOf(v, nil); s.parallel(d) || s.parallel(x) || s.parallel(y) {
				return true
			}
		case (b.Op == token.ADD || b.Op == token.SUB) && (k == lap || k == lap-1) && test.Block().Dominates(b.Block()):
			return true
		}
	}
	return p.followsHelper(test, d) || p.consultsHelper(test, d, lap) || p.countsLaps(test) || p.isIntervalCase(test)
}

// followsHelper reports whether a modular helper has already ordered the pair, so that the test can only tell the lap.
func (p *Package) followsHelper(test *ssa.BinOp, d sum) bool {
	return slices.ContainsFunc(conditionsAt(test.Block()), func(c condition) bool {
		v := c.value
		if b, ok := v.(*ssa.BinOp); ok {
			v = b.X
		}
		call, ok := v.(*ssa.Call)
		return ok && slices.ContainsFunc(p.pairsOf(&call.Call), func(pr pair) bool {
			return pr.Use == modular && p.difference(call.Call.Args[pr.X], call.Call.Args[pr.Y], nil).parallel(d)
		})
	})
}

// consultsHelper reports whether the test leads straight to a helper that looks at the top of the pair's range.
func (p *Package) consultsHelper(test *ssa.BinOp, d sum, lap float64) bool {
	return slices.ContainsFunc(test.Block().Succs, func(next *ssa.BasicBlock) bool {
		choice, ok := terminator(next).(*ssa.If)
		if !ok {
			return false
		}
		call, _ := choice.Cond.(*ssa.Call)
		if call == nil || p.callee(&call.Call) == nil || len(call.Call.Args) < 2 {
			return false
		}
		args := call.Call.Args[len(call.Call.Args)-2:]
		if !p.difference(args[0], args[1], nil).parallel(d) {
			return false
		}
		for b := range p.operationsNear(p.callee(&call.Call).Blocks[0].Instrs[0]) {
			if k, _ := number(b.Y); k >= lap/32 {
				return true
			}
		}
		return false
	})
}

// countsLaps matches "if seq < last { laps++ }; last = seq".
func (p *Package) countsLaps(test *ssa.BinOp) bool {
	small, large := test.X, test.Y
	if test.Op == token.GTR || test.Op == token.GEQ {
		small, large = large, small
	}
	choice, ok := terminator(test.Block()).(*ssa.If)
	saved := p.savedInto(test.Parent(), small, large)
	if !ok || choice.Cond != test || saved == nil || test.Block().Succs[0].Dominates(saved.Block()) {
		return false
	}
	return slices.ContainsFunc(test.Block().Succs[0].Instrs, func(instr ssa.Instruction) bool {
		verb := ""
		if call, ok := instr.(*ssa.Call); ok {
			verb, _ = atomicOp(&call.Call)
		}
		return verb == "Add" || binary(valueOf(instr), token.ADD) != nil
	})
}

// isIntervalCase matches each comparison of
//
//	if lo < hi { return lo <= x && x < hi }
//	return lo <= x || x < hi
//
// where the first tells whether the interval runs across the wrap.
func (p *Package) isIntervalCase(test *ssa.BinOp) bool {
	splits := []ssa.Value{test}
	for _, c := range conditionsAt(test.Block()) {
		splits = append(splits, c.value)
	}
	return slices.ContainsFunc(splits[:min(len(splits), 4)], func(v ssa.Value) bool {
		split, ok := v.(*ssa.BinOp)
		if !ok || !isOrdering(split.Op) || isConst(split.X) || isConst(split.Y) || len(split.Block().Succs) != 2 {
			return false
		}
		ends := []term{p.termOf(split.X, nil), p.termOf(split.Y, nil)}
		// within[x] has a bit for each end that x is compared with in each branch.
		within := map[term]int{}
		for other := range p.operationsNear(test) {
			branch := slices.IndexFunc(split.Block().Succs, func(b *ssa.BasicBlock) bool { return b.Dominates(other.Block()) })
			if branch < 0 || !isOrdering(other.Op) {
				continue
			}
			x, y := p.termOf(other.X, nil), p.termOf(other.Y, nil)
			if slices.Contains(ends, x) {
				x, y = y, x
			}
			if end := slices.Index(ends, y); end >= 0 {
				within[x] |= 1 << (2*branch + end)
			}
		}
		for x, seen := range within {
			if seen == 0b1111 && (test == split || x == p.termOf(test.X, nil) || x == p.termOf(test.Y, nil)) {
				return true
			}
		}
		return false
	})
}
