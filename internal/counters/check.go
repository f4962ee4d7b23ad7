package counters

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// A Kind is a kind of fault. Its value is the stable name that users see.
type Kind string

// The kinds of fault.
const (
	Serial     Kind = "serial"
	Ticks      Kind = "ticks"
	Widened    Kind = "widened"
	Truncated  Kind = "truncated"
	Scaled     Kind = "scaled"
	Restart    Kind = "restart"
	Underflow  Kind = "underflow"
	Sign       Kind = "sign"
	Loop       Kind = "loop"
	Index      Kind = "index"
	Negative   Kind = "negative"
	Correction Kind = "correction"
	Unguarded  Kind = "unguarded"
	Suspect    Kind = "suspect"
)

// Lead reports whether the kind rests on weak evidence.
func (k Kind) Lead() bool { return k == Unguarded || k == Suspect }

// A Verdict judges one operation. Its Kind is "" if nothing is wrong, and the
// message then says why.
type Verdict struct {
	analysis.Diagnostic
	Kind Kind

	operands []ssa.Value
	readings readings
}

type checker struct {
	*Package
	verbose  bool
	verdicts []Verdict
	faulty   map[ssa.Instruction]bool
	refused  map[readings]bool        // the code refuses an absurd growth between them
	alike    map[[2]term][]*ssa.BinOp // see guardedElsewhere
	tested   map[term][]testOf        // see testsOnWay
	indexers map[term][]*ssa.BinOp    // see hasOtherIndex
	awaited  map[term]*ssa.Call       // see testedAgainstNow
}

// Check returns the faults and leads in source order. If verbose is set, it adds
// the operations that are right.
func (p *Package) Check(verbose bool) []Verdict {
	c := &checker{Package: p, verbose: verbose, faulty: map[ssa.Instruction]bool{}, refused: map[readings]bool{}}
	// An operation is reported once, so the more specific rules go first.
	for _, phi := range p.phis {
		c.checkLoop(phi)
	}
	for _, test := range p.tests {
		c.checkCountdown(test)
		c.checkSign(test)
		c.checkOrder(test)
	}
	for _, call := range p.calls {
		c.checkClamp(call)
		c.checkCall(call)
	}
	for _, b := range p.arithmetic {
		c.checkCorrection(b)
	}
	for _, b := range p.arithmetic {
		switch b.Op {
		case token.SUB:
			c.checkSubtraction(b)
		case token.MUL:
			c.checkScaled(b)
		case token.REM:
			c.checkIndex(b)
		}
	}
	for _, conversion := range p.conversions {
		c.checkNegative(conversion)
	}
	for _, fn := range p.funcs {
		c.checkHelper(fn)
	}
	c.verdicts = slices.DeleteFunc(c.verdicts, func(v Verdict) bool { return !v.Pos.IsValid() })
	slices.SortStableFunc(c.verdicts, func(a, b Verdict) int { return p.ordinal(a.Pos) - p.ordinal(b.Pos) })
	if verbose {
		return c.verdicts
	}
	return oncePerReadings(c.verdicts)
}

// oncePerReadings keeps the first of the faults that one guard would cure, and relates the others to it.
func oncePerReadings(all []Verdict) (kept []Verdict) {
	first := map[readings]int{}
	for _, v := range all {
		if i, ok := first[v.readings]; ok && v.readings.fn != nil {
			kept[i].Related = append(kept[i].Related, analysis.RelatedInformation{Pos: v.Pos, End: v.End, Message: "this total restarts with it"})
			continue
		}
		first[v.readings], kept = len(kept), append(kept, v)
	}
	return kept
}

// A fault is a rule's judgement, before it is given a position.
type fault struct {
	kind     Kind
	message  string // it follows the operation's source text
	evidence token.Pos
	why      string   // what there is to see there
	fix      string   // the operation's right form, if that is certain
	readings readings // of a restart
}

func faultf(kind Kind, format string, args ...any) *fault {
	return &fault{kind: kind, message: fmt.Sprintf(format, args...)}
}

func (f *fault) see(pos token.Pos, why string) *fault {
	f.evidence, f.why = pos, why
	return f
}

