package counters

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// Evidence settles the class of a group. Its exported fields cross packages.
type evidence struct {
	Class Class
	Rank  rank
	Why   string // a clause, such as "lead compares it modulo 2^32"
	Clock clock
	Home  string // the function that reads the clock
	pos   token.Pos
	order int // of equal evidence, the first in the package's source is shown
}

// wrapsAt returns evidence that stands at a position in this package.
func (p *Package) wrapsAt(pos token.Pos, r rank, why string) *evidence {
	return &evidence{Class: Wraps, Rank: r, Why: why, pos: pos, order: p.ordinal(pos)}
}

// A rank orders evidence from weak to strong.
type rank int

const (
	byCounting rank = iota + 1 // it is narrow, and only ever counts up
	byStart                    // and it starts at random, or another counter follows it
	byProtocol
	byUse // the code compares it modulo its range
	byClock
	byDirective
)

// learn reports whether the evidence is news to the group. It may be nil.
func (n *node) learn(e *evidence) bool {
	n = n.root()
	if known := n.evidence; e == nil || known != nil && cmp.Or(cmp.Compare(e.Rank, known.Rank), cmp.Compare(known.order, e.order)) <= 0 {
		return false
	}
	n.evidence = e
	return true
}

var majorVersion = regexp.MustCompile(`/v\d+([./])`)

func (p *Package) gatherEvidence() {
	for v, d := range p.declaredLocals() {
		if n := p.nodeOf(v); n != nil {
			n.learn(d)
		}
	}
	for _, conversion := range p.conversions {
		p.noteNarrowing(conversion)
	}
	for _, b := range p.arithmetic {
		if b.Op == token.SUB && p.isModular(b) {
			join(p.member(b.X), p.member(b.Y))
			p.noteModular(b.X, b, "%s compares it modulo 2^%d")
			p.addPair(modular, b, b.X, b.Y)
		}
	}
	for _, test := range p.tests {
		p.noteLimit(test)
	}
	for _, phi := range p.phis {
		p.noteWalk(phi)
		p.noteEndless(phi)
	}
	for i := 0; i < len(p.allPlaces); i++ { // the list grows
		p.noteCounting(p.allPlaces[i])
	}
	p.joinWireSlots()
	for _, b := range p.arithmetic {
		p.noteSuccessor(b)
		p.noteBacklog(b)
	}
	p.findHelpers()
}

func (p *Package) noteModular(v ssa.Value, at ssa.Instruction, format string) {
	if n := p.member(v); n != nil {
		n.learn(p.wrapsAt(at.Pos(), byUse, fmt.Sprintf(format, funcName(at.Parent()), p.width(v).Bits)))
	}
}

func funcName(fn *ssa.Function) string { return outermost(fn).Name() }

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// noteNarrowing finds the clocks that are cut to 32 bits or fewer, and the
// narrow values that come back from a wider type.
func (p *Package) noteNarrowing(conversion *ssa.Convert) {
	w := p.width(conversion)
	if from := p.width(conversion.X); !w.narrow() || from.Bits != 0 && from.Bits <= w.Bits {
		return
	}
	x := conversion.X
	if mask := binary(x, token.AND); mask != nil && isNumber(mask.Y, w.lap()-1) {
		x = mask.X
	}
	o := p.originOf(x)
	switch {
	case o.bits == w.Bits && o.narrow != nil && !o.scaled:
		join(p.nodeOf(conversion), p.member(o.narrow))
	case o.only(timed) && w.steps()*o.clock.Tick < horizon:
		p.clocks = append(p.clocks, conversion)
		why := fmt.Sprintf("%s keeps %d bits of a clock that steps every %s", funcName(conversion.Parent()), w.Bits, inWords(o.clock.Tick))
		e := p.wrapsAt(conversion.Pos(), byClock, why)
		e.Clock, e.Home = o.clock, conversion.Parent().String()
		p.nodeOf(conversion).learn(e)
	}
}

// isModular reports whether the code reads a narrow difference as a signed
// distance: by int32(a-b) < 0, a-b < 1<<31 or (a-b)&(1<<31).
func (p *Package) isModular(difference *ssa.BinOp) bool {
	w := p.width(difference)
	if !w.narrow() || w.Signed || isConst(difference.X) || isConst(difference.Y) || isWord(difference.Type()) {
		return false
	}
	return slices.ContainsFunc(users(difference), func(user ssa.Instruction) bool {
		if v := valueOf(user); v != nil && converted(v) != nil {
			return p.width(v) == width{w.Bits, true} && p.signMatters(v, 2)
		}
		b, ok := user.(*ssa.BinOp)
		if !ok {
			return false
		}
		_, other := facing(b, difference)
		k, _ := number(other)
		return isOrdering(b.Op) && (k == w.lap()/2 || k == w.lap()/2-1) ||
			b.Op == token.AND && k == w.lap()/2 || b.Op == token.SHR && k == float64(w.Bits-1) && feedsTest(b)
	})
}

