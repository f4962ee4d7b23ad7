package driver

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/report"
)

// basePass fills in what all of the package's passes share.
func (n *node) basePass(files []*ast.File, info *types.Info) analysis.Pass {
	// What the command line names counts as first-party, be it std or a dependency.
	module := analysis.Module{Path: n.path()}
	if n.Module != nil {
		module = *n.Module
		module.Version = ""
	}
	n.adoptFacts(nil)
	return analysis.Pass{
		Fset: n.graph.fset, Files: files, Pkg: n.types, TypesInfo: info, TypesSizes: n.graph.sizes(), Module: &module,
		ReadFile: os.ReadFile,
		ImportObjectFact: func(object types.Object, fact analysis.Fact) bool {
			return n.graph.factsOf(object.Pkg()).get(object, fact)
		},
		ImportPackageFact: func(pkg *types.Package, fact analysis.Fact) bool { return n.graph.factsOf(pkg).get(nil, fact) },
		ExportObjectFact:  n.facts.put,
		ExportPackageFact: func(fact analysis.Fact) { n.facts.put(nil, fact) },
	}
}

// analyze runs the analyzers and what they require, side by side where they can,
// since one large package is often all that is left. On a package that is only
// imported it runs just those with facts, and the summaries.
func (n *node) analyze(base analysis.Pass, j *job) error {
	actions := map[*analysis.Analyzer]func() (any, error){}
	var plan func(analyzer *analysis.Analyzer, wanted bool)
	plan = func(analyzer *analysis.Analyzer, wanted bool) {
		wanted = wanted || len(analyzer.FactTypes) > 0
		for _, required := range analyzer.Requires {
			plan(required, wanted)
		}
		if wanted && actions[analyzer] == nil {
			actions[analyzer] = sync.OnceValues(func() (any, error) { return n.run(base, analyzer, actions) })
		}
	}
	for _, analyzer := range j.analyzers {
		plan(analyzer, n.named() || j.isSummary(analyzer))
	}
	var all sync.WaitGroup
	for _, action := range actions {
		all.Go(func() { _, _ = action() })
	}
	all.Wait()

	n.results = map[*analysis.Analyzer]any{}
	var failure error
	for _, analyzer := range slices.SortedFunc(maps.Keys(actions), func(a, b *analysis.Analyzer) int { return strings.Compare(a.Name, b.Name) }) {
		result, err := actions[analyzer]()
		if failure = cmp.Or(failure, err); j.kept[analyzer] && err == nil {
			n.results[analyzer] = result
		}
		if filter, ok := result.(*report.Filter); ok {
			n.filter = filter
		}
	}
	return failure
}

func (n *node) run(pass analysis.Pass, analyzer *analysis.Analyzer, actions map[*analysis.Analyzer]func() (any, error)) (result any, err error) {
	pass.Analyzer, pass.ResultOf = analyzer, map[*analysis.Analyzer]any{}
	for _, required := range analyzer.Requires {
		if pass.ResultOf[required], err = actions[required](); err != nil {
			return nil, err
		}
	}
	pass.Report = func(d analysis.Diagnostic) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.findings = append(n.findings, Finding{Diagnostic: d, Package: n.ImportPath, Analyzer: analyzer.Name})
	}
	return analyzer.Run(&pass)
}
