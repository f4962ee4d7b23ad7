package csp

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/csp/traces"
	"github.com/seqvet/seqvet/internal/spell"
)

// A Verdict is the answer to a specification.
type Verdict struct {
	Outcome Outcome
	Message string
	Where   token.Pos // the cause of an undecided one, if it has a place
	Run               // that violates it, or else the empty run
}

// An Outcome is the short form of a verdict.
type Outcome uint8

// The outcomes.
const (
	Holds Outcome = iota // within the bounds
	Violated
	Undecided
)

// Traces checks that every run of fn is allowed by the expression, and completes it.
// An error is a fault of the specification.
func (p *Program) Traces(fn *ssa.Function, expression string) (Verdict, error) {
	channels, _ := p.names()
	automaton, events, err := traces.Parse(expression, func(name string) bool { return channels[name] })
	if err != nil {
		return Verdict{}, err
	}
	s, err := p.observe(p.function(fn), events)
	if err != nil {
		return Verdict{}, err
	}
	if err := neverOccurs(events, s); err != nil {
		return Verdict{}, err
	}
	check := refinement{search: s, monitor: traces.NewMonitor(automaton), completes: true, spec: "the specification"}
	return check.verdict(), nil
}

// Refines checks that every trace of fn is one of another function. args holds
// that function's name and then the events.
func (p *Program) Refines(fn *ssa.Function, args string) (Verdict, error) {
	fields := strings.Fields(args)
	if len(fields) < 2 {
		return Verdict{}, errors.New("it needs the name of a function, and then the events to compare")
	}
	name := strings.TrimRight(fields[0], ",:")
	found, err := p.Function(name)
	if found == nil {
		return Verdict{}, cmp.Or(err, fmt.Errorf("the package has no function %s%s", name, spell.Hint(name, p.FunctionNames())))
	}
	if found == fn {
		return Verdict{}, fmt.Errorf("%s is compared with itself", name)
	}
	other := p.function(found)
	events, err := traces.ParseList(strings.Join(fields[1:], " "))
	if err == nil && len(events) == 0 {
		err = errors.New("it names no event")
	}
	if err != nil {
		return Verdict{}, err
	}
	spec, err := p.observe(other, events)
	if err != nil {
		return Verdict{}, err
	}
	s, _ := p.observe(p.function(fn), events) // the same events resolved just now
	if err := neverOccurs(events, s, spec); err != nil {
		return Verdict{}, err
	}
	if why, where := spec.uncertainty(true); why != "" {
		return Verdict{Outcome: Undecided, Where: where, Message: fmt.Sprintf("cannot tell which traces %s has: %s", other.title(), why)}, nil
	}
	check := refinement{search: s, monitor: traces.NewMonitor(spec.automaton()), spec: other.title()}
	return check.verdict(), nil
}

// observe explores all runs of fn, with the events on its arcs.
func (p *Program) observe(fn *function, events []traces.Event) (*search, error) {
	w, err := p.newWatch(events)
	if err != nil {
		return nil, err
	}
	s := &search{machine: p.newMachine(wholeScenario(fn)), budget: specBudget, leads: true, seen: map[uint64]int32{}, variants: map[uint64]int{}}
	s.watch = w
	s.explore()
	return s, nil
}

// uncertainty says why the graph may lack runs or, if exact, why it may have too many.
func (s *search) uncertainty(exact bool) (why string, where token.Pos) {
	if unsure := s.watch.unsure; unsure != nil {
		return unsure.Text, unsure.Pos
	}
	if len(s.gaps) > 0 {
		return s.gaps[0], token.NoPos
	}
	if i := slices.IndexFunc(s.nodes, func(n node) bool { return n.doubtAt != nil }); exact && i >= 0 {
		return "a step depends on a value or on code that the model does not follow", s.nodes[i].doubtAt.position()
	}
	return "", token.NoPos
}

