// Package driver is the standalone driver.
//
// It is fast because of what it leaves out. Dependencies are never parsed or
// analyzed: their types come from the export data in Go's build cache. Only
// first-party packages, and whatever the command line names, are read from
// source. Each is parsed, type-checked and analyzed in one step, in dependency
// order and in parallel, and its syntax and SSA are garbage when the step ends.
// What stays is the package's types, its facts and its findings.
//
// An analyzer that learns from all packages at once is a [Joint]. It leaves a
// summary of each package behind, and runs over the summaries at the end.
package driver

import (
	"cmp"
	"context"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Target says which packages to load.
type Target struct {
	Dir      string // where the go command runs
	Tags     string
	Tests    bool
	Patterns []string
	// Progress, if set, is told how many packages are done. Its calls do not overlap.
	Progress func(done, total int)

	setenv []string // for the go command
}

// A Joint stands in for an analyzer, and checks all named packages together.
type Joint struct {
	Analyzer *analysis.Analyzer
	// Summary's result must hold no syntax and no SSA.
	Summary *analysis.Analyzer
	// Check reports each finding with the index of its package's summary, and its rank.
	Check func(summaries []any, report func(summary, rank int, d analysis.Diagnostic)) error
}

// A Finding is a diagnostic with its origin.
type Finding struct {
	analysis.Diagnostic
	Package  string // the ID, such as "p [p.test]"
	Analyzer string
	Rank     int // among leads that are ranked, from 1; they follow all other findings
}

// PackagePattern returns the pattern that loads the finding's package, with its tests.
func (f Finding) PackagePattern() string {
	if _, tested, ok := strings.Cut(f.Package, " ["); ok {
		return strings.TrimSuffix(tested, ".test]")
	}
	return f.Package
}

// A Result is the outcome of a run.
type Result struct {
	Fset      *token.FileSet
	Findings  []Finding                    // sorted, and each once
	Packages  int                          // the named ones that were checked, without their test variants
	Summaries map[*analysis.Analyzer][]any // of the joints
	Errors    []error                      // one for each reason that something was not analyzed
}

// Check runs the analyzers on the target. A joint replaces its analyzer.
func Check(ctx context.Context, target Target, analyzers []*analysis.Analyzer, joints []Joint) *Result {
	var active []Joint
	analyzers = slices.Clone(analyzers)
	kept := map[*analysis.Analyzer]bool{}
	for _, joint := range joints {
		if i := slices.Index(analyzers, joint.Analyzer); i >= 0 {
			analyzers[i], kept[joint.Summary] = joint.Summary, true
			active = append(active, joint)
		}
	}
	named, result := run(ctx, target, analyzers, kept)
	for _, joint := range active {
		summaries, owners := resultsOf(named, joint.Summary)
		result.Summaries[joint.Summary] = summaries
		err := joint.Check(summaries, func(i, rank int, d analysis.Diagnostic) {
			owners[i].findings = append(owners[i].findings, Finding{d, owners[i].ImportPath, joint.Analyzer.Name, rank})
		})
		if err != nil {
			result.Errors = append(result.Errors, err)
		}
	}
	checked := map[string]bool{}
	for _, n := range named {
		if result.Findings = append(result.Findings, n.findings...); n.results != nil && n.err == nil {
			checked[cmp.Or(n.ForTest, n.path())] = true
		}
	}
	result.Packages = len(checked)
	for i, finding := range result.Findings {
		if !strings.HasSuffix(result.Fset.Position(finding.Pos).Filename, "_test.go") {
			result.Findings[i].Package = finding.PackagePattern()
		}
	}
	result.sortFindings()
	return result
}

// Summarize returns the analyzer's result for each package of the target.
func Summarize(ctx context.Context, target Target, summary *analysis.Analyzer) ([]any, *Result) {
	named, result := run(ctx, target, []*analysis.Analyzer{summary}, map[*analysis.Analyzer]bool{summary: true})
	summaries, _ := resultsOf(named, summary)
	return summaries, result
}

func resultsOf(nodes []*node, analyzer *analysis.Analyzer) (results []any, owners []*node) {
	for _, n := range nodes {
		if result, ok := n.results[analyzer]; ok {
			results, owners = append(results, result), append(owners, n)
		}
	}
	return results, owners
}

// run analyzes every package that is read from source, and returns the named ones.
func run(ctx context.Context, target Target, analyzers []*analysis.Analyzer, kept map[*analysis.Analyzer]bool) ([]*node, *Result) {
	result := &Result{Fset: token.NewFileSet(), Summaries: map[*analysis.Analyzer][]any{}}
	nodes, errs := loadAll(ctx, target, result.Fset)
	shareVariants(nodes)
	schedule(nodes, func(n *node) {
		if n.hasWork() {
			n.err = n.process(ctx, analyzers, kept)
		}
	}, target.Progress)
	result.Errors = append(errs, failures(nodes)...)
	return slices.DeleteFunc(nodes, func(n *node) bool { return !n.named() }), result
}

// sortFindings orders by position, and drops the copies that arise because a
// file belongs both to a package and to its test variant.
func (r *Result) sortFindings() {
	compare := func(a, b Finding) int {
		p, q := r.Fset.Position(a.Pos), r.Fset.Position(b.Pos)
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column),
			cmp.Compare(a.Analyzer, b.Analyzer), cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int { return cmp.Or(compare(a, b), cmp.Compare(a.Package, b.Package)) })
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

// Read reports whether the file was among those loaded.
func (r *Result) Read(filename string) bool {
	for file := range r.Fset.Iterate {
		if file.Name() == filename || file.Position(token.Pos(file.Base()+file.Size())).Filename == filename {
			return true
		}
	}
	return false
}
