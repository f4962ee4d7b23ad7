package paths

import (
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

// excuse drops the leaks of an object that outlives the function, if the code
// around shows that it is meant to stay acquired.
func (w *walk) excuse(site Site, o Outcome) Outcome {
	ref, _ := w.rule.SubjectAt(site.Called()).Of(site.Event(), site.Called())
	whole := func(reason string) Outcome { return Outcome{Met: o.Met, MetAt: o.MetAt, Lost: true, Excuse: reason} }
	switch {
	case w.rule.Family == rule.Loop && !w.owned && (w.subject.Steps != "" || w.callersPrepare(site)):
		return whole("the object belongs to other code, which may ask it")
	case w.rule.Family == rule.Loop:
		return o
	case w.scope.Stray(site, w.rule) != nil && !o.Met:
		return o
	case w.releasedFirst(ref):
		return whole("the function gives it up first, so it is held on entry")
	case w.releaseMadeEarlier():
		return whole("a function that releases it was made earlier")
	case w.releasedElsewhere(ref, o):
		return whole("another loop or closure of the function releases it")
	case w.owned && site.putsAway(ref):
		return whole("the function has stored the object, where other code finds it")
	case w.owned:
		return o
	case !o.Met && w.rule.Group == "" && isWrapper(site), !o.Met && site.Bodies[site.Body].YieldsFunction:
		return whole("the function acquires for its caller")
	case !o.Met && w.rule.Lock && (w.subject.Origin == outline.Merge && w.subject.Steps == "" || strings.HasSuffix(w.subject.Steps, outline.Element)):
		return whole("the lock is kept in a collection, where other code finds it")
	case !o.Met && w.rule.Lock && IsEndName(site.Short) && strings.Contains(w.subject.Steps, outline.Element):
		return whole("the function shuts its parts down, and keeps everyone out of them")
	case w.rule.Group == "" && w.subject.Origin == outline.Global && len(w.scope.duties(w.rule, outline.Field(w.subject.Steps)).releases) == 0:
		return whole("nothing ever releases this global")
	}
	reason := w.meantToHold(site)
	if reason == "" {
		return o
	}
	// Whoever holds on for the caller still has to let go when it fails.
	failures := slices.DeleteFunc(slices.Clone(o.Leaks), func(leak *outline.Event) bool { return !leak.Fails })
	if len(failures) == len(o.Leaks) && o.Met {
		return o
	}
	return whole(reason)
}

// releasedFirst reports whether the body gives the object up before it first acquires it.
func (w *walk) releasedFirst(ref outline.Ref) bool {
	var first *outline.Event
	var firstAt outline.Point
	for at, e := range w.fn.Events() {
		if e.Op == outline.Call && at.Body == w.body && (w.global || slices.Contains(e.Args, ref)) && (first == nil || e.Pos < first.Pos) &&
			(raises(w.rule, w.fn.Callee(e)) || w.rule.MetBy(w.fn.Callee(e), false)) {
			first, firstAt = e, at
		}
	}
	if first == nil || raises(w.rule, w.fn.Callee(first)) {
		return false
	}
	// On an object that nobody else can have acquired, this is just the wrong order.
	unshared := w.subject.Steps == "" && !w.global && w.body == 0 && (w.owned || len(w.scope.Callers(w.fn)) == 0)
	return w.rule.Lock || !unshared || w.fn.Bodies[w.body].Reaches(w.start.Block, firstAt.Block)
}

// releaseMadeEarlier reports whether a function value that may release the object exists before the start.
func (w *walk) releaseMadeEarlier() bool {
	s := state{}.withAlias(w.subject, w.rule.Field)
	for at, e := range w.fn.Events() {
		if w.global || !e.IsCall() || !w.fn.Precedes(at, *w.start) {
			continue
		}
		results := w.fn.Callee(e).Results
		mayRelease := func(arg outline.Ref) bool {
			place := w.fn.Places[arg]
			return w.rule.Lock && w.is(arg, s) || place.Origin == outline.Closure && w.closure(place.Index, s).Met
		}
		if e.Op == outline.Bind && w.meets(e, w.fn.Callee(e), s) ||
			len(results) == 1 && results[0].Class == outline.Function && slices.ContainsFunc(e.Args, mayRelease) {
			return true
		}
	}
	return false
}

// undoneInline reports whether the function itself reverses what the callee does, without the needed call.
func (w *walk) undoneInline(site Site) bool {
	targets, _ := w.scope.Targets(site.Called())
	for _, target := range targets {
		for _, did := range target.Bodies[0].Effects {
			for _, body := range site.Bodies {
				if did.IsField() && w.rule.Group == "" && did.Kind != outline.Clears && outline.Has(body.Effects, did.State, outline.UndoneBy[did.Kind]...) {
					return true
				}
			}
		}
	}
	return false
}

// isWrapper reports whether a method acquires on its own receiver, and then just returns.
func isWrapper(site Site) bool {
	for _, e := range site.Events() {
		if e.IsCall() && e.Pos >= site.Event().End && site.Callee(e).Pkg != "sync" && site.Callee(e).Name != outline.Comparison {
			return false
		}
	}
	return site.IsInternal()
}

// releasedElsewhere reports whether a closure that does not acquire the object
// releases it, or a second loop releases the elements that a first acquired.
func (w *walk) releasedElsewhere(ref outline.Ref, o Outcome) bool {
	acquiredIn := map[int32]bool{}
	for at, e := range w.fn.Events() {
		if e.IsCall() && raises(w.rule, w.fn.Callee(e)) && (w.global || slices.Contains(e.Args, ref)) {
			acquiredIn[at.Body] = true
		}
	}
	body := &w.fn.Bodies[w.body]
	inLoop, leadBack := body.Reaches(w.start.Block, w.start.Block), body.LeadTo(w.start.Block, -1)
	looped := strings.Contains(w.subject.Steps, outline.Element) || w.subject.Origin == outline.Merge
	for at, e := range w.fn.Events() {
		if !e.IsCall() || !w.rule.MetBy(w.fn.Callee(e), false) || len(e.Args) == 0 && !w.global {
			continue
		}
		same := w.global || slices.Contains(e.Args, ref)
		if (same && w.body > 0 || inLoop && !o.Met && at.Body > 0 && !w.global && w.mayAlias(e.Args[0])) && !acquiredIn[at.Body] {
			return true
		}
		if same && at.Body == w.body && inLoop && !leadBack[at.Block] && body.Reaches(at.Block, at.Block) {
			return true
		}
		if looped && !o.Met && (same || w.mayAlias(e.Args[0])) && o.Leaks[0] == w.fn.At(*w.start) {
			return true
		}
	}
	return false
}

// meantToHold returns a reason to think that the function acquires for others, or "".
func (w *walk) meantToHold(site Site) string {
	field := outline.Field(w.subject.Steps)
	all := w.scope.duties(w.rule, field)
	onlyLocks := w.rule.Lock && site.CallCount() == 1 && len(site.Bodies[0].Effects) == 0
	named := onlyLocks || IsAcquireName(site.Short) || hasEdgeWord(site.Short, site.Called().Short)
	if all.releasedAbove(w.scope, site.Function, 0) {
		return "a caller releases it"
	}
	for _, releaser := range all.releasers {
		if releaser.Test && !site.Test || releaser.Func == site.Func {
			continue
		}
		if named || field != "" && (!all.hasWrapper || !w.rule.Lock && site.returnsPartOf(w.subject)) && all.standsAlone(w.scope, releaser) {
			return releaser.Short + " releases it"
		}
	}
	visible := token.IsExported(site.Short) && token.IsExported(rule.Short(field))
	if strings.EqualFold(site.Short, site.Called().Short) || named && (visible || !w.rule.Lock && site.IsInternal() || site.CallCount() == 1 && !w.rule.Lock) {
		return "the function is a wrapper that acquires for its caller"
	}
	return ""
}

// putsAway reports whether the function assigns the value to a field of a parameter, or to a global.
func (f Function) putsAway(ref outline.Ref) bool {
	for _, e := range f.Events() {
		if e.Op != outline.Assign || e.Args[1] != ref {
			continue
		}
		if origin := f.Places[e.Args[0]].Origin; origin == outline.Param || origin == outline.Global {
			return true
		}
	}
	return false
}

// returnsPartOf reports whether the function returns a field of what the place is reached from.
func (f Function) returnsPartOf(place outline.Place) bool {
	return slices.ContainsFunc(f.sources(0), func(ref outline.Ref) bool { return f.Places[ref].Root == place.Root && f.Places[ref].Steps != "" })
}

// CallCount returns the number of calls in the function.
func (f Function) CallCount() (calls int) {
	for _, e := range f.Events() {
		if e.IsCall() && f.Callee(e).Name != outline.Comparison {
			calls++
		}
	}
	return calls
}

type dutyKey struct {
	rule  *rule.Rule
	field string
}

// duties sorts the home package's functions by what they do to one field, or
// to any object that is no field.
type duties struct {
	acquires   map[*outline.Func]bool
	releases   map[*outline.Func]bool
	releasers  []Function // they release what they do not acquire
	hasWrapper bool       // a function named for it acquires what it does not release
}

func (sc *Scope) duties(r *rule.Rule, field string) *duties {
	key := dutyKey{r, field}
	if sc.lenders[key] != nil {
		return sc.lenders[key]
	}
	d := &duties{acquires: map[*outline.Func]bool{}, releases: map[*outline.Func]bool{}}
	role := map[int32]map[*outline.Func]bool{}
	for i := range sc.Home.Callees {
		if callee := &sc.Home.Callees[i]; raises(r, callee) {
			role[int32(i)] = d.acquires
		} else if r.MetBy(callee, false) {
			role[int32(i)] = d.releases
		}
	}
	for callee, functions := range role {
		for _, site := range sc.sitesOf()[callee] {
			if args := site.Event().Args; field == "" || len(args) > 0 && outline.Field(site.Places[args[0]].Steps) == field {
				functions[site.Func] = true
			}
		}
	}
	for _, fn := range sc.Home.Funcs {
		if d.releases[fn] && !d.acquires[fn] {
			d.releasers = append(d.releasers, Function{fn, sc.Home})
		}
		d.hasWrapper = d.hasWrapper || d.acquires[fn] && !d.releases[fn] && IsAcquireName(fn.Short) && !fn.Test
	}
	sc.lenders[key] = d
	return d
}

// releasedAbove reports whether a caller of f releases what it does not acquire itself.
func (d *duties) releasedAbove(sc *Scope, f Function, level int) bool {
	for _, caller := range sc.Callers(f) {
		if d.acquires[caller.Func] {
			continue
		}
		if d.releases[caller.Func] {
			return true
		}
		for _, releaser := range d.releasers {
			if slices.ContainsFunc(sc.Callers(releaser), func(other Site) bool { return other.Func == caller.Func }) && !d.hasWrapper {
				return true
			}
		}
		if level == 0 && d.releasedAbove(sc, caller.Function, 1) {
			return true
		}
	}
	return false
}

// standsAlone reports whether f is more than a helper of functions that acquire.
func (d *duties) standsAlone(sc *Scope, f Function) bool {
	callers := sc.Callers(f)
	return len(callers) == 0 || slices.ContainsFunc(callers, func(caller Site) bool {
		return !d.acquires[caller.Func] && !slices.ContainsFunc(sc.Callers(caller.Function), func(above Site) bool { return d.acquires[above.Func] })
	})
}
