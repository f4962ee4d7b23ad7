package counters

import (
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// judgeWidened judges "int64(now) - int64(last)".
func (c *checker) judgeWidened(at ssa.Instruction, x, y ssa.Value) *fault {
	pt := c.bothPoints(x, y)
	if pt == nil {
		return nil
	}
	b, isOperation := at.(*ssa.BinOp)
	if isOperation && (!c.isWider(b, pt.width) || c.unwraps(b, pt.width)) {
		return nil
	}
	if pt.evidence.Clock.Epoch == objectEpoch && c.originOf(x).kept == c.originOf(y).kept {
		return nil // the ages of two objects
	}
	advice, certain := c.narrowForm(at, pt)
	f := faultf(Widened, "is off by 2^%d once the value wraps, %s (%s); subtract before widening: %s", pt.width.Bits, pt.when(), pt.evidence.Why, advice)
	if certain {
		f.fix = advice
	}
	return f.see(pt.evidence.pos, pt.evidence.Why)
}

// narrowForm returns the subtraction as it is right across a wrap, and whether
// that is sure to compile and to keep the meaning.
func (c *checker) narrowForm(at ssa.Instruction, pt *point) (form string, certain bool) {
	s := c.syntaxOf(at)
	b, ok := at.(*ssa.BinOp)
	if !ok || s.node == nil {
		return fmt.Sprintf("%s(a - b)", pt.signedType()), false
	}
	x, y := c.withoutConversions(s.x), c.withoutConversions(s.y)
	outer, ok := ast.Unparen(s.x).(*ast.CallExpr)
	if !ok || !c.info.Types[outer.Fun].IsType() || c.widthOf(c.info.TypeOf(x)).Bits != pt.width.Bits {
		return fmt.Sprintf("uint%d(%s) - uint%[1]d(%[3]s)", pt.width.Bits, text(x), text(y)), false
	}
	form = text(x) + " - " + operand(y)
	if !pt.width.Signed && !c.width(b).unsigned() && !c.isEarlier(b.X, b.Y) {
		form = pt.signedType() + "(" + form + ")"
	}
	return text(outer.Fun) + "(" + form + ")", c.subtractable(x, y, pt.width)
}

// unwraps reports whether the code makes up for the lap that a wide difference may lack.
func (p *Package) unwraps(difference *ssa.BinOp, w width) bool {
	for b := range p.operationsNear(difference) {
		for _, side := range []ssa.Value{b.X, b.Y} {
			if k, _ := number(side); (b.Op == token.ADD || b.Op == token.SUB) && (math.Abs(k) == w.lap() || math.Abs(k) == w.lap()-1) {
				return true
			}
		}
	}
	return p.isFolded(difference, w, 3)
}

// isFolded reports whether v is cut back to the width, or tested for a jump of about a lap or far back.
func (p *Package) isFolded(v ssa.Value, w width, depth int) bool {
	return depth > 0 && slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Convert:
			return !p.isWider(user, w) || p.isFolded(user, w, depth-1)
		case *ssa.Phi, *ssa.UnOp:
			return p.isFolded(valueOf(user), w, depth-1)
		case *ssa.BinOp:
			_, other := facing(user, v)
			k, _ := number(other)
			return user.Op == token.AND || user.Op == token.REM || isOrdering(user.Op) && (math.Abs(k) >= w.lap()/4 || k <= -1000 && !signIsTested(v))
		}
		return false
	})
}

// signIsTested reports whether v also decides which reading is the later.
func signIsTested(v ssa.Value) bool {
	return slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		test, ok := user.(*ssa.BinOp)
		return ok && isOrdering(test.Op) && (isNumber(test.X, 0) || isNumber(test.Y, 0))
	})
}

// judgeRegister judges the unsigned growth of a narrow reading from outside that is kept in a wide type.
func (c *checker) judgeRegister(b *ssa.BinOp) *fault {
	o := c.originOf(b.X)
	if o.bits == 0 || o.bits >= c.width(b).Bits || o.scaled || o.from&(input|foreign) == 0 || c.originOf(b.Y).bits != o.bits ||
		!c.isPrevious(b, b.X, b.Y, callDepth) || c.unwraps(b, width{Bits: o.bits}) {
		return nil
	}
	if saved := c.placeOf(bare(b.Y)); saved != nil && saved.reset != nil {
		return nil // it starts over before it wraps
	}
	x, y := c.operandsOf(b)
	f := faultf(Widened, "subtracts two %d-bit readings in %d bits, so it is close to 2^%[2]d once the reading wraps, after %[3]s; subtract at their own width: uint%[1]d(%[4]s) - uint%[1]d(%[5]s)",
		o.bits, c.width(b).Bits, lasts(width{Bits: o.bits}.lap(), 0), x, y)
	if o.narrow != nil {
		f.see(o.narrow.Pos(), fmt.Sprintf("the reading has %d bits", o.bits))
	}
	return f
}

// adjustsBalance matches "stored += new - old" on a sum that goes down too. There
// the difference is meant to be negative at times, and the addition undoes its wrap.
func (c *checker) adjustsBalance(b *ssa.BinOp) bool {
	return slices.ContainsFunc(users(b), func(user ssa.Instruction) bool {
		added := binary(valueOf(user), token.ADD)
		return added != nil && c.placeOf(added.X) != nil && c.placeOf(added.X).has(lowers) != nil
	})
}