// isWord reports whether t is int or uint, whose width nobody chose.
func isWord(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Uint)
}

func feedsTest(v ssa.Value) bool {
	return slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		b, ok := user.(*ssa.BinOp)
		return ok && isComparison(b.Op)
	})
}

// signMatters reports whether v is tested against zero, here or by a caller.
func (p *Package) signMatters(v ssa.Value, depth int) bool {
	return slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.BinOp:
			_, other := facing(user, v)
			k, ok := number(other)
			return isOrdering(user.Op) && ok && k <= 0
		case *ssa.Convert:
			return p.width(user).Signed && p.signMatters(user, depth)
		case *ssa.Return:
			fn := user.Parent()
			if len(user.Results) != 1 || depth == 0 {
				return false
			}
			return isExported(fn) && len(fn.Params) == 2 && p.width(fn.Params[1]).narrow() ||
				slices.ContainsFunc(p.callers[fn], func(call ssa.CallInstruction) bool {
					return call.Value() != nil && p.signMatters(call.Value(), depth-1)
				})
		}
		return false
	})
}

func isExported(fn *ssa.Function) bool { return fn.Object() != nil && fn.Object().Exported() }

// noteWalk finds "for s := last + 1; s != next; s++", which only someone who
// expects a wrap writes with !=.
func (p *Package) noteWalk(phi *ssa.Phi) {
	l, ok := p.loopOf(phi)
	if w := p.width(phi); ok && l.op == token.NEQ && l.step == 1 && w.unsigned() && w.narrow() && w.Bits > 8 && !isWord(phi.Type()) &&
		!isConst(l.start) && !isConst(l.bound) && !slices.ContainsFunc(users(phi), indexes) {
		p.noteModular(phi, l.test, "%s walks it across the wrap at 2^%d")
	}
}

// noteEndless makes a place of the variable in "for { ticks++ }" and "for range ticker.C { ticks++ }",
// and of one that any loop advances from just before its wrap.
func (p *Package) noteEndless(phi *ssa.Phi) {
	if !p.width(phi).narrow() || isWord(phi.Type()) {
		return
	}
	header := phi.Block()
	start, step, ok := induction(phi)
	k, _ := number(start)
	_, counts := p.loopOf(phi)
	startsHigh := !counts && p.width(phi).Bits > 8 && k >= p.width(phi).steps()*255/256
	if !ok || step < 0 || header.Comment != "for.body" && header.Comment != "rangechan.loop" && !startsHigh {
		return
	}
	if slices.ContainsFunc(users(phi), indexes) || !startsHigh && hasExit(header) {
		return
	}
	pl := p.newPlace(p.width(phi))
	pl.local, pl.pos, pl.endless = phi.Comment, phi.Pos(), true
	if i := slices.IndexFunc(phi.Edges, func(edge ssa.Value) bool { return edge != phi && edge != start }); i >= 0 {
		next := phi.Edges[i].(*ssa.BinOp)
		pl.add(write{at: next, kind: advances, value: next.Y})
	}
	p.places[phi] = pl
	join(&pl.node, p.nodeOf(phi))
}

// hasExit reports whether a comparison, rather than a channel, can end the loop.
func hasExit(header *ssa.BasicBlock) bool {
	return slices.ContainsFunc(exits(header), func(choice *ssa.If) bool {
		test, ok := choice.Cond.(*ssa.BinOp)
		if ok {
			index, _ := test.X.(*ssa.Extract)
			if index != nil {
				_, isSelect := index.Tuple.(*ssa.Select)
				return !isSelect
			}
		}
		return ok
	})
}

func indexes(user ssa.Instruction) bool {
	_, ok := user.(*ssa.IndexAddr)
	return ok
}

// noteLimit marks the counters that a test keeps from their wrap: against a
// length, against a constant near the wrap, or on the way to each advance.
func (p *Package) noteLimit(test *ssa.BinOp) {
	for _, side := range []ssa.Value{test.X, test.Y} {
		v := withoutOffset(bare(withoutOffset(side)))
		if !p.width(v).narrow() || isConst(v) {
			continue
		}
		pl := p.placeOf(v)
		if pl == nil || pl.has(advances) == nil {
			continue
		}
		op, limit := facing(test, side)
		k, constant := number(limit)
		advance := pl.has(advances).at
		guards := advance.Parent() == test.Parent() && test.Block() != advance.Block() && test.Block().Dominates(advance.Block())
		if constant && math.Abs(k) >= pl.width.lap()/4 || isBuiltin(bare(limit), "len") || guards && isOrdering(op) && (constant || p.originOf(limit).from&counted == 0) {
			pl.bounded = true
		}
	}
}

// noteCounting finds the narrow places that only ever count up.
func (p *Package) noteCounting(pl *place) {
	if !pl.width.narrow() || !p.isFreeRunning(pl) {
		return
	}
	if pl.root().counter == nil {
		pl.root().counter = pl
	}
	if pl.obj != nil && p.originOfPlace(pl).from&random != 0 {
		pl.learn(p.wrapsAt(pl.obj.Pos(), byStart, pl.name()+" counts up from a random start"))
	}
}

