package uilock

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/report"
	"github.com/seqvet/seqvet/internal/ui"
)

//go:embed doc.go
var doc string

// Analyzer reports UI actions that can start twice or stay locked.
var Analyzer = &analysis.Analyzer{
	Name:     "uilock",
	Doc:      report.Doc(doc),
	Run:      report.Run(run),
	Requires: []*analysis.Analyzer{report.Analyzer, ui.Analyzer},
}

func fault(name, summary string) report.Kind {
	return report.Register(report.Kind{Name: "uilock/" + name, Summary: summary})
}

func lead(name, summary string) report.Kind {
	return report.Register(report.Kind{Name: "uilock/" + name, Summary: summary, Lead: true})
}

var (
	kinds = map[ui.Verdict]report.Kind{
		ui.NoLock:       fault("missing", "A handler starts harmful work and leaves its control live."),
		ui.Sibling:      fault("sibling", "A handler starts work with no lock, though all of its siblings lock."),
		ui.WrongControl: fault("control", "A handler disables another control than its own."),
		ui.Untested:     fault("untested", "A handler sets a flag that nothing tests on the way to the work."),
		ui.OnCopy:       fault("copy", "A handler sets its flag on a copy that is thrown away."),
		ui.SecondEntry:  fault("second", "A second way in skips the lock that the first one honours."),
		ui.Late:         fault("late", "The lock comes only after the work has waited."),
		ui.Early:        fault("early", "The lock is released before the work ends."),
		ui.Stuck:        fault("stuck", "The lock is not released on some path."),
		ui.LateByHop:    lead("hop", "The lock comes just after the handler has returned."),
		ui.Unlocked:     lead("unlocked", "A handler starts work that is not known to be harmful, with no lock."),
		ui.Kept:         lead("kept", "A lock is never released, which may be meant."),
		ui.Shallow:      lead("shallow", "A handler has so many paths that its deeper calls were not checked."),
		ui.TooLarge:     fault("limit", "A handler has too many paths to be checked."),
	}
	badDirective = fault("directive", "A harmful or repeatable directive is in the wrong place.")
)

func run(pass *analysis.Pass) error {
	pkg := pass.ResultOf[ui.Analyzer].(*ui.Package)
	if pkg.Broken != nil {
		return pkg.Broken
	}
	for _, problem := range pkg.Problems {
		badDirective.Report(pass, problem)
	}
	filter := report.FilterOf(pass)
	for _, f := range pkg.Check(filter.Wants(kinds[ui.Unlocked])) {
		kind, reported := kinds[f.Verdict]
		if reported {
			kind.Report(pass, analysis.Diagnostic{Pos: f.Pos, Message: message(f), Related: related(f)})
		}
		if reported && filter.Asked(f.Pos, f.Pos) {
			continue
		}
		// The answer is the same anywhere in the handler, and where it is installed.
		if filter.Asked(f.From, f.To) {
			report.Explain(pass, f.From, f.To, "%s", message(f))
		} else if filter.Asked(f.Pos, f.Pos) {
			report.Explain(pass, f.Pos, f.Pos, "%s", message(f))
		} else if f.Control.Pos.IsValid() {
			report.Explain(pass, f.Control.Pos, f.Control.Pos, "%s", message(f))
		}
	}
	return nil
}
