package counters

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A source is a set of the ways in which a number comes to be.
type source uint

const (
	literal  source = 1 << iota // a constant
	zero                        // the constant 0
	highest                     // the largest constant of its type
	counted                     // by adding to itself
	lowered                     // by subtracting from itself
	cycled                      // by counting modulo a limit
	timed                       // by reading a clock
	decoded                     // from binary input
	parsed                      // from text or JSON
	foreign                     // by code that the analysis does not see
	given                       // by a caller in another package
	random                      // by a generator
	length                      // by len or cap
	computed                    // in any other way

	input     = decoded | parsed
	constants = literal | zero | highest
)

// An origin sums up where a value comes from, through copies, conversions, and
// constant offsets and factors.
type origin struct {
	from      source
	bits      int       // the width that all sources fit, constants aside
	narrow    ssa.Value // the value of that width that was widened, if it was
	clock     clock
	directive *evidence   // the directive behind an imported result
	counter   *place      // the narrow, free-running counter that it reads, if there is just one
	mixed     bool        // there are several
	kept      bool        // it may be an earlier reading
	offset    bool        // something was added on the way
	scaled    bool        // it was multiplied or divided
	sampled   bool        // foreign code has it from the system or from a peer, and did not count it itself
	through   []*place    // the places that it passed, nearest first
	inputs    []ssa.Value // the values that it had on the way from input
}

// only reports whether the value has the sources, and beside constants no other.
func (o origin) only(s source) bool { return o.from&s != 0 && o.from&^(s|constants) == 0 }

// A frame binds a function's parameters to the arguments of one call.
type frame struct {
	fn   *ssa.Function
	args []ssa.Value
	up   *frame
}

// resolve replaces a bound parameter by its argument.
func (f *frame) resolve(v ssa.Value) (ssa.Value, *frame) {
	for f != nil {
		param, ok := v.(*ssa.Parameter)
		if !ok || param.Parent() != f.fn {
			break
		}
		v, f = f.args[slices.Index(f.fn.Params, param)], f.up
	}
	return v, f
}

// A route is what happens to a value between its source and its use.
type route struct {
	frame  *frame
	bits   int
	narrow ssa.Value
	tick   float64 // how many of the source's steps make one of the use's
}

type tracer struct {
	*Package
	origin
	seen       []any
	steps      int
	narrowOnly bool // give up at the first source of more than 32 bits
}

// traceBudget is the number of values that one walk may visit.
const traceBudget = 120

func (p *Package) originOf(v ssa.Value) origin {
	t := tracer{Package: p}
	t.trace(v, route{bits: 64, tick: 1})
	return t.origin
}

// widenedFrom returns the narrow value behind a wide one, or nil if any source is wide.
func (p *Package) widenedFrom(v ssa.Value) ssa.Value {
	t := tracer{Package: p, narrowOnly: true}
	if t.trace(v, route{bits: 64, tick: 1}); t.bits > 32 {
		return nil
	}
	return t.narrow
}

func (p *Package) originOfPlace(pl *place) origin {
	t := tracer{Package: p}
	t.tracePlace(pl, route{bits: pl.width.Bits, tick: 1})
	return t.origin
}

func (t *tracer) found(s source, r route) {
	t.from |= s
	if s&^constants != 0 && r.bits > t.bits {
		t.bits, t.narrow = r.bits, r.narrow
	}
	if t.narrowOnly && t.bits > 32 {
		t.steps = traceBudget
	}
	t.scaled = t.scaled || r.tick != 1
}

func (t *tracer) foundClock(c clock, r route) {
	t.found(timed, r)
	t.clock = clock{c.Tick * r.tick, c.Epoch}
}

func (t *tracer) foundCounter(pl *place) {
	t.mixed = t.mixed || t.counter != nil && t.counter != pl
	t.counter = pl
}

// enter reports whether the walk may go on to something that can lead back to itself.
func (t *tracer) enter(key any) bool {
	if slices.Contains(t.seen, key) {
		return false
	}
	t.seen = append(t.seen, key)
	return true
}

func (t *tracer) trace(v ssa.Value, r route) {
	if t.steps++; t.steps > traceBudget {
		t.found(computed, r)
		return
	}
	v, r.frame = r.frame.resolve(v)
	w := t.width(v)
	if w.Bits != 0 && w.Bits < r.bits {
		r.bits, r.narrow = w.Bits, v
	}
	if k, ok := number(v); ok {
		t.found(constantSource(k, w), r)
		return
	}
	if x := converted(v); x != nil {
		t.trace(x, r)
	} else if pl := t.placeOf(v); pl != nil {
		t.tracePlace(pl, r)
	} else if call, i := resultOf(v); call != nil {
		t.traceCall(call, i, r)
	} else {
		t.traceLocal(v, r)
	}
	if t.from&input != 0 {
		t.inputs = append(t.inputs, v)
	}
}

func constantSource(k float64, w width) source {
	switch {
	case k == 0:
		return zero
	case w.Bits != 0 && k >= w.steps()-1:
		return highest
	}
	return literal
}