// judgeTruncated judges a clock that is cut short against one that is whole.
func (c *checker) judgeTruncated(at ssa.Instruction, x, y ssa.Value) *fault {
	for _, sides := range [][2]ssa.Value{{x, y}, {y, x}} {
		pt := c.pointOf(sides[0])
		if pt == nil || pt.evidence.Rank != byClock || pt.evidence.Clock.Epoch == objectEpoch || !c.isWider(sides[0], pt.width) {
			continue
		}
		whole := c.originOf(sides[1])
		if !whole.only(timed) || whole.bits <= pt.width.Bits || whole.clock.Epoch != pt.evidence.Clock.Epoch {
			continue
		}
		if b, ok := at.(*ssa.BinOp); ok && b.Op == token.SUB && c.unwraps(b, pt.width) {
			continue
		}
		when := "once it wraps, " + pt.when()
		if whole.clock.Epoch == unixEpoch {
			when = "by a lap " + pt.when()
		}
		return faultf(Truncated, "mixes a whole clock with %d bits of one, which fall behind %s; cut both to %[1]d bits and subtract, or keep all 64",
			pt.width.Bits, when).see(pt.evidence.pos, pt.evidence.Why)
	}
	return nil
}

// judgeLimit judges "millis() > 5000", which takes a clock that starts over for one that does not.
func (c *checker) judgeLimit(test *ssa.BinOp) *fault {
	v, limit := test.X, test.Y
	if isConst(v) {
		v, limit = limit, v
	}
	k, _ := number(limit)
	if _, computed := bare(v).(*ssa.BinOp); computed || k <= 1 || len(c.clocks)+len(c.imported) == 0 {
		return nil
	}
	pt := c.pointOf(v)
	if pt == nil || pt.evidence.Rank != byClock || pt.evidence.Clock.Epoch == objectEpoch || k >= pt.width.lap()/8 && k < pt.width.lap() || !c.originOf(v).only(timed) {
		return nil
	}
	return faultf(Truncated, "takes the clock for an absolute time, but it starts over %s (%s); keep all 64 bits for this test",
		pt.when(), pt.evidence.Why).see(pt.evidence.pos, pt.evidence.Why)
}

// checkInstant judges "time.UnixMilli(int64(stamp))".
func (c *checker) checkInstant(call *ssa.Call) {
	if name, args := timeCall(call); unixTicks[name] != 0 && call.Call.Signature().Recv() == nil {
		for _, arg := range args {
			if seconds := binary(bare(arg), token.QUO); seconds != nil {
				arg = seconds.X
			}
			if pt := c.pointOf(arg); pt != nil && pt.evidence.Clock.Epoch == unixEpoch && c.originOf(arg).only(timed) {
				c.report(call, faultf(Truncated, "makes a date of %d bits of a clock, which start over %s, so the date is in 1970; keep all 64 bits",
					pt.width.Bits, pt.when()).see(pt.evidence.pos, pt.evidence.Why))
			}
		}
	}
}

// checkScaled judges "ticks * 1000 / hz", whose product overflows long before the counter does.
func (c *checker) checkScaled(product *ssa.BinOp) {
	w := c.width(product)
	divided := slices.ContainsFunc(users(product), func(user ssa.Instruction) bool {
		if conversion, ok := user.(*ssa.Convert); ok {
			return c.isWider(conversion, w)
		}
		quotient := binary(valueOf(user), token.QUO)
		return quotient != nil && quotient.X == product
	})
	if w.Bits == 0 || !divided {
		return
	}
	v, factor, ok := withConst(product)
	for i, side := range []ssa.Value{product.Y, product.X} {
		if !ok && !isBuiltin(bare(side), "len") {
			v = []ssa.Value{product.X, product.Y}[i]
			factor, ok = c.constantSize(side)
		}
	}
	if !ok || factor < 2 {
		return
	}
	if e := c.declarationOf(v); e != nil && e.Class == Quantity {
		return
	}
	var tick float64
	var why string
	switch o, pt := c.originOf(v), c.pointOf(v); {
	case isDistance(v):
		return
	case o.only(timed) && (o.clock.Epoch != objectEpoch || !w.narrow() && w.steps()/factor*o.clock.Tick < 7*day) && w.steps()/factor*o.clock.Tick < horizon:
		tick, why = o.clock.Tick, "the value is a clock"
	case !w.narrow():
		return
	case pt != nil && pt.evidence.Clock.Epoch != objectEpoch:
		tick, why = pt.tick, pt.evidence.Why
	case o.counter != nil && o.only(counted|given) && !o.scaled && (factor >= 1000 || !isWord(product.Type()) && c.runsFast(o.counter)):
		tick, why = c.tickOf(o.counter), o.counter.name()+" only ever counts up"
	default:
		return
	}
	if w.steps()/factor*tick >= horizon || c.holds(product, func(f *frame) sum { return sum{k: w.steps() / factor}.plus(-1, c.sumOf(v, f)) }) {
		return
	}
	advice := "multiply in 64 bits"
	if w.Bits == 64 {
		advice = "divide first, or scale the whole units and the remainder apart"
	}
	c.report(product, faultf(Scaled, "overflows %d bits after %s, long before the value itself does (%s); %s", w.Bits, lasts(w.steps()/factor, tick), why, advice))
}

// runsFast tells a count of bytes, ticks or 16-bit steps from a count of events, which seldom gets to millions.
func (c *checker) runsFast(counter *place) bool {
	return counter.width.Bits < 32 || c.tickOf(counter) != 0 ||
		slices.ContainsFunc(counter.writes, func(w write) bool { return w.kind == advances && w.value != nil && !isNumber(w.value, 1) })
}
