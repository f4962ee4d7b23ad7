package counters

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A loop is "for i := start; i op bound; i += step".
type loop struct {
	start, bound ssa.Value
	step         float64
	op           token.Token
	test         *ssa.BinOp
}

func (p *Package) loopOf(phi *ssa.Phi) (l loop, ok bool) {
	choice, ok := terminator(phi.Block()).(*ssa.If)
	if !ok || phi.Block().Comment != "for.loop" {
		return l, false
	}
	if l.test, ok = choice.Cond.(*ssa.BinOp); !ok || !isComparison(l.test.Op) {
		return l, false
	}
	side := l.test.X
	if bare(side) != phi {
		side = l.test.Y
	}
	// int32(i) >= 0 can fail where i >= 0 cannot.
	if w := p.width(side); bare(side) != phi || w != p.width(phi) && w.Bits <= p.width(phi).Bits {
		return l, false
	}
	l.op, l.bound = facing(l.test, side)
	l.start, l.step, ok = induction(phi)
	return l, ok
}

// checkLoop judges a loop whose variable wraps before its test can fail.
func (c *checker) checkLoop(phi *ssa.Phi) {
	l, ok := c.loopOf(phi)
	if !ok || !isOrdering(l.op) || c.stopsAtEnd(phi, l) {
		return
	}
	var f *fault
	switch up := l.op == token.LEQ || l.op == token.LSS; {
	case up && l.step > 0:
		f = c.judgeAscent(phi, l)
	case !up && l.step < 0 && c.width(phi).unsigned():
		f = c.judgeDescent(phi, l)
	}
	if f != nil && l.step < 0 && endsOnError(phi.Block()) {
		f.kind = Suspect // looking up the huge number is likely to end it
	}
	if c.report(l.test, f) {
		for _, edge := range phi.Edges {
			if b, ok := edge.(*ssa.BinOp); ok {
				c.faulty[b] = true
			}
		}
	}
}

// checkCountdown judges "for …; s.i >= 0; …" on a variable in memory: a field, or one that a closure captures.
func (c *checker) checkCountdown(test *ssa.BinOp) {
	if _, load := test.X.(*ssa.UnOp); !load || test.Op != token.GEQ || !isNumber(test.Y, 0) || !c.width(test.X).unsigned() || test.Block().Comment != "for.loop" {
		return
	}
	if c.testsOf(test.Parent(), c.sumOf(test.X, nil)).all == 1 {
		x, _ := c.operandsOf(test)
		c.report(test, faultf(Loop, belowZero, x))
	}
}

const (
	descentAdvice = "count in a signed type, or test before the step"
	belowZero     = "is always true, because the unsigned %s wraps to a huge number below zero; " + descentAdvice
)

// stopsAtEnd reports whether the body has a test of its own for the last value.
func (c *checker) stopsAtEnd(phi *ssa.Phi, l loop) bool {
	for test := range c.operationsNear(phi) {
		if test == l.test || !isComparison(test.Op) {
			continue
		}
		for _, side := range []ssa.Value{test.X, test.Y} {
			_, other := facing(test, side)
			k, constant := number(other)
			if withoutOffset(bare(side)) == phi && (constant && (k <= -l.step || k == 0 || k >= c.width(phi).steps()-1-l.step) ||
				c.termOf(other, nil) == c.termOf(l.bound, nil) || c.termOf(other, nil) == c.termOf(l.start, nil)) {
				return true
			}
		}
	}
	return false
}