func (t *tracer) traceLocal(v ssa.Value, r route) {
	switch v := v.(type) {
	case *ssa.Phi:
		if !t.enter(v) {
			return
		}
		if pl := t.places[v]; pl != nil {
			t.foundCounter(pl)
		} else {
			t.kept = t.kept || isLoopHeader(v.Block())
		}
		for _, edge := range v.Edges {
			if step, ok := edge.(*ssa.BinOp); ok && step.X == v && step.Op == token.ADD {
				t.found(counted, r)
			} else if ok && step.X == v && step.Op == token.SUB {
				t.found(lowered, r)
			} else {
				t.trace(edge, r)
			}
		}
	case *ssa.Parameter:
		t.traceParameter(v, r)
	case *ssa.BinOp:
		t.traceArithmetic(v, r)
	case *ssa.UnOp, *ssa.Index:
		if isByte(v) {
			t.found(decoded, r)
		} else {
			t.found(computed, r)
		}
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.Const: // an empty container
	default:
		t.found(computed, r)
	}
}

// isByte reports whether v is an element of a slice of bytes.
func isByte(v ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		if element, ok := load.X.(*ssa.IndexAddr); ok {
			slice, ok := element.X.Type().Underlying().(*types.Slice)
			return ok && types.Identical(slice.Elem(), types.Typ[types.Byte])
		}
	}
	return false
}

func (t *tracer) traceParameter(param *ssa.Parameter, r route) {
	if !t.enter(param) {
		return
	}
	fn := param.Parent()
	if len(t.callers[fn]) == 0 {
		t.found(given, r)
	}
	r.frame = nil
	for _, call := range t.callers[fn] {
		if t.trace(call.Common().Args[slices.Index(fn.Params, param)], r); t.steps > traceBudget {
			return
		}
	}
}

func (t *tracer) traceArithmetic(b *ssa.BinOp, r route) {
	x, k, ok := withConst(b)
	switch {
	case ok && (b.Op == token.ADD || b.Op == token.SUB):
		t.offset = true
	case ok && b.Op == token.QUO && k > 0:
		r.tick *= k
	case ok && b.Op == token.MUL && k > 0:
		r.tick /= k
	case ok && b.Op == token.SHR && k < 32:
		r.tick *= width{Bits: int(k)}.lap()
	case ok && b.Op == token.AND && k == width{Bits: r.bits}.lap()-1: // it masks what the conversion drops anyway
	case ok && b.Op == token.AND && isByte(bare(x)), b.Op == token.OR && assemblesBytes(b):
		t.found(decoded, r)
		return
	case b.Op == token.SUB || b.Op == token.ADD:
		t.traceSum(b, r)
		return
	default:
		t.found(computed, r)
		return
	}
	t.trace(x, r)
}

// traceSum keeps a clock or a counter through "now + timeout", and a clock through "now - start".
func (t *tracer) traceSum(b *ssa.BinOp, r route) {
	if !t.enter(b) {
		return
	}
	apart := func(v ssa.Value) origin {
		side := tracer{Package: t.Package, seen: []any{b}, steps: t.steps}
		side.trace(v, r)
		t.steps = side.steps
		return side.origin
	}
	x := apart(b.X)
	if b.Op == token.ADD && x.only(input|foreign) { // such as user + idle
		if y := apart(b.Y); y.only(input | foreign) {
			t.found(x.from|y.from, r)
			t.offset, t.sampled = true, t.sampled || x.sampled
			return
		}
	}
	if !x.only(timed) && x.counter == nil {
		t.found(computed, r)
		return
	}
	switch y, start := apart(b.Y), t.placeOf(bare(b.Y)); {
	case y.from&(timed|counted) == 0 && (b.Op == token.ADD || x.counter != nil):
	case b.Op == token.SUB && y.only(timed) && start != nil && start.obj != nil && len(start.writes) == 1 && start.writes[0].fresh:
		if x.clock.Epoch = processEpoch; start.obj.IsField() {
			x.clock.Epoch = objectEpoch
		}
	default:
		t.found(computed, r)
		return
	}
	t.found(x.from, route{bits: x.bits, narrow: x.narrow, tick: 1})
	t.clock, t.kept, t.mixed, t.offset = x.clock, t.kept || x.kept, t.mixed || x.mixed, true
	if x.counter != nil {
		t.foundCounter(x.counter)
	}
}

// assemblesBytes matches uint16(b[0])<<8 | uint16(b[1]).
func assemblesBytes(v ssa.Value) bool {
	b, ok := bare(v).(*ssa.BinOp)
	switch {
	case !ok:
		holder, which := holderOf(v)
		return holder != nil && which == token.LBRACK && types.Identical(bare(v).Type(), types.Typ[types.Byte])
	case b.Op == token.OR:
		return assemblesBytes(b.X) && assemblesBytes(b.Y)
	}
	return b.Op == token.SHL && isConst(b.Y) && assemblesBytes(b.X)
}

