package trace

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// A Trace is what the code does on the path that a contract selects.
type Trace struct {
	Problems []Remark // what cannot be followed; with any, the rest is not to be trusted
	Notes    []Remark
	*run
	chosen   []*flow.Rule // by a draft
	silenced []flow.Place // likewise
	onError  map[flow.Path]outcome
}

// A run is a machine that has stopped.
type run struct {
	*machine
	result []fact
	err    value
	pos    token.Pos
}

// An outcome is what follows a call's error.
type outcome struct {
	policy string
	after  []flow.Path
}

func (code *Code) run(c *flow.Contract, how settings) *run {
	m := &machine{
		Code: code, Subject: c.Subject, contract: c, settings: how,
		state:     state{given: c.Given, skipped: c.Skipped, pending: zero{}},
		variables: map[types.Object]*cell{}, heap: map[flow.Path]*cell{}, sorted: map[flow.Path]bool{},
	}
	r, decl := &run{machine: m, err: zero{}, pos: c.Func.Pos()}, code.Bodies[c.Func]
	if decl == nil {
		m.refuse(r.pos, "it has no body in Go")
		return r
	}
	fn, in := &function{object: c.Func}, invocation{&ast.CallExpr{Fun: decl.Name}, c.Func.Signature(), nil}
	if c.Receiver != nil {
		fn.receiver = ref{flow.Path(c.Receiver.Name()), c.Receiver.Type()}
	}
	for _, param := range c.Params {
		if flow.IsContext(param.Type()) {
			in.args = append(in.args, new(unknown))
		} else {
			in.args = append(in.args, ref{flow.Path(param.Name()), param.Type()})
		}
	}
	results := m.invoke(in, fn)
	if !isTuple(results) {
		results = tuple{results}
	}
	r.finish(results.(tuple))
	return r
}

func (r *run) finish(results tuple) {
	if r.Result.Fails {
		r.err = results[len(results)-1]
	}
	for i, at := range r.Result.Places {
		if !isFailure(r.err) {
			r.result = r.describe(r.result, "result"+r.Result.Step(i), r.Func.Signature().Results().At(at).Type(), results[at], r.pos)
		}
	}
	switch {
	case r.steps > maxSteps:
		r.problems = []Remark{{Pos: r.pos, Text: fmt.Sprintf("it takes more than %d steps to follow; give its parts contracts of their own", maxSteps)}}
	case r.panicked != nil && r.problems == nil:
		r.trouble(r.panicked.Pos(), "it reaches %s on this path; select another with //seqvet:values", brief(r.panicked))
	case r.unjoined.Pos.IsValid():
		r.trouble(r.unjoined.Pos, "it does not wait for a goroutine that calls %s; wait with errgroup or sync.WaitGroup", r.unjoined.Text)
	}
}

// Follow traces the function. For a blank contract it first chooses the values that lead along the main path.
func (code *Code) Follow(c *flow.Contract) *Trace {
	t := &Trace{onError: map[flow.Path]outcome{}}
	if c.Blank {
		first := code.run(c, settings{choosing: true})
		if isFailure(first.err) || first.calls == nil { // going on past each return has led nowhere
			first = code.run(c, settings{choosing: true, eager: true})
		}
		first.agreeOnUnits()
		t.chosen, t.silenced, c = first.given[len(c.Given):], first.skipped[len(c.Skipped):], first.view()
	}
	t.run = code.run(c, settings{})
	if t.Problems, t.Notes = distinct(t.problems), t.notes; t.Problems != nil {
		return t
	}
	for _, made := range t.calls {
		if !made.op.Out.Fails || t.failsAlready(made) {
			continue
		}
		if c.Blank { // a logger may appear only once a call has failed
			more := code.run(c, settings{choosing: true, failing: made.site}).skipped
			t.silenced, c.Skipped = slices.Concat(t.silenced, more[len(c.Skipped):]), more
		}
		failed := code.run(c, settings{failing: made.site})
		t.Notes = slices.Concat(t.Notes, failed.special)
		if failed.problems != nil {
			t.Notes = add(t.Notes, Remark{Pos: failed.problems[0].Pos, Text: fmt.Sprintf("an error of %s cannot be followed: %s", made.site, failed.problems[0].Text)})
		} else {
			t.onError[made.site] = t.judge(made, failed)
		}
	}
	t.Notes = distinct(t.Notes)
	return t
}

func (t *Trace) failsAlready(made call) bool {
	return slices.ContainsFunc(t.given, func(r *flow.Rule) bool {
		return r.Target.Path.Under(made.site) && strings.TrimLeft(string(r.Target.Path[len(made.site):].Shape()), "[]") == ".err"
	})
}

// distinct keeps the first remark about each place, in the order of the run.
func distinct(remarks []Remark) (first []Remark) {
	seen := map[token.Pos]bool{}
	for _, remark := range remarks {
		if !seen[remark.Pos] {
			seen[remark.Pos], first = true, append(first, remark)
		}
	}
	return first
}

