package driver

import (
	"context"
	"go/token"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/driver/store"
)

// A job is one run of some analyzers over a target.
type job struct {
	analyzers []*analysis.Analyzer // with each joint's summary in its analyzer's place
	joints    []Joint
	kept      map[*analysis.Analyzer]bool // those whose results outlive their package

	cache  *store.Store // or nil
	key    store.Key
	saving sync.WaitGroup // the entries that are being written

	graphs   []*graph
	nodes    []*node
	progress func(done, total int)
	result   *Result
}

// newJob lists the target's packages. A joint replaces its analyzer.
func newJob(ctx context.Context, target Target, analyzers []*analysis.Analyzer, joints []Joint) *job {
	j := &job{
		analyzers: slices.Clone(analyzers), kept: map[*analysis.Analyzer]bool{}, cache: target.Cache, progress: target.Progress,
		result: &Result{Fset: token.NewFileSet(), Units: map[*analysis.Analyzer][]any{}},
	}
	for _, joint := range joints {
		if i := slices.Index(analyzers, joint.Analyzer); i >= 0 {
			j.analyzers[i], j.kept[joint.Summary] = joint.Summary, true
			j.joints = append(j.joints, joint)
		}
	}
	j.graphs, j.result.Errors = loadAll(ctx, target, j.result.Fset)
	for _, g := range j.graphs {
		j.nodes = append(j.nodes, g.nodes...)
	}
	if j.cache != nil {
		j.key = j.settle()
		hashInputs(j.nodes)
	}
	return j
}

// run analyzes the first-party packages that the cache does not have, and returns the named ones.
func (j *job) run(ctx context.Context) (named []*node) {
	for _, g := range j.graphs {
		if err := g.runCgo(ctx, slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return !n.source })); err != nil {
			j.result.Errors = append(j.result.Errors, err)
			return nil
		}
	}
	for _, n := range j.nodes {
		if !n.source {
			n.inferSurface()
		}
	}
	shareVariants(j.nodes)
	schedule(j.nodes, func(n *node) {
		if !n.hasWork() {
			n.inferSurface()
		} else if !j.restore(n) {
			if n.err = n.process(ctx, j); n.err == nil && n.usable {
				j.save(n)
			}
		}
	}, j.progress)
	j.result.Errors = append(j.result.Errors, failures(j.nodes)...)
	return slices.DeleteFunc(slices.Clone(j.nodes), func(n *node) bool { return !n.named() })
}

// isSummary reports whether a joint needs the analyzer's result, which it does of imports too.
func (j *job) isSummary(analyzer *analysis.Analyzer) bool {
	return slices.ContainsFunc(j.joints, func(joint Joint) bool { return joint.Summary == analyzer })
}

// link returns the joint's units, and the nodes that they belong to.
func (joint Joint) link(named []*node) (units []any, owners []*node) {
	for _, n := range named {
		summary, ok := n.results[joint.Summary]
		if !ok {
			continue
		}
		var imports []any
		for _, imported := range n.imports {
			if summary, ok := imported.analyzed().results[joint.Summary]; ok {
				imports = append(imports, summary)
			}
		}
		units, owners = append(units, joint.Link(summary, imports, n.filter)), append(owners, n)
	}
	return units, owners
}

// analyzed returns the node whose analysis serves for n.
func (n *node) analyzed() *node {
	switch {
	case n.standIn != nil:
		return n.standIn.analyzed()
	case n.twin != nil:
		return n.twin.analyzed()
	}
	return n
}