func (t *tracer) traceCall(call *ssa.Call, i int, r route) {
	if c := t.clockRead(call); c.Tick != 0 {
		t.foundClock(c, r)
		return
	}
	if name, args := timeCall(call); durationTicks[name] != 0 {
		r.tick *= durationTicks[name] * 1e9
		t.trace(args[0], r)
		return
	}
	if isBuiltin(call, "len") || isBuiltin(call, "cap") {
		t.found(length, r)
		return
	}
	if !t.enter([2]any{call, i}) {
		return
	}
	if fn := t.producer(&call.Call); fn != nil {
		if t.callee(&call.Call) == nil {
			r.frame = nil
		} else {
			r.frame = &frame{fn, call.Call.Args, r.frame}
		}
		for _, result := range t.returned(fn, i) {
			t.trace(result, r)
		}
	} else if s := t.resultSummary(&call.Call, i); s != nil {
		t.traceSummary(s, r)
		if s.Counter != "" {
			t.foundCounter(t.importedCounter(s))
		}
	} else {
		t.found(librarySource(&call.Call), r)
		t.sampled = t.sampled || callSamples(&call.Call)
	}
}

func (t *tracer) traceSummary(s *summary, r route) {
	if s.Bits != 0 && s.Bits < r.bits {
		r.bits, r.narrow = s.Bits, nil
	}
	if s.Evidence != nil && s.Evidence.Rank == byDirective {
		t.directive = s.Evidence
	}
	t.sampled = t.sampled || s.Sampled
	if t.found(s.From, r); s.From&timed != 0 {
		t.foundClock(s.Clock, r)
	}
}

func (t *tracer) tracePlace(pl *place, r route) {
	if !t.enter(pl) {
		return
	}
	r.frame = nil
	if pl.param != nil && pl.has(advances) != nil && t.tracePointees(pl.param, r) {
		return
	}
	t.through = append(t.through, pl)
	if pl.width.narrow() && t.isFreeRunning(pl) {
		t.foundCounter(pl)
	} else if pl.obj != nil || len(pl.writes) > 1 || len(pl.writes) == 1 && !pl.writes[0].fresh {
		t.kept = true
	}
	if from := t.filledWith(pl); from != 0 {
		t.found(from, r)
	}
	switch {
	case pl.owner != nil && pl.obj.Name() == "Sec" && systemEpoch(pl.owner) != 0:
		t.foundClock(clock{1, systemEpoch(pl.owner)}, r)
		return
	case pl.summary != nil:
		t.traceSummary(pl.summary, r)
	case pl.obj != nil && pl.obj.Pkg() != t.pkg && ssax.IsStandard(ssax.PackagePath(pl.obj)):
		t.found(computed, r)
	case pl.obj != nil && pl.obj.Pkg() != t.pkg:
		t.found(foreign, r)
		t.sampled = t.sampled || readsSystem(pl.obj) || pl.owner != nil && hasJSONTag(pl.owner, pl.obj)
		return // a library's field may carry many unrelated numbers
	case len(pl.writes) == 0 && t.filledWith(pl) == 0:
		t.found(given, r)
	}
	for kind, from := range []source{advances: counted, cycles: cycled, lowers: lowered} {
		if from != 0 && pl.first[kind] != nil {
			t.found(from, r)
		}
	}
	for _, w := range few(pl.writes) {
		if t.steps > traceBudget {
			t.found(computed, r)
			return
		}
		if w.kind == copies {
			t.trace(w.value, r)
		}
	}
}

// tracePointees follows a pointer parameter to the places that callers pass, if they are all known.
func (t *tracer) tracePointees(param *ssa.Parameter, r route) bool {
	var pointees []*place
	for _, call := range t.callers[param.Parent()] {
		pl := t.elements(call.Common().Args[slices.Index(param.Parent().Params, param)])
		if t.steps++; pl == nil || t.steps > traceBudget {
			return false
		}
		pointees = append(pointees, pl)
	}
	for _, pl := range pointees {
		t.tracePlace(pl, r)
	}
	return len(pointees) > 0
}

// filledWith says which decoders write to the place. A field with a JSON tag
// that no code sets is taken to be decoded elsewhere.
func (p *Package) filledWith(pl *place) source {
	if pl.owner == nil || !pl.obj.Exported() {
		return pl.filled
	}
	from := pl.filled | p.filled[types.Unalias(pl.owner)]
	derived := func(w write) bool {
		b := binary(w.value, token.SUB)
		return w.kind == copies && b != nil && p.placeOf(b.X) == pl
	}
	if from == 0 && pl.obj.Pkg() == p.pkg && !slices.ContainsFunc(few(pl.writes), func(w write) bool { return !derived(w) }) && hasJSONTag(pl.owner, pl.obj) {
		return parsed
	}
	return from
}

func hasJSONTag(owner types.Type, field *types.Var) bool {
	fields, ok := ssax.Deref(owner).Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if fields.Field(i).Origin() == field.Origin() {
			return reflect.StructTag(fields.Tag(i)).Get("json") != ""
		}
	}
	return false
}