// neverOccurs keeps a specification from drifting away from the code.
func neverOccurs(events []traces.Event, searches ...*search) error {
	occurs := map[traces.Event]bool{}
	var roots []string
	for _, s := range searches {
		if why, _ := s.uncertainty(false); why != "" {
			return nil
		}
		for _, n := range s.nodes {
			for _, a := range n.arcs {
				for _, label := range a.events {
					occurs[events[label]] = true
				}
			}
		}
		roots = append(roots, s.scenario.root().title())
	}
	for _, e := range events {
		if !occurs[e] {
			return fmt.Errorf("%s never occurs in a run of %s", e, strings.Join(roots, " or "))
		}
	}
	return nil
}

// automaton returns the search's graph with only its events.
func (s *search) automaton() *traces.Automaton {
	a := new(traces.Automaton)
	for range len(s.nodes) + 1 { // the last is the exit
		a.AddState()
	}
	for from, n := range s.nodes {
		for _, arc := range n.arcs {
			at := from
			for _, label := range arc.events {
				next := a.AddState()
				a.AddArc(at, label, next)
				at = next
			}
			if arc.to != toExit {
				a.AddArc(at, traces.Hidden, int(arc.to))
			}
		}
	}
	return a
}

// A refinement runs a monitor beside a search's graph.
type refinement struct {
	*search
	monitor   *traces.Monitor
	completes bool // a run must end where the monitor accepts
	spec      string
	pairs     []pair
	index     map[[2]int]int
}

type pair struct {
	node, state int
	parent      int
	by          *arc
}

// A violation is a pair at which a run ends or is trapped too early, or an arc from it that is refused.
type violation struct {
	pair    int
	refused *arc
}

func (r *refinement) verdict() Verdict {
	root, run := r.scenario.root().title(), Run{scenario: r.scenario, watch: r.watch}
	certain, doubted := r.violations()
	why, where := r.uncertainty(false)
	switch {
	case certain != nil && r.watch.unsure == nil:
		return r.violated(*certain)
	case why == "" && doubted != nil:
		why, where = "a run that breaks it depends on a value or on code that the model does not follow", r.doubtOf(*doubted).position()
	case why == "":
		return Verdict{Outcome: Holds, Run: run, Message: fmt.Sprintf("holds within the bounds, in all %d states of %s", len(r.nodes), root)}
	}
	return Verdict{Outcome: Undecided, Where: where, Run: run, Message: fmt.Sprintf("cannot tell whether %s keeps to %s: %s", root, r.spec, why)}
}

func (r *refinement) doubtOf(v violation) *instr {
	if v.refused != nil {
		return v.refused.doubtAt
	}
	return r.nodes[r.pairs[v.pair].node].doubtAt
}

// violations returns the shortest violation that is free of doubt, and the shortest that is not.
func (r *refinement) violations() (certain, doubted *violation) {
	note := func(v violation) {
		if r.doubtOf(v) == nil {
			certain = cmp.Or(certain, &v)
		} else {
			doubted = cmp.Or(doubted, &v)
		}
	}
	if len(r.nodes) == 0 {
		return nil, nil
	}
	r.pairs, r.index = []pair{{parent: -1}}, map[[2]int]int{{}: 0}
	for i := 0; i < len(r.pairs) && certain == nil; i++ {
		if len(r.pairs)+r.monitor.Work > r.budget.steps/10 {
			r.gap("the step budget ran out")
			return certain, doubted
		}
		at := r.pairs[i]
		n := &r.nodes[at.node]
		if r.completes && n.terminal && !r.monitor.Accepts(at.state) {
			note(violation{pair: i})
		}
		for j := range n.arcs {
			key := [2]int{int(n.arcs[j].to), r.after(at.state, n.arcs[j].events)}
			if _, seen := r.index[key]; key[1] == traces.Refused {
				note(violation{i, &n.arcs[j]})
			} else if !seen && key[0] != toExit {
				r.index[key], r.pairs = len(r.pairs), append(r.pairs, pair{key[0], key[1], i, &n.arcs[j]})
			}
		}
	}
	if certain == nil && r.completes {
		traps(len(r.pairs), r.successors, func(members []int) {
			if !slices.ContainsFunc(members, func(i int) bool { return r.monitor.Accepts(r.pairs[i].state) }) {
				note(violation{pair: slices.Min(members)})
			}
		})
	}
	return certain, doubted
}

