package paths

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

func (w *walk) call(e *outline.Event, s state) (state, bool) {
	callee := w.fn.Callee(e)
	if callee.Fatal && e.Op == outline.Call {
		return s, false
	}
	if w.stop != nil && e.Op == outline.Defer {
		return s, true // it runs too late
	}
	// A helper may give a lock up for a while, so what counts is its balance.
	balance := w.rule.Lock && w.start == nil && w.stop == nil
	switch {
	case w.meets(e, callee, s):
		if balance {
			s.depth = max(s.depth-1, -1)
			return s, true
		}
		if s.depth > 0 && w.start != nil && w.counts(callee) {
			s.depth-- // this answers a later, nested call
			return s, true
		}
		w.Met, w.MetAt, w.takenBack = true, e, w.takenBack || s.lent
		return s, false
	case w.rule.Lock && w.stop == nil && isLocking(w.rule, callee) && w.is(e.Args[0], s):
		return w.relock(e, callee, s, balance)
	case w.start != nil && e.Op == outline.Call && w.rule.On.Role == rule.Receiver && !w.rule.Lock && w.rule.Covers(callee) && w.is(e.Args[0], s) &&
		w.dominated(w.block) && w.counts(callee):
		s.depth = min(s.depth+1, 3)
		return s, true
	case callee.Name == outline.Comparison:
		return s, true
	}
	next := w.results(e, callee, s)
	if w.closuresAct(e, callee, s) {
		return s, false
	}
	if w.owned && w.closureKeeps(e, callee, s) {
		if w.Kept = true; w.start == nil || e.Op != outline.Call {
			return s, false
		}
		next.lent = true
	}
	// Any function can reach a global.
	if steps, ok := s.inside(w.fn.Places[outline.Globals]); (ok || w.global) && !w.shallow && w.helper(callee, -1, steps).Met {
		w.Met = true
		return s, false
	}
	for i, arg := range e.Args {
		if steps, ok := s.inside(w.fn.Places[arg]); ok {
			if next, ok = w.pass(e, callee, i, steps, next); !ok {
				return s, false
			}
		}
	}
	return next, true
}

// counts reports whether all that the callee changes is a count.
func (w *walk) counts(callee *outline.Callee) bool {
	targets, exact := w.scope.Targets(callee)
	if !exact {
		return false
	}
	changes := slices.DeleteFunc(slices.Clone(targets[0].Bodies[0].Effects), func(e outline.Effect) bool { return !e.Kind.Changes() })
	return len(changes) == 1 && len(callee.Params) == 1 && (changes[0].Kind == outline.Raises || changes[0].Kind == outline.Lowers)
}

// isLocking reports whether the callee takes the kind of lock that the rule is about.
func isLocking(r *rule.Rule, callee *outline.Callee) bool {
	return callee.Pkg == "sync" && strings.TrimPrefix(callee.Short, "Try") == strings.TrimPrefix(rule.Short(r.Call), "Try")
}

func (w *walk) relock(e *outline.Event, callee *outline.Callee, s state, balance bool) (state, bool) {
	switch {
	case balance:
		s.depth = min(s.depth+1, 3)
	case e.Op != outline.Call || len(callee.Results) > 0:
	case strings.Contains(w.subject.Steps, outline.Element):
		w.Lost = true // it may be another element
		return s, false
	default:
		w.leak(e, s)
		return s, false
	}
	return s, true
}

