package csp

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A Caveat is a reason that a fault may not matter.
type Caveat uint8

// The caveats.
const (
	Certain      Caveat = iota
	ShortLived          // a goroutine is left behind by main or by a test, or a test goes wrong only if its surroundings do
	UnusualInput        // the run needs an empty input, inputs of different sizes, or a call with its arguments swapped
)

func (s *search) caveat(c candidate) Caveat {
	switch {
	case s.scenario.isLead(), c.lead && s.scenario.isTest:
		return ShortLived
	case c.lead, s.scenario.mirrored && !changesTwins(s.scenario.root()):
		return UnusualInput
	case c.isLeak && (s.scenario.isShortLived() || s.failsToStart(c)):
		return ShortLived
	}
	return Certain
}

var setsUp = regexp.MustCompile(`^(New|Serve|Listen|Start)([A-Z]|$)`)

// failsToStart reports whether the root sets up a service, and gives up before it has waited for anything. As a rule the process ends next.
func (s *search) failsToStart(c candidate) bool {
	root := s.scenario.root()
	if !setsUp.MatchString(root.Name()) || !returnsError(root.Signature) {
		return false
	}
	s.replay(s.pathTo(c.node))
	return !s.rootWaited && s.marks&returned != 0
}

// premises are what a run takes for granted, counted as it is described.
type premises struct {
	assumptions int  // about inputs, other than that a call fails or succeeds
	signalled   bool // the process has had a signal
	fed         bool // a value has come on a channel that is outside the model
}

func (m *machine) notePremises(g *goroutine, mv move, step Step) {
	p := &m.journal.premises
	switch op := &g.op; {
	case op.kind == opCount, op.kind == opBranch && !op.at.fn.inPrelude:
		aboutError := slices.ContainsFunc([]string{" fails", " succeeds", "== nil", "rr != nil"}, func(end string) bool { return strings.HasSuffix(step.Text, end) })
		if !aboutError && !m.resolve(op.on).isKnown() {
			p.assumptions++
		}
	case op.kind == opComm && mv.traits&outside != 0 && !op.cases[mv.way].send:
		ch := m.resolve(op.cases[mv.way].ch)
		p.signalled = p.signalled || ch.kind == channel && m.heap[ch.ref].has(foreign)
		p.fed = p.fed || ch.kind == unknown
	}
}

// doubts gives the caveat of a witness that is true to the code, but of a sort that is seldom a bug in it.
func (m *machine) doubts(kind FaultKind) Caveat {
	switch p := m.journal.premises; {
	case p.signalled && kind != Panic && !m.scenario.root().isMain():
		return ShortLived
	case kind == Relock && p.assumptions > maxLockAssumptions, m.scenario.concurrent && m.scenario.usage == nil && kind != Relock && p.assumptions > maxAssumptions:
		return UnusualInput // inputs are tied to each other in ways that the model cannot see
	case kind == Panic && p.fed && m.crashes[0].op.kind == opAdd:
		return UnusualInput // whoever sent the value may have counted it
	}
	return Certain
}

// startsNone reports whether the root has passed by each of its several go statements. Settings that turn all of them off are unusual.
func (m *machine) startsNone() bool {
	statements := 0
	for _, e := range m.scenario.root().edges {
		statements += int(boolean(e.kind == starts).n)
	}
	return m.started == 1 && statements > 1 && m.chose
}

// isCommand guesses whether f is the body of a program: it has the form of a subcommand, or main leaves the work to it.
func (p *Program) isCommand(f *function) bool {
	if params := f.Signature.Params(); params.Len() > 0 && f.Signature.Results().Len() <= 1 {
		last := params.At(params.Len() - 1)
		owner := ssax.TypeName(params.At(0).Type())
		if last.Name() == "args" && last.Type().String() == "[]string" && p.pkg.Pkg.Name() == "main" || strings.HasSuffix(owner, "/cobra.Command") {
			return true
		}
	}
	main := p.pkg.Func("main")
	if main == nil || !p.function(main).isMain() || f.weight <= lightFunction/3 {
		return false
	}
	callsOnce := func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(in ssa.Instruction) bool {
			call, ok := in.(*ssa.Call)
			return ok && call.Call.Value == f.Function
		}) && !inLoop(b)
	}
	return slices.ContainsFunc(main.Blocks, callsOnce)
}

// inLoop reports whether b can follow itself.
func inLoop(b *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for pending := slices.Clone(b.Succs); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next], pending = true, append(pending, next.Succs...)
		}
	}
	return seen[b]
}

// changesTwins reports whether f changes both of two objects of one type, as a transfer does. One that
// merges or compares them is rarely called both ways round at once.
func changesTwins(f *function) bool {
	changed := map[string]ssa.Value{}
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			target := changedBy(in)
			if target == nil {
				continue
			}
			base := baseOf(target)
			if name := ssax.TypeName(base.Type()); changed[name] == nil {
				changed[name] = base
			} else if name != "" && changed[name] != base {
				return true
			}
		}
	}
	return false
}

// changedBy returns the address or map that in writes to, or the receiver of a method of the package that stores something.
func changedBy(in ssa.Instruction) ssa.Value {
	switch in := in.(type) {
	case *ssa.Store:
		return in.Addr
	case *ssa.MapUpdate:
		return in.Map
	case *ssa.Call:
		callee := in.Call.StaticCallee()
		stores := func(b *ssa.BasicBlock) bool {
			return slices.ContainsFunc(b.Instrs, func(in ssa.Instruction) bool {
				_, isCall := in.(*ssa.Call)
				return !isCall && changedBy(in) != nil && baseOf(changedBy(in)) == callee.Params[0]
			})
		}
		if callee != nil && callee.Signature.Recv() != nil && slices.ContainsFunc(callee.Blocks, stores) || in.Call.Value.Name() == "delete" {
			return in.Call.Args[0]
		}
	}
	return nil
}