func (r *refinement) successors(i int) []int {
	return r.nodes[r.pairs[i].node].exits(func(a arc) int {
		if next, ok := r.index[[2]int{int(a.to), r.after(r.pairs[i].state, a.events)}]; ok {
			return next
		}
		return -1
	})
}

func (r *refinement) after(state int, events []int) int {
	for _, label := range events {
		if state != traces.Refused {
			state = r.monitor.Step(state, label)
		}
	}
	return state
}

func (r *refinement) violated(v violation) Verdict {
	var arcs []*arc
	if v.refused != nil {
		arcs = append(arcs, v.refused)
	}
	for at := r.pairs[v.pair]; at.parent >= 0; at = r.pairs[at.parent] {
		arcs = append(arcs, at.by)
	}
	run := Run{scenario: r.scenario, watch: r.watch}
	var labels []int
	for _, a := range slices.Backward(arcs) {
		labels = append(labels, a.events...)
	}
	run.path = r.concretize(arcs)
	r.journal = newJournal()
	r.replay(run.path)
	for _, g := range r.goroutines {
		if v.refused == nil && r.nodes[r.pairs[v.pair].node].terminal && g.op.kind != opIdle && !g.isHelper() {
			r.log(g, g.op.site, "blocks for ever "+g.waiting())
		}
	}
	run.Trace = r.journal.major()
	return Verdict{Outcome: Violated, Run: run, Message: r.complaint(v, labels)}
}

// concretize finds the moves that follow the arcs from the first state. An arc's own moves
// number the goroutines as the first visit to its node did, which another visit need not.
func (r *refinement) concretize(reversed []*arc) (path []move) {
	r.begin()
	for _, a := range slices.Backward(reversed) {
		from := r.state
		for _, mv := range r.moves(nil) {
			via := r.advance(from, mv, nil)
			if to, seen := r.seen[r.fingerprint().full]; slices.Equal(r.events, a.events) && (r.end == running && seen && to == a.to || r.end == exited && a.to == toExit) {
				path = append(path, via...)
				break
			}
		}
	}
	return path
}

func (r *refinement) complaint(v violation, labels []int) string {
	var done, allowed []string
	state, refused := 0, ""
	for _, label := range labels {
		next := r.monitor.Step(state, label)
		if next == traces.Refused {
			refused = r.watch.events[label].String()
			break
		}
		state, done = next, append(done, r.watch.events[label].String())
	}
	for label, e := range r.watch.events {
		if r.monitor.Step(state, label) != traces.Refused {
			allowed = append(allowed, e.String())
		}
	}
	root, after, next := r.scenario.root().title(), fmt.Sprintf("after %q", strings.Join(done, " ")), strings.Join(allowed, " or ")
	if len(done) == 0 {
		after = "before any event"
	}
	switch {
	case refused != "" && len(done) == 0:
		return fmt.Sprintf("%s can begin with %s, where %s allows %s", root, refused, r.spec, cmp.Or(next, "no event"))
	case refused != "":
		return fmt.Sprintf("%s can do %s %s, where %s allows %s", root, refused, after, r.spec, cmp.Or(next, "nothing more"))
	case r.nodes[r.pairs[v.pair].node].terminal:
		return fmt.Sprintf("%s can end %s; %s still expects %s", root, after, r.spec, next)
	}
	return fmt.Sprintf("%s can go on for ever %s without completing %s, which expects %s", root, after, r.spec, next)
}