// isFreeRunning reports whether nothing but an advance changes the place once it is made.
func (p *Package) isFreeRunning(pl *place) bool {
	if pl.summary != nil {
		return pl.summary.Counter != "" && !pl.bounded && pl.reset == nil
	}
	if pl.bounded || pl.has(advances) == nil || pl.obj == nil && !pl.endless && !p.isCaptured(pl) {
		return false
	}
	return !pl.reassigned
}

// isCaptured reports whether a closure advances the local variable, which may then outlive its function.
func (p *Package) isCaptured(pl *place) bool {
	at := pl.has(advances).at
	var address ssa.Value
	if store, ok := at.(*ssa.Store); ok {
		address = store.Addr
	} else if call, ok := at.(ssa.CallInstruction); ok {
		address = call.Common().Args[0]
	}
	_, captured := address.(*ssa.FreeVar)
	return captured && at.Parent().Synthetic == ""
}

// noteSuccessor finds "seq == last+1" and "expected = seq+1" on 16 bits from the
// wire, which a stream uses up within minutes or hours.
func (p *Package) noteSuccessor(b *ssa.BinOp) {
	if b.Op != token.ADD || !isNumber(b.Y, 1) || p.width(b) != (width{Bits: 16}) {
		return
	}
	fromWire := func(v ssa.Value) bool {
		o := p.originOf(v)
		return o.from&decoded != 0 && o.bits == 16 && o.from&^(decoded|constants|counted) == 0
	}
	for _, user := range users(b) {
		follows := false
		if store, ok := user.(*ssa.Store); ok && variableOf(store.Addr) != nil && !isFresh(store.Addr, b.Parent()) {
			follows = fromWire(b.X) && p.placeOf(b.X) != p.placeOf(store.Addr)
		} else if test, ok := user.(*ssa.BinOp); ok && (test.Op == token.EQL || test.Op == token.NEQ) {
			_, other := facing(test, b)
			follows = variableOf(b.X) != nil && fromWire(other) && p.savedInto(b.Parent(), other, b.X) != nil
		}
		if n := p.member(b.X); follows && n != nil {
			n.learn(p.wrapsAt(b.Pos(), byProtocol, funcName(b.Parent())+" expects each 16-bit number to follow the last"))
		}
	}
}

// noteBacklog finds "sent - acked" on two counters that run free, which is right across their wraps.
func (p *Package) noteBacklog(b *ssa.BinOp) {
	if w := p.width(b); b.Op != token.SUB || !w.narrow() || w.Signed || isWord(b.Type()) {
		return
	}
	x, y := p.placeOf(b.X), p.placeOf(b.Y)
	if x != nil && y != nil && x != y && x.obj != nil && p.isFreeRunning(x) && p.isFreeRunning(y) && !p.isChecked(b) && p.member(b.X) != nil {
		join(&x.node, p.member(b.Y))
		x.learn(p.wrapsAt(b.Pos(), byStart, x.name()+" and "+y.name()+" only ever count up"))
	}
}

// joinWireSlots finds the types that both write a counter of their own into a
// message and read the same bytes back: what they read is the peer's counter.
func (p *Package) joinWireSlots() {
	type slot struct {
		owner, layout string
		offset        float64
	}
	slotOf := func(call *ssa.Call, verb string) (slot, bool) {
		recv, fn := call.Parent().Signature.Recv(), ssax.Callee(&call.Call)
		if recv == nil || fn == nil || ssax.PackagePath(fn) != "encoding/binary" || call.Call.IsInvoke() ||
			fn.Name() != verb+"Uint16" && fn.Name() != verb+"Uint32" {
			return slot{}, false
		}
		s := slot{ssax.TypeName(recv.Type()), ssax.TypeName(call.Call.Args[0].Type()) + fn.Name()[len(verb):], 0}
		data, known := call.Call.Args[1], true
		if part, ok := data.(*ssa.Slice); ok {
			if data = part.X; part.Low != nil {
				s.offset, known = number(part.Low)
			}
		}
		_, whole := data.(*ssa.Parameter)
		return s, known && whole
	}
	written := map[slot][]*place{}
	for _, c := range p.calls {
		if call, ok := c.(*ssa.Call); ok {
			if s, ok := slotOf(call, "Put"); ok {
				written[s] = append(written[s], p.placeOf(call.Call.Args[2]))
			}
		}
	}
	for _, r := range p.results {
		if s, ok := slotOf(r.call, ""); ok && len(slices.Compact(slices.Clone(written[s]))) == 1 {
			if pl := written[s][0]; pl != nil && pl.obj != nil && pl.has(advances) != nil && pl.has(lowers) == nil && pl.reset == nil {
				join(&pl.node, r.node)
				pl.learn(p.wrapsAt(r.call.Pos(), byProtocol, pl.name()+" numbers the messages that "+funcName(r.call.Parent())+" reads"))
			}
		}
	}
}