// report records the fault, which may be nil, and reports whether the instruction has one.
func (c *checker) report(at ssa.Instruction, f *fault) bool {
	if f == nil || c.faulty[at] {
		return c.faulty[at]
	}
	c.faulty[at] = true
	s := c.syntaxOf(at)
	v := c.verdict(at, s, f.kind, s.text()+" "+f.message)
	v.readings = f.readings
	if f.evidence.IsValid() {
		v.Related = []analysis.RelatedInformation{{Pos: f.evidence, Message: f.why}}
	}
	if f.fix != "" && c.canRewrite(s) {
		v.SuggestedFixes = []analysis.SuggestedFix{{
			Message:   "Replace with " + f.fix,
			TextEdits: []analysis.TextEdit{{Pos: v.Pos, End: v.End, NewText: []byte(f.fix)}},
		}}
	}
	c.verdicts = append(c.verdicts, v)
	return true
}

// accept records why an operation is right, if that is wanted.
func (c *checker) accept(at ssa.Instruction, reason string) {
	if c.verbose && !c.faulty[at] {
		s := c.syntaxOf(at)
		c.verdicts = append(c.verdicts, c.verdict(at, s, "", s.text()+" "+reason))
	}
}

func (c *checker) verdict(at ssa.Instruction, s syntax, kind Kind, message string) Verdict {
	v := Verdict{Diagnostic: analysis.Diagnostic{Pos: at.Pos(), Message: message}, Kind: kind}
	if s.node != nil {
		v.Pos, v.End = s.node.Pos(), s.node.End()
	}
	for _, operand := range at.Operands(nil) {
		v.operands = append(v.operands, *operand)
	}
	return v
}

// checkCall judges a call of min, cmp.Compare and the like, or of another package's helper.
func (c *checker) checkCall(call ssa.CallInstruction) {
	if c.verbose && slices.ContainsFunc(c.pairsOf(call.Common()), func(pr pair) bool { return pr.Use == modular }) {
		c.accept(call, "compares modulo the range, which is right while the two are less than half a lap apart")
	}
	if call.Value() == nil || c.callee(call.Common()) != nil {
		return
	}
	args := call.Common().Args
	if !slices.ContainsFunc(args, func(v ssa.Value) bool { return c.held(bare(v).Type()).narrow() }) && len(c.imported) == 0 && len(c.clocks) == 0 {
		return
	}
	if name, _ := calleeName(call.Value()); ordersOperands(name) {
		c.report(call, c.judgeIn(ordered, call, call, args[0], args[len(args)-1]))
	}
	for _, pr := range c.pairsOf(call.Common()) {
		c.report(call, c.judgeIn(pr.Use, call, call, args[pr.X], args[pr.Y]))
	}
	c.checkInstant(call.Value())
}

// checkHelper judges a helper's operations by the arguments of each call. The
// fault is the helper's if it is wrong for all calls, or if a guard is missing.
func (c *checker) checkHelper(fn *ssa.Function) {
	for _, pr := range c.helpers[fn] {
		if c.faulty[pr.at] {
			continue
		}
		judge := func(call ssa.CallInstruction, at ssa.Instruction) *fault {
			return c.judgeIn(pr.Use, call, at, call.Common().Args[pr.X], call.Common().Args[pr.Y])
		}
		wrong := slices.DeleteFunc(slices.Clone(c.callers[fn]), func(call ssa.CallInstruction) bool { return judge(call, call) == nil })
		if len(wrong) > 0 && (len(wrong) == len(c.callers[fn]) || pr.Use == subtracted) {
			f := judge(wrong[0], pr.at)
			f.fix = ""
			c.report(pr.at, f)
			continue
		}
		for _, call := range wrong {
			c.report(call, judge(call, call))
		}
	}
}

// judgeIn judges what a call does with two values, and words it for the instruction at.
func (c *checker) judgeIn(u use, call, at ssa.Instruction, x, y ssa.Value) *fault {
	switch u {
	case ordered:
		return c.judgeOrder(at, x, y)
	case widened:
		return c.judgeWidened(at, x, y)
	case subtracted:
		if !c.isCompared(call.Parent(), x, y) && !c.atLeast(x, y, call) {
			return c.judgeRestart(call, at, x, y)
		}
	}
	return nil
}
