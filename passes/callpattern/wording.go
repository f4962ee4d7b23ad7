package callpattern

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/mining"
	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

// harms says what goes wrong, for each group of built-in rules.
var harms = map[string]string{
	"locks":        "so whoever wants the lock next waits for ever",
	"files":        "so the file stays open",
	"network":      "so the socket stays open",
	"bodies":       "so the connection leaks",
	"rows":         "so the database does not get it back",
	rule.Closers:   "though other paths close it or hand it on",
	"rowserr":      "so a failure looks like the end of the rows",
	"transactions": "so the transaction keeps its connection and its locks",
	"cancel":       "so the context lives on",
	"tickers":      "so the ticker runs on until it is collected",
	"writers":      "so the end of the output is lost",
	"scanners":     "so a read error or a long line looks like the end of the input",
	"profiles":     "so the profile is cut short",
	"processes":    "so the child process is never reaped",
}

// describe words a broken rule.
func describe(v mining.Verdict) analysis.Diagnostic {
	r, call, needs := v.Rule, callName(v), v.Rule.SpokenNeeds()
	d := analysis.Diagnostic{Pos: v.Event().Pos, End: v.Event().End}
	relate := func(e *outline.Event, message string) {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: e.Pos, End: e.End, Message: message})
	}
	switch {
	case r.Family == rule.Order:
		d.Message = fmt.Sprintf("%s runs before %s on the same object", call, v.Callee(v.Other).Short)
		relate(v.Other, "this comes too late")
	case v.Status == mining.WrongOrder:
		d.Message = fmt.Sprintf("%s runs before %s, which has to come first", call, v.Callee(v.Other).Short)
		relate(v.Other, "this comes too late")
	case v.Status == mining.WrongObject:
		d.Message = fmt.Sprintf("%s is followed by %s on another object, and not on this one", call, needs)
		relate(v.Other, "this acts on another object")
	case r.Family == rule.Checked && v.Called().Results[len(v.Called().Results)-1].Class.Refers():
		d.Message = fmt.Sprintf("the result of %s is used without a check for nil", call)
	case r.Family == rule.Checked:
		d.Message = fmt.Sprintf("the result of %s is not checked, though the call may have done nothing", call)
	case r.Family == rule.Loop:
		d.Message = fmt.Sprintf("the loop over %s is not followed by %s", call, needs)
	case r.Family == rule.Guard && r.Needs[0] == outline.Comparison:
		d.Message = fmt.Sprintf("%s is given a value whose range is not checked", call)
	case r.Family == rule.Guard:
		d.Message = fmt.Sprintf("%s is not guarded by %s", call, needs)
	case r.Family == rule.Before && v.Status == mining.Partly:
		d.Message = fmt.Sprintf("%s is not preceded by %s on every path", call, needs)
	case r.Family == rule.Before:
		d.Message = fmt.Sprintf("%s is not preceded by %s", call, needs)
	case v.Event().Op == outline.Defer:
		d.Message = fmt.Sprintf("this defers %s itself, and never calls the function that it returns", call)
	case v.Status == mining.Never:
		d.Message = fmt.Sprintf("%s is not followed by %s", call, needs)
	default:
		leak := v.Leaks[0]
		d.Pos, d.End, d.SuggestedFixes = leak.Pos, leak.End, unlockFix(v)
		d.Message = fmt.Sprintf("%s is not followed by %s %s", call, needs, whereLeaked(v, leak))
		if leak != v.Event() {
			relate(v.Event(), call+" is called here")
		}
		for _, other := range v.Leaks[1:] {
			relate(other, "nor "+whereLeaked(v, other))
		}
	}
	d.Message += reason(v)
	return d
}

func whereLeaked(v mining.Verdict, leak *outline.Event) string {
	switch {
	case leak.Op == outline.Return:
		return "on this return"
	case leak == v.Event():
		return "on one path to the loop's next turn"
	}
	return "on one path to this second " + v.Callee(leak).Short
}

func callName(v mining.Verdict) string {
	callee := v.Called()
	switch {
	case v.Rule.With != "":
		return fmt.Sprintf("%s(%s)", callee.Short, v.Rule.With)
	case v.Rule.Lock:
		field := rule.Short(outline.Field(v.Places[v.Event().Args[0]].Steps))
		return strings.TrimPrefix(cmp.Or(receiverText(v), field)+"."+callee.Short, ".")
	case v.Rule.Group != "" && !v.Rule.ByType && !callee.Method:
		return path.Base(callee.Name)
	}
	return callee.Short
}

// reason says why seqvet believes in the rule.
func reason(v mining.Verdict) string {
	switch r := v.Rule; {
	case r.Group != "" && r.Family == rule.Order:
		return ", so that call fails"
	case r.Group != "" && r.Family == rule.Checked:
		return ""
	case r.Group == rule.Closers && v.Status == mining.Never:
		return ", so what it has opened or started is never released"
	case r.Group != "":
		return ", " + harms[r.Group]
	case r.Optional && v.Met && r.Why != "":
		return "; other paths call it, and " + r.Why
	case r.Sites == 0:
		return "; rules.yml asks for it"
	}
	if v.Rule.Support == v.Rule.Sites { // counted before this function broke the rule
		return "; " + strings.Replace(counts(v.Rule), fmt.Sprintf("of %d", v.Rule.Sites), "other", 1)
	}
	return "; " + counts(v.Rule)
}

func counts(r *rule.Rule) string {
	who, verb := "call "+rule.Short(r.Call), "do"
	if r.Pool != "" {
		who = "obtain a " + rule.Short(r.Pool)
	}
	switch r.Family {
	case rule.Order:
		who, verb = "call both", "call "+r.SpokenNeeds()+" first"
	case rule.Checked, rule.Guard:
		verb = "check it"
	}
	return fmt.Sprintf("%d of %d functions that %s %s", r.Support, r.Sites, who, verb)
}

func leadMessage(lead mining.Lead) string {
	r := lead.Rule
	pattern := make([]string, len(r.Needs))
	for i, element := range r.Needs {
		pattern[i] = rule.Short(element)
	}
	premise := slices.Delete(slices.Clone(pattern), lead.Missing, lead.Missing+1)
	return fmt.Sprintf("the sequence %s lacks its %s here; %d of %d functions that call %s have it",
		strings.Join(pattern, ", "), pattern[lead.Missing], r.Support, r.Sites, strings.Join(premise, " and then "))
}

func receiverText(v mining.Verdict) string {
	for _, receiver := range v.Receivers {
		if receiver.Pos == v.Event().Pos {
			return receiver.Text
		}
	}
	return ""
}

// unlockFix unlocks before each leaking return, if all of them always hold the
// lock and return nothing that it protects.
func unlockFix(v mining.Verdict) []analysis.SuggestedFix {
	lock := receiverText(v)
	const mostReturns = 16 // past that, a defer is the fix
	if !v.Rule.Lock || lock == "" || v.Handed() || len(v.Leaks) > mostReturns {
		return nil
	}
	unlock := lock + "." + v.Rule.SpokenNeeds() + "()"
	fix := analysis.SuggestedFix{Message: "Call " + unlock + " before returning"}
	for _, leak := range v.Leaks {
		if !leak.Simple || !v.AlwaysHeldAt(v.Rule, leak) {
			return nil
		}
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: leak.Pos, End: leak.Pos, NewText: []byte(unlock + "\n")})
	}
	return []analysis.SuggestedFix{fix}
}
