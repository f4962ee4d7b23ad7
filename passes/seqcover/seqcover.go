package seqcover

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/report"
	"github.com/seqvet/seqvet/internal/testgen"
)

//go:embed doc.go
var doc string

// Analyzer reports stale tests and tables, and code that has drifted from its contract.
var Analyzer = &analysis.Analyzer{
	Name:     "seqcover",
	Doc:      report.Doc(doc),
	Run:      report.Run(run),
	Requires: []*analysis.Analyzer{report.Analyzer},
}

var (
	_ = report.Register(report.Kind{Name: testgen.BadDirective, Summary: "A directive for an order test, a table or a flow contract is wrong."})
	_ = report.Register(report.Kind{Name: testgen.NoTable, Summary: "A directive has no test or no rows yet."})
	_ = report.Register(report.Kind{Name: testgen.Stale, Summary: "A test or a table no longer covers its events and their orders, or its contract."})
	_ = report.Register(report.Kind{Name: testgen.NoArguments, Summary: "An option is left out of an order test for want of arguments."})
	_ = report.Register(report.Kind{Name: testgen.NoContract, Summary: "A flow directive has no contract yet."})
	_ = report.Register(report.Kind{Name: testgen.Drift, Summary: "A function does not do what its flow contract says."})
	_ = report.Register(report.Kind{Name: testgen.Unsupported, Summary: "A function with a flow directive has code that cannot be followed or faked."})
	_ = report.Register(report.Kind{Name: testgen.OtherPath, Lead: true, Summary: "A function calls a partner on a path that none of its contracts selects."})

	overwrite = report.Register(report.Kind{
		Name: "seqcover/overwrite", Lead: true,
		Summary: "An option or a setter overwrites what another sets, and no test covers their orders.",
	})
)

func run(pass *analysis.Pass) error {
	pkg := &testgen.Package{Fset: pass.Fset, Files: pass.Files, Types: pass.Pkg, Info: pass.TypesInfo}
	faults, notes := pkg.Verify()
	for _, fault := range faults {
		report.KindNamed(fault.Category).Report(pass, fault)
	}
	for _, note := range notes {
		report.Explain(pass, note.Pos, note.End, "%s", note.Text)
	}
	if report.FilterOf(pass).Wants(overwrite) {
		reportOverwrites(pass, pkg.Overwrites())
	}
	return nil
}