// judge compares the run in which a call fails with the one in which none does.
func (t *Trace) judge(made call, failed *run) (o outcome) {
	for _, later := range failed.calls {
		usual := func(c call) bool { return c.pos == later.pos && c.site == later.site }
		if later.late && !slices.Contains(o.after, later.op.Name) && !slices.ContainsFunc(t.calls, usual) {
			o.after = append(o.after, later.op.Name)
		}
	}
	if isFailure(failed.err) || derived(failed.err).injected {
		o.policy = flow.Return
		return o
	}
	lost := []flow.Path{made.site}
	isLost := func(f fact) bool {
		return slices.ContainsFunc(lost, func(site flow.Path) bool { return f.source.Under(site) || f.target.Under(site) })
	}
	for _, c := range t.calls {
		if slices.ContainsFunc(slices.Concat(t.counts(c), c.facts), isLost) {
			lost = append(lost, c.site)
		}
	}
	kept, skips, goesOn := failed.lines(), len(made.loops) == 1, true
	for _, f := range t.facts() {
		holds := f.kind == unchecked || f.kind == unordered || kept[f.line()]
		perElement := skips && (f.source == made.loops[0] && f.kind == counted || len(f.target.Variables()) > 0)
		goesOn = goesOn && (holds || isLost(f))
		skips = skips && (perElement || holds || isLost(f))
		if skips && f.kind == counted && f.source == made.loops[0] && t.madeAt(f.target) < 0 && holds {
			skips = false // this list keeps the element
		}
	}
	switch {
	case goesOn && !slices.ContainsFunc(t.calls, func(c call) bool { return !slices.Contains(lost, c.site) && !kept["call "+string(c.site)] }):
		o.policy = flow.Continue
	case skips && !slices.ContainsFunc(t.calls, func(c call) bool { return c.loops == nil && !kept["call "+string(c.site)] }):
		o.policy = flow.Skip
	default:
		o.policy = flow.Fallback
	}
	return o
}

// counts returns a fact for each loop around the call.
func (r *run) counts(c call) (facts []fact) {
	name := c.site
	for _, over := range c.loops {
		target, source, _ := flow.Rename(name, over)
		facts = append(facts, fact{kind: counted, target: target, source: source, isLen: true, pos: c.pos})
		name += r.index(over)
	}
	return facts
}

func (r *run) facts() (all []fact) {
	for _, c := range r.calls {
		all = append(append(all, r.counts(c)...), c.facts...)
	}
	return append(all, r.result...)
}

func (r *run) lines() map[string]bool {
	lines := map[string]bool{}
	for _, f := range r.facts() {
		lines[f.line()] = true
	}
	for _, c := range r.calls {
		lines["call "+string(c.site)] = true
	}
	return lines
}

// Calls reports whether the path has a call of the operation.
func (t *Trace) Calls(op flow.Path) bool {
	return slices.ContainsFunc(t.calls, func(c call) bool { return c.op.Name == op })
}

// Draft returns the contract's lines, without "//seqvet:".
func (t *Trace) Draft() (lines []string) {
	for _, skipped := range t.silenced {
		lines = append(lines, "skip "+string(t.PartnerName(skipped.Path)))
	}
	lines = append(lines, t.choices(-1)...)
	seen := map[*unknown]flow.Path{}
	say := func(facts []fact) {
		for _, f := range facts {
			if first := seen[f.opaque]; first != "" { // one computed value in two places
				f.kind, f.source = assigned, first
			} else if f.opaque != nil {
				seen[f.opaque] = f.target
			}
			lines = append(lines, f.line())
		}
	}
	for i, c := range t.calls {
		if len(c.loops) == 0 {
			lines = append(lines, "call "+string(c.site))
		}
		say(slices.Concat(t.counts(c), c.facts))
		lines = append(lines, t.choices(i)...)
		if o, ok := t.onError[c.site]; ok {
			lines = append(lines, "onerror "+string(c.site)+" "+o.String())
		}
	}
	say(t.result)
	if cause, ok := t.err.(named); ok {
		lines = append(lines, "assign err = "+cause.text)
	} else if isFailure(t.err) {
		lines = append(lines, "assign err != nil")
	}
	return lines
}

func (o outcome) String() string {
	text := o.policy
	for i, op := range slices.Sorted(slices.Values(o.after)) {
		if i == 0 {
			text += " after"
		}
		text += " " + string(op)
	}
	return text
}

// choices returns the lines about the reply of a call, or with -1 about the parameters.
func (t *Trace) choices(call int) (lines []string) {
	for i, r := range t.chosen {
		switch narrowed := slices.ContainsFunc(t.chosen[i+1:], func(later *flow.Rule) bool { return later.Target.Path == r.Target.Path }); {
		case narrowed || t.madeAt(r.Target.Path) != call:
		case r.Counts != nil:
			lines = append(lines, fmt.Sprintf("values len(%s) %s", r.Target.Path, r.Right()))
		case r.Values != nil:
			lines = append(lines, fmt.Sprintf("values %s %s", r.Target.Path, r.Right()))
		case r.Count:
			lines = append(lines, fmt.Sprintf("times %s = %s", r.Target.Path, r.Right()))
		default:
			lines = append(lines, fmt.Sprintf("assign %s = %s", r.Target.Path, r.Right()))
		}
	}
	return lines
}
