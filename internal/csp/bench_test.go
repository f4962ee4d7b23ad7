package csp_test

import (
	"flag"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/csp"
	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/ssax"
)

var (
	benchDir     = flag.String("dir", "", "the module that BenchmarkCheck analyzes")
	benchPackage = flag.String("package", ".", "the package in it for TestWorkersAgree")
	benchTags    = flag.String("tags", "", "its build tags")
	benchTests   = flag.Bool("tests", false, "include its test files")
)

// BenchmarkCheck times all that the analyzer does once SSA is built.
func BenchmarkCheck(b *testing.B) {
	if *benchDir == "" {
		b.Skip("needs -dir")
	}
	target := driver.Target{Dir: *benchDir, Tags: *benchTags, Tests: *benchTests, Patterns: []string{"./..."}}
	results, _ := driver.Summarize(b.Context(), target, ssax.Analyzer)
	var packages [][]*ssa.Function
	for _, result := range results {
		packages = append(packages, result.(*ssax.Package).Funcs)
	}
	b.ReportAllocs()
	steps := 0
	for b.Loop() {
		for _, funcs := range packages {
			_, efforts := csp.NewProgram(funcs, "").Check(false)
			for _, e := range efforts {
				steps += e.Steps
			}
		}
	}
	b.ReportMetric(float64(steps)/float64(b.N), "steps/op")
}
