package paths

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

// newWalk prepares to follow the rule's subject at the site.
func (sc *Scope) newWalk(site Site, r *rule.Rule) (w walk, s state, ok bool) {
	on := r.SubjectAt(site.Called())
	ref, ok := on.Of(site.Event(), site.Called())
	w = walk{scope: sc, rule: r, fn: site.Function, body: site.Body, subject: site.Places[ref], global: on.Role == rule.Nothing}
	if !w.global {
		s = s.withAlias(w.subject, r.Field)
		if r.Outlet != "" {
			s = s.withAlias(w.subject, r.Outlet+borrows)
		}
		w.owned = on.Role == rule.Result || !r.Lock && isLocal(w.subject)
	}
	return w, s, ok
}

// isLocal reports whether the function made the object, or got it from a call.
func isLocal(place outline.Place) bool {
	switch place.Origin {
	case outline.Result, outline.Fresh, outline.Variable, outline.Volatile, outline.Merge:
		return !strings.Contains(place.Steps, outline.Element)
	}
	return false
}

// After checks a rule of the family Then or Loop at a call.
func (sc *Scope) After(site Site, r *rule.Rule) Outcome {
	if site.Event().Op == outline.Defer && r.Needs[0] == outline.FuncValue {
		return Outcome{Leaks: []*outline.Event{site.Event()}} // "defer f()" for "defer f()()"
	}
	w, s, ok := sc.newWalk(site, r)
	if !ok || site.Event().Op != outline.Call {
		return Outcome{}
	}
	w.start = &site.Point
	s = w.known(site.Block, s)
	// The call has succeeded, or the loop is over.
	for i, result := range site.Called().Results {
		if result.Class == outline.Error || result.Class == outline.Bool && saysSuccess(site.Called(), i) {
			s = s.with(site.Event().Result+outline.Ref(i), result.Class == outline.Bool && r.Family == rule.Then, true)
		}
	}
	// Most duties are met in plain sight, so helpers are read only to clear up a leak.
	quick := w
	quick.shallow = true
	quick.run(site.Block, site.Index+1, s)
	if outcome := quick.finish(); len(outcome.Leaks) == 0 && (outcome.Met || len(quick.loans) == 0 || r.Group != "") {
		return outcome
	}
	w.run(site.Block, site.Index+1, s)
	outcome := w.finish()
	switch {
	case len(outcome.Leaks) == 0:
	case r.Family == rule.Then && w.undoneInline(site):
		return Outcome{Lost: true, Excuse: "the function undoes the call's work by itself"}
	case r.SubjectAt(site.Called()).Role != rule.Result:
		return w.excuse(site, outcome)
	case r.Group == "" && IsAcquireName(site.Short) && site.CallCount() == 1:
		return Outcome{Lost: true, Excuse: "the function is a wrapper that acquires for its caller"}
	}
	return outcome
}

// objectOf returns the operand of a needed call that stands for a subject which is no result.
func objectOf(e *outline.Event, on rule.Subject) outline.Ref {
	if on.Role == rule.Argument {
		return e.Args[len(e.Args)-1]
	}
	return e.Args[0]
}

func saysSuccess(callee *outline.Callee, result int) bool { return result == len(callee.Results)-1 }

// Stray returns a needed call that the function makes on an object that does not need it.
func (sc *Scope) Stray(site Site, r *rule.Rule) *outline.Event {
	on := r.SubjectAt(site.Called())
	subject, _ := on.Of(site.Event(), site.Called())
	deferred := map[outline.Ref][]outline.Point{}
	for at, e := range site.Events() {
		if e.Op == outline.Defer && len(e.Args) > 0 && len(deferred[e.Args[0]]) < farthest {
			deferred[e.Args[0]] = append(deferred[e.Args[0]], at)
		}
		if !e.IsCall() || len(e.Args) == 0 || slices.Contains(e.Args, subject) || !r.MetBy(site.Callee(e), false) || !site.Precedes(site.Point, at) {
			continue
		}
		if on.Role != rule.Result && on.Role != rule.Nothing && !sc.acquires(site.Function, r, objectOf(e, on)) {
			return e
		}
		// Two are acquired, and one of them is released twice.
		if e.Op == outline.Defer && slices.ContainsFunc(deferred[e.Args[0]], func(twin outline.Point) bool {
			return site.At(twin).Callee == e.Callee && slices.Equal(site.At(twin).Args, e.Args) && site.Precedes(twin, at)
		}) {
			return e
		}
	}
	return nil
}

// AlwaysHeldAt reports whether every path to the exit has passed the site, and no needed call since.
func (s Site) AlwaysHeldAt(r *rule.Rule, exit *outline.Event) bool {
	var end outline.Point
	for at, e := range s.Events() {
		if e == exit {
			end = at
		}
	}
	body := &s.Bodies[s.Body]
	for block, between := range body.LeadTo(end.Block, s.Block) {
		events := body.Blocks[block].Events
		if int32(block) == s.Block {
			events = events[s.Index:]
		}
		if between && slices.ContainsFunc(events, func(e outline.Event) bool {
			return e.IsCall() && r.MetBy(s.Callee(&e), true) && e.Args[0] == s.Event().Args[0]
		}) {
			return false
		}
	}
	return s.Precedes(s.Point, end)
}
