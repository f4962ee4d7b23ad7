package mining

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/paths"
	"github.com/seqvet/seqvet/internal/mining/rule"
	"github.com/seqvet/seqvet/internal/ssax"
)

// weigh excuses a fault that does no harm, and notes why another often does none. Votes are not weighed.
func (v *Verdict) weigh(scope *paths.Scope) {
	switch {
	case !v.Broken():
	case v.Rule.Group == rule.Closers && v.Status == Partly && !v.Met && !v.Returned:
		v.Status, v.Excuse = Undecided, "no path closes it, so that may not be needed"
	case v.Rule.Group == rule.Closers && len(v.Called().Results) == 1 && (v.Status == Never || scope.Holds(v.Called()) != paths.Resource):
		v.Status, v.Excuse = Undecided, "nothing shows that it has to be closed"
	case v.Rule.On.Role == rule.Result && v.Rule.Family == rule.Then && scope.ClosesResult(v.Called(), v.Rule.On.Index):
		v.Status, v.Excuse = Undecided, v.Called().Short+" has closed its result"
	case v.isGivenUp():
		v.Status, v.Excuse = Undecided, "only paths that give up skip it"
	default:
		v.Mitigation = v.mitigation(scope)
	}
}

// mitigation returns why a broken rule often does no harm here, or "".
func (v Verdict) mitigation(scope *paths.Scope) string {
	r := v.Rule
	switch {
	case r.Lead:
		return "breaking this rule is often harmless"
	case v.Event().Waived:
		return "a nolint comment accepts it"
	case r.Optional && !r.ByType && v.MetAt == nil && (!v.Returned || r.Sites > 0 && r.Support < 2):
		return "the rule is optional"
	case r.Why != "" && v.Status == Partly && ssax.IsStandard(v.Called().Pkg) && !ssax.IsStandard(v.Pkg.Path):
		return "the built-in rules have all of the standard library that leaks"
	case (v.Test || v.Harness) && (!r.Lock || v.Status != Partly): // a lock hangs them
		return "tests misuse things on purpose, and what they leak ends with them"
	case r.Family != rule.Then:
		return ""
	case r.On.Role == rule.Result && !v.IsUsed() && scope.MayReturnNothing(v.Called()):
		return "the result is dropped, and the call does not always have one"
	case v.Status == Partly && v.MetAt == nil && v.asksForClose() && scope.Holds(v.Called()) == paths.NothingSeen:
		return "nothing shows that it holds anything yet"
	case v.Status == Partly && v.leaksOnly(fails) && v.takesFromPool(scope):
		return "a sync.Pool does not miss what is dropped after an error"
	case r.ByType && r.Group == "bodies" && !scope.MakesRequest(v.Called()):
		return "no HTTP client is seen to make this response"
	case r.Group == "" || r.Output:
		return ""
	case v.Tool && !r.Lock,
		v.IsLastAct() && v.leaksOnly(func(e *outline.Event) bool { return e.Op == outline.Return }),
		!r.Lock && v.Status == Partly && v.leaksOnly(fails) && scope.FailureEndsProgram(v.Site):
		return "the end of the program releases it"
	case r.Group == "tickers" && v.runsAsComponent(scope):
		return "the ticker lasts as long as its owner, and is collected with it"
	case v.Status == Never && scope.Holds(v.Called()) == paths.Port && slices.ContainsFunc(onSubject(v.Site, r), acceptsInLoop):
		return "a server's listener lasts as long as the program"
	case v.Status == Partly && !v.Met:
		return v.droppedMitigation(scope)
	}
	return ""
}

// asksForClose reports whether the rule asks for the Close of a result, with no proof that this matters.
func (v Verdict) asksForClose() bool {
	r := v.Rule
	return r.Group == rule.Closers || r.Group == "" && !slices.ContainsFunc(v.Called().Params, rule.IsCloser) &&
		!v.Met && r.Sites > 0 && r.On == rule.Subject{Role: rule.Result} && r.Field == "" && r.MetBy(&outline.Callee{Name: v.Called().Results[0].Closer}, false)
}

// droppedMitigation is for a function that hands the object on, and nowhere shows that it needs a release.
func (v Verdict) droppedMitigation(scope *paths.Scope) string {
	switch {
	case v.leaksOnly(fails) && scope.Holds(v.Called()) == paths.Port:
		return "a program that cannot set up its listeners mostly exits"
	case v.Called().Name == "context.WithCancel" && v.hasRootContext():
		return "nothing refers to a child of the background context"
	case v.Rule.Group == rule.Closers && !slices.ContainsFunc(v.Leaks, fails):
		return "it is dropped where the function succeeds, which is mostly meant"
	}
	return ""
}

func (v Verdict) hasRootContext() bool {
	parent := v.Places[v.Event().Args[0]]
	return parent.Origin == outline.Result && slices.Contains([]string{"context.Background", "context.TODO"}, v.Pkg.Callees[parent.Index].Name)
}

// takesFromPool reports whether the call fetches from a sync.Pool, and all that is missing is a Put.
func (v Verdict) takesFromPool(scope *paths.Scope) bool {
	targets, _ := scope.Targets(v.Called())
	return v.Rule.Group == "" && v.Rule.Sites > 0 && strings.HasPrefix(strings.ToLower(rule.Short(v.Rule.Needs[0])), "put") &&
		scope.Calls(targets, 0, func(callee *outline.Callee) bool { return callee.Name == "sync.Pool.Get" })
}

// runsAsComponent reports whether the function is a method that is only ever started as a goroutine, or by main.
func (v Verdict) runsAsComponent(scope *paths.Scope) bool {
	callers := scope.Callers(v.Function)
	return v.Method && v.Body == 0 && len(callers) > 0 && !slices.ContainsFunc(callers, func(caller paths.Site) bool {
		return caller.Event().Op != outline.Go && caller.Body == 0 && !caller.IsLastAct()
	})
}

func acceptsInLoop(call paths.Site) bool {
	return strings.HasPrefix(call.Called().Short, "Accept") && call.Bodies[call.Body].Reaches(call.Block, call.Block)
}

func fails(e *outline.Event) bool { return e.Fails }

func (v Verdict) leaksOnly(at func(*outline.Event) bool) bool {
	return !slices.ContainsFunc(v.Leaks, func(leak *outline.Event) bool { return !at(leak) })
}

// isGivenUp reports whether a job is left unfinished only where nothing is lost by that.
func (v Verdict) isGivenUp() bool {
	r := v.Rule
	switch {
	case r.Outlet != "":
		return v.Handed()
	case r.Output:
		return v.Status == Partly || v.leaksOnly(fails) || !v.IsUsed()
	}
	// A batch has to be flushed where the function plainly succeeds.
	mayFail := func(leak *outline.Event) bool {
		return len(leak.Args) > 0 && leak.Args[len(leak.Args)-1] >= outline.Globals
	}
	return r.Family == rule.Then && r.Why != "" && v.Status == Partly && paths.IsFlushName(rule.Short(r.Needs[0])) && v.leaksOnly(mayFail)
}
