package callpattern

import (
	"github.com/seqvet/seqvet/internal/mining"
	"github.com/seqvet/seqvet/internal/mining/rule"
	"github.com/seqvet/seqvet/internal/report"
)

var (
	unreleased  = kind("unreleased", "A call is never followed by the call that it needs.")
	onePath     = kind("path", "A call is followed by the call that it needs on some paths, and not on this one.")
	wrongObject = kind("wrong-object", "The call that is needed is made on another object.")
	wrongOrder  = kind("order", "The right calls are made in the wrong order.")
	unprepared  = kind("unprepared", "A call lacks the call that must come before it.")
	unguarded   = kind("unguarded", "A call lacks the test that must come before it.")
	unchecked   = kind("unchecked", "A result is dropped that says whether the call did anything.")
	loopError   = kind("loop-error", "A loop that can end on an error is not followed by a look at that error.")

	optionalLead = report.Register(report.Kind{Name: name + "/optional", Lead: true, Summary: "A rule is broken where that often does no harm."})
	sequenceLead = report.Register(report.Kind{Name: name + "/sequence", Lead: true, Summary: "A function lacks one element of a sequence that most others have."})
)

func kind(short, summary string) report.Kind {
	return report.Register(report.Kind{Name: name + "/" + short, Summary: summary})
}

func rank(v mining.Verdict) int {
	switch {
	case kindOf(v).Lead:
		return 2
	case v.Other == nil:
		return 1
	}
	return 0
}

func kindOf(v mining.Verdict) report.Kind {
	switch {
	case v.Mitigation != "":
		return optionalLead
	case v.Status == mining.WrongObject:
		return wrongObject
	case v.Status == mining.WrongOrder:
		return wrongOrder
	case v.Status == mining.Partly && v.Rule.Family == rule.Then:
		return onePath
	}
	return map[rule.Family]report.Kind{
		rule.Then: unreleased, rule.Before: unprepared, rule.Guard: unguarded, rule.Checked: unchecked, rule.Loop: loopError,
	}[v.Rule.Family]
}
