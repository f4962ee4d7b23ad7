package paths

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
)

// event returns the state after e, and whether the duty is still open.
func (w *walk) event(at outline.Point, e *outline.Event, s state) (state, bool) {
	switch {
	case e == w.stop:
		w.leak(e, s)
		return s, false
	case w.start != nil && at == *w.start && w.stop == nil:
		w.repeat(e, s)
		return s, false
	case e.IsCall():
		return w.call(e, s)
	case e.Op == outline.Assign:
		return w.assign(e.Args[0], e.Args[1], s)
	case e.Op == outline.Escape:
		kept := slices.ContainsFunc(e.Args, func(arg outline.Ref) bool { return w.carries(arg, s) })
		w.Kept = w.Kept || kept
		return s, !kept
	}
	w.exit(e, s)
	return s, false
}

// repeat handles a loop that comes back to the start with the duty open.
func (w *walk) repeat(start *outline.Event, s state) {
	carried := slices.ContainsFunc(s.aliases, func(a alias) bool {
		return a.root != w.subject.Root && (w.fn.Places[a.root].Origin == outline.Merge || strings.Contains(a.steps, outline.Element))
	})
	switch {
	case w.rule.Lock && !carried:
		w.leak(start, s)
	case w.subject.Root >= start.Result && start.Result != outline.Nothing && w.owned && !carried:
		w.leak(start, s)
	}
}

// carries reports whether the duty goes wherever ref goes.
func (w *walk) carries(ref outline.Ref, s state) bool {
	steps, ok := s.inside(w.fn.Places[ref])
	return ok && (w.owned || steps == "") || w.closureActs(ref, s)
}

func (w *walk) assign(to, from outline.Ref, s state) (state, bool) {
	target := w.fn.Places[to]
	truth, known := s.truth(from)
	next := s.with(to, truth, known)
	local := target.Origin == outline.Fresh && target.Index == w.body || target.Origin == outline.Variable || target.Origin == outline.Volatile && w.body == 0
	if w.closureActs(from, s) {
		return s, false
	}
	if s.hasPart(target) {
		return next, true // the object refers to itself
	}
	if !local && w.carries(from, s) {
		w.Kept = true
		return s, false
	}
	if steps, ok := s.inside(w.fn.Places[from]); ok {
		next = next.withAlias(target, steps)
	}
	return next, true
}

func (w *walk) exit(e *outline.Event, s state) {
	if w.rule.Lock && w.start == nil && w.stop == nil {
		w.Met = w.Met || s.depth <= 0
	}
	if w.stop != nil {
		return
	}
	for _, result := range e.Args {
		place := w.fn.Places[result]
		// The caller has its own argument already, so getting it back tells it nothing.
		given := !w.owned && place.Origin == outline.Param && place.Steps == ""
		if _, ok := s.inside(place); ok && !given || s.hasPart(place) && outline.Field(place.Steps) == "http.Response.Body" {
			w.Returned = true
			return
		}
		if w.closureActs(result, s) {
			return
		}
	}
	w.leak(e, s)
}

// closureActs reports whether ref is a closure that may meet the need or pass it
// on, and if so records that.
func (w *walk) closureActs(ref outline.Ref, s state) bool {
	place := w.fn.Places[ref]
	if place.Origin != outline.Closure || place.Steps != "" {
		return false
	}
	return w.absorb(w.closure(place.Index, s))
}

// absorb records what a callee did, and reports whether that settles the duty.
func (w *walk) absorb(inner Outcome) bool {
	if inner.Met {
		w.Met = true
		return true
	}
	w.Kept, w.Lost = w.Kept || inner.Kept || inner.Returned, w.Lost || inner.Lost
	return inner.Handed()
}

// deferredEarlier reports whether a call that was deferred before the start meets the need.
func (w *walk) deferredEarlier(s state) bool {
	if w.earlier == nil {
		w.earlier = new(w.earlierDefers())
	}
	w.Steps += len(*w.earlier)
	probe := *w
	probe.Outcome = Outcome{}
	return slices.ContainsFunc(*w.earlier, func(e *outline.Event) bool {
		_, open := probe.call(e, s)
		return !open && probe.Met
	})
}

// earlierDefers returns the deferred calls that lie on some way to the start.
func (w *walk) earlierDefers() (defers []*outline.Event) {
	body := &w.fn.Bodies[w.body]
	leads := body.LeadTo(w.start.Block, -1)
	for at, e := range w.fn.Events() {
		if e.Op != outline.Defer || at.Body != w.body {
			continue
		}
		if at.Block == w.start.Block && at.Index < w.start.Index || !body.Dominates(w.start.Block, at.Block) && leads[at.Block] {
			defers = append(defers, e)
		}
	}
	return defers
}