// meets reports whether e is a needed call on the object.
func (w *walk) meets(e *outline.Event, callee *outline.Callee, s state) bool {
	// Nothing but their names chose Close and Rollback, so Abort or RollbackIfOpen may do as well.
	byName := w.rule.Group == rule.Closers || w.rule.ByType && w.rule.Group == "transactions"
	if !w.rule.MetBy(callee, true) && (!byName || !callee.Method || !IsEndName(callee.Short)) {
		return false
	}
	if w.global {
		return w.rule.MetBy(callee, false)
	}
	for i, arg := range e.Args {
		if i > 0 && (callee.Name == outline.FuncValue || !w.rule.MetBy(callee, false)) {
			break
		}
		steps, ok := s.inside(w.fn.Places[arg])
		if ok && (steps == "" || !w.rule.Lock && !strings.HasSuffix(steps, borrows) && (w.rule.Field == "" || w.rule.Group == "" && callee.Method)) || steps == holds {
			return true
		}
		if i == 0 && callee.Method && !w.rule.Lock && s.hasPart(w.fn.Places[arg]) {
			return true // the method of an embedded field
		}
	}
	if w.start != nil && w.fn.At(*w.start).Discarded && w.rule.On.Role == rule.Result {
		return true // the object was dropped because there is another way to reach it
	}
	return w.start != nil && w.rule.On.Role != rule.Result && len(e.Args) > 0 && w.mayAlias(objectOf(e, w.rule.On))
}

// mayAlias reports whether ref may be another name for the subject: it is the
// same field of an object that is not clearly another, and has no acquisition of its own.
func (w *walk) mayAlias(ref outline.Ref) bool {
	a, b := w.subject, w.fn.Places[ref]
	if outline.Field(a.Steps) != outline.Field(b.Steps) || w.scope.acquires(w.fn, w.rule, ref) {
		return false
	}
	named := func(p outline.Place) bool {
		return p.Origin == outline.Param || p.Origin == outline.Result || p.Origin == outline.Fresh
	}
	sameGetter := a.Origin == outline.Result && b.Origin == outline.Result && a.Index == b.Index
	closureParam := a.Origin == outline.Param && w.body > 0
	return a.Steps != b.Steps || !named(a) || !named(b) || sameGetter || closureParam
}

// acquires reports whether the function makes the rule's call on ref.
func (sc *Scope) acquires(f Function, r *rule.Rule, ref outline.Ref) bool {
	key := acquiredKey{f.Func, r}
	if sc.acquired[key] == nil {
		sc.acquired[key] = map[outline.Ref]bool{}
		for _, e := range f.Events() {
			if e.IsCall() && raises(r, f.Callee(e)) {
				for _, arg := range e.Args {
					sc.acquired[key][arg] = true
				}
			}
		}
	}
	return sc.acquired[key][ref]
}

type acquiredKey struct {
	fn   *outline.Func
	rule *rule.Rule
}

func raises(r *rule.Rule, callee *outline.Callee) bool {
	return r.Covers(callee) || r.Lock && isLocking(r, callee)
}

// results updates what is known of a call's results. An error made from a nil error is taken to be nil.
func (w *walk) results(e *outline.Event, callee *outline.Callee, s state) state {
	if e.Op != outline.Call || e.Result == outline.Nothing {
		return s
	}
	for i := range callee.Results {
		s = s.with(e.Result+outline.Ref(i), false, false)
	}
	if w.start != nil && !IsLogging(callee) {
		// In "err := demand(ok)" the test of success moves to a value that is not followed.
		start := w.fn.At(*w.start)
		results := w.fn.Callee(start).Results
		if last := len(results) - 1; last >= 0 && results[last].Class == outline.Bool && slices.Contains(e.Args, start.Result+outline.Ref(last)) {
			s.doubt = true
		}
	}
	if last := len(callee.Results) - 1; callee.Results[last].Class == outline.Error && cannotFail(e, callee) {
		return s.with(e.Result+outline.Ref(last), false, true)
	}
	if len(callee.Results) != 1 || callee.Results[0].Class != outline.Error {
		return s
	}
	for i, arg := range e.Args {
		if truth, known := s.truth(arg); known && !truth && arg != outline.Zero && param(callee, i).Class == outline.Error {
			return s.with(e.Result, false, true)
		}
	}
	return s
}

func param(callee *outline.Callee, operand int) outline.Type {
	if len(callee.Params) == 0 {
		return outline.Type{}
	}
	return callee.Params[min(operand, len(callee.Params)-1)]
}