func (c *checker) judgeAscent(phi *ssa.Phi, l loop) *fault {
	w := c.width(phi)
	top := w.steps() - 1
	const advice = "count in a wider type, or break at the last value"
	if bound, ok := number(l.bound); ok {
		if l.op == token.LSS {
			bound--
		}
		start, known := number(l.start)
		last := start + math.Floor((bound-start)/l.step)*l.step
		if bound >= top && (w.Bits < 64 || l.op == token.LEQ) || known && w.Bits < 64 && start <= bound && last+l.step > top {
			return faultf(Loop, "does not end the loop: %s wraps at %.0f before it gets past the bound; %s", phi.Comment, top, advice)
		}
		return nil
	}
	wider := c.width(l.bound).Bits > w.Bits
	if l.op != token.LEQ && !wider {
		return nil
	}
	limit := top - 1
	if l.op == token.LSS {
		limit = top
	}
	o := c.originOf(l.bound)
	if o.bits < w.Bits && o.from&highest == 0 || o.scaled ||
		w.narrow() && c.holds(l.test, func(f *frame) sum { return sum{k: limit}.plus(-1, c.sumOf(l.bound, f)) }) {
		return nil
	}
	kind, why := Loop, ""
	switch {
	case o.from&highest != 0 && !wider && !o.offset:
		why = "the code sets it to that"
	case w.narrow() && o.only(input) && !c.hasCeiling(o, l.bound, top):
		if why = "it comes from input"; w.Bits > 16 && !c.isReadWith(l) || (w.Bits > 16 || o.from&parsed == 0) && len(exits(phi.Block())) > 1 || w.Signed {
			kind = Suspect // a count or a height of 4 billion is unlikely, unlike the end of a range, and another exit may come first
		}
	case w.Bits <= 16 && o.only(given|input) && !c.hasCeiling(o, l.bound, top):
		if why = "a caller chooses it"; isConst(l.start) || w.Signed {
			kind = Suspect // a count or a coordinate, unlike the end of a range of ports or bytes
		}
	case w.narrow() && !wider && !isWord(phi.Type()) && o.from == given:
		kind, why = Suspect, "a caller chooses it"
	case w.Bits <= 16 && wider && o.from&length != 0:
		kind, why = Suspect, "it is a length"
	default:
		return nil
	}
	return faultf(kind, "never ends the loop if the bound reaches %.0f (%s), because %s wraps first; %s", limit+1, why, phi.Comment, advice)
}

// isReadWith reports whether the loop's start is input too, as it is.
func (c *checker) isReadWith(l loop) bool {
	o := c.originOf(l.start)
	return o.only(input) && !o.offset
}

// hasCeiling reports whether some function tests the value against a constant below the top.
func (c *checker) hasCeiling(o origin, v ssa.Value, top float64) bool {
	return slices.ContainsFunc(c.testsOnWay(o, v), func(t testOf) bool {
		k, ok := number(t.test.Y)
		op := t.test.Op
		return ok && k > 1 && (k < top || k == top && op != token.GTR && op != token.LEQ)
	})
}

func (c *checker) judgeDescent(phi *ssa.Phi, l loop) *fault {
	if bound, ok := number(l.bound); ok {
		if l.op == token.GTR {
			bound++
		}
		start, known := number(l.start)
		if bound == 0 {
			return faultf(Loop, belowZero, phi.Comment)
		}
		if known && start >= bound && bound+math.Mod(start-bound, -l.step)+l.step < 0 {
			return faultf(Loop, "does not end the loop: the unsigned %s steps over zero and wraps; %s", phi.Comment, descentAdvice)
		}
		return nil
	}
	o := c.originOf(l.bound)
	if l.op != token.GEQ || o.offset || c.holds(l.test, func(f *frame) sum { return c.sumOf(l.bound, f).plus(-1, sum{k: 1}) }) {
		return nil
	}
	kind, why := Loop, ""
	switch _, fromCaller := l.bound.(*ssa.Parameter); {
	case o.from&zero != 0 && o.from&counted == 0 && (fromCaller || len(o.through) == 0):
		why = "the code sets it to that"
	case o.only(input) && !c.isValidated(o, l.bound, nil):
		why = "it comes from input"
	case o.only(given) && fromCaller:
		why = "a caller chooses it"
	case o.from&(zero|given) != 0:
		kind, why = Suspect, "nothing keeps it above"
	default:
		return nil
	}
	return faultf(kind, "never ends the loop if the bound is 0 (%s), because the unsigned %s wraps below it; %s", why, phi.Comment, descentAdvice)
}
