// Package driver is the standalone driver.
//
// It is fast because of what it leaves out. Nothing is compiled, and
// dependencies are not analyzed: their types come from export data where Go's
// build cache has it, and from their exported declarations where it does not.
// Only first-party packages, and whatever the command line names, are read in
// full. Each is parsed, type-checked and analyzed in one step, in dependency
// order and in parallel, and its syntax and SSA are garbage when the step ends.
// What stays is the package's types, its facts and its findings.
//
// An analyzer that learns from all packages at once is a [Joint]. It leaves a
// summary of each package behind, and runs over the summaries at the end.
//
// The cache has two levels. A package's entry is keyed by its own files and by
// the surfaces of its imports: their declarations and facts. If it is there, the
// package is not read at all, unless an importer that has changed needs its
// declarations. A whole run's entry is keyed by all files, and spares the rest.
package driver

import (
	"cmp"
	"context"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/driver/store"
	"github.com/seqvet/seqvet/internal/report"
)

// Target says which packages to load.
type Target struct {
	Dir      string // where the go command runs
	Tags     string
	Tests    bool
	Patterns []string
	Cache    *store.Store // or nil
	// Progress, if set, is told how many packages are done. Its calls do not overlap.
	Progress func(done, total int)

	setenv  []string // for the go command
	overlay string   // likewise
}

// A Joint stands in for an analyzer, and checks all named packages together.
type Joint struct {
	Analyzer *analysis.Analyzer
	// Summary's result must be plain data, which the cache can store. It requires [report.Analyzer].
	Summary *analysis.Analyzer
	// Link makes a unit of a package's summary, those of its direct imports, and its filter.
	Link func(summary any, imports []any, filter *report.Filter) any
	// Check reports each finding with the index of its package's unit, and its rank.
	Check func(units []any, emit func(unit, rank int, d analysis.Diagnostic)) error
}

// A Finding is a diagnostic with its origin.
type Finding struct {
	analysis.Diagnostic
	Package  string // the ID, such as "p [p.test]"
	Analyzer string
	Rank     int // among leads that are ranked, from 1; they follow all other findings
}

// plainPackage returns the finding's package without its test variant.
func (f Finding) plainPackage() string {
	if _, tested, ok := strings.Cut(f.Package, " ["); ok {
		return strings.TrimSuffix(tested, ".test]")
	}
	return f.Package
}

// A Result is the outcome of a run.
type Result struct {
	Fset     *token.FileSet
	Findings []Finding                    // sorted, and each once
	Packages int                          // the named ones that were checked, without their test variants
	Remark   string                       // see [Findings]
	Units    map[*analysis.Analyzer][]any // of each joint's analyzer
	Filters  []*report.Filter             // of the named packages
	Errors   []error                      // one for each reason that something was not analyzed
}

// Check runs the analyzers on the target. A joint replaces its analyzer.
func Check(ctx context.Context, target Target, analyzers []*analysis.Analyzer, joints []Joint) *Result {
	return newJob(ctx, target, analyzers, joints).check(ctx)
}

// Findings is Check for a caller that needs no units and no filters, so that the
// whole result can come from the cache. remark, if set, sums those up while they are there.
func Findings(ctx context.Context, target Target, analyzers []*analysis.Analyzer, joints []Joint, remark func(*Result) string) *Result {
	j := newJob(ctx, target, analyzers, joints)
	var whole struct {
		Findings []Finding
		Packages int
		Remark   string
	}
	parts := []any{j.key, target.Dir, target.Patterns, remark != nil}
	for _, g := range j.graphs {
		parts = append(parts, g.env)
	}
	for _, n := range j.nodes {
		parts = append(parts, n.own, n.err == nil)
	}
	key, result := store.Hash(parts...), j.result
	if j.cache != nil && j.cache.Get(key, result.Fset, &whole) {
		result.Findings, result.Packages, result.Remark = whole.Findings, whole.Packages, whole.Remark
		return result
	}
	if j.check(ctx); remark != nil {
		result.Remark = remark(result)
	}
	edited := slices.ContainsFunc(j.nodes, func(n *node) bool { n.checkInputs(); return n.graph.edited.Load() })
	if j.cache != nil && len(result.Errors) == 0 && !edited {
		whole.Findings, whole.Packages, whole.Remark = result.Findings, result.Packages, result.Remark
		j.cache.Put(key, result.Fset, &whole)
	}
	return result
}

func (j *job) check(ctx context.Context) *Result {
	defer j.saving.Wait()
	named, result := j.run(ctx), j.result
	for _, joint := range j.joints {
		units, owners := joint.link(named)
		result.Units[joint.Analyzer] = units
		err := joint.Check(units, func(i, rank int, d analysis.Diagnostic) {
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
		if n.filter != nil {
			result.Filters = append(result.Filters, n.filter)
		}
	}
	result.Packages = len(checked)
	for i, finding := range result.Findings {
		if !strings.HasSuffix(result.Fset.Position(finding.Pos).Filename, "_test.go") {
			result.Findings[i].Package = finding.plainPackage()
		}
	}
	result.sortFindings()
	return result
}

// Units returns the joint's unit of each package of the target.
func Units(ctx context.Context, target Target, joint Joint) ([]any, *Result) {
	j := newJob(ctx, target, []*analysis.Analyzer{joint.Analyzer}, []Joint{joint})
	defer j.saving.Wait()
	units, _ := joint.link(j.run(ctx))
	return units, j.result
}

// Summarize returns the analyzer's result for each package of the target. It may hold anything, and is not cached.
func Summarize(ctx context.Context, target Target, analyzer *analysis.Analyzer) (results []any, _ *Result) {
	target.Cache = nil
	j := newJob(ctx, target, []*analysis.Analyzer{analyzer}, nil)
	j.kept[analyzer] = true
	for _, n := range j.run(ctx) {
		if result, ok := n.results[analyzer]; ok {
			results = append(results, result)
		}
	}
	return results, j.result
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
