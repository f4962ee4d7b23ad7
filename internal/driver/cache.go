package driver

import (
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/driver/store"
	"github.com/seqvet/seqvet/internal/report"
)

// An entry is what the analysis of one package leaves in the cache.
type entry struct {
	Surface   store.Key
	Facts     []portableFact
	Findings  []Finding
	Filter    *report.Record
	Summaries map[string]any // by analyzer
}

// settle prepares the job for the cache. It returns the key of what the analyzers are asked to do.
func (j *job) settle() store.Key {
	parts := []any{report.GivenFlags(), os.Getenv("GODEBUG")}
	var register func(analyzer *analysis.Analyzer)
	register = func(analyzer *analysis.Analyzer) {
		for _, fact := range analyzer.FactTypes {
			gob.Register(fact)
		}
		for _, required := range analyzer.Requires {
			register(required)
		}
	}
	for _, analyzer := range j.analyzers {
		parts = append(parts, analyzer.Name)
		if register(analyzer); j.kept[analyzer] {
			gob.Register(reflect.Zero(analyzer.ResultType).Interface())
		}
	}
	return store.Hash(parts...)
}

// over returns the key of base together with what n can see of its imports, or
// the zero key if some of that is unknown.
func (n *node) over(base store.Key) store.Key {
	parts := []any{base}
	for _, need := range n.prerequisites() {
		if need.surface == (store.Key{}) {
			return store.Key{}
		}
		parts = append(parts, need.surface)
	}
	return store.Hash(parts...)
}

// inferSurface serves for a node that is not analyzed.
func (n *node) inferSurface() {
	switch {
	case n.standIn != nil:
		n.surface = n.standIn.surface
	case n.twin != nil:
		n.surface = n.over(store.Key{})
	default:
		n.surface = n.over(n.own)
	}
}

// hashSurface hashes the package's declarations and facts. Most edits inside a
// function change neither, and so leave its importers' entries in force.
func (n *node) hashSurface(facts []portableFact) store.Key {
	text, err := json.Marshal(facts) // unlike gob, it gives the same bytes in every process
	if err != nil {
		return store.Key{}
	}
	parts := []any{n.path(), n.types.Name(), store.Key(sha256.Sum256(text))}
	describe := func(object types.Object) {
		inTest := strings.HasSuffix(n.graph.fset.PositionFor(object.Pos(), false).Filename, "_test.go")
		parts = append(parts, types.ObjectString(object, nil), inTest)
	}
	for _, fact := range facts {
		parts = append(parts, reflect.TypeOf(fact.Fact).String())
	}
	for _, name := range n.types.Scope().Names() {
		object := n.types.Scope().Lookup(name)
		if _, isType := object.(*types.TypeName); !isType && !object.Exported() {
			continue
		}
		describe(object)
		if constant, ok := object.(*types.Const); ok {
			parts = append(parts, constant.Val().ExactString())
		} else if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
			for method := range named.Methods() {
				describe(method)
			}
		}
	}
	return n.over(store.Hash(parts...))
}

// keyOf returns the key of the node's entry, or the zero key. cgo's files are named by their content.
func (j *job) keyOf(n *node) store.Key {
	return n.over(store.Hash(j.key, n.graph.env, n.own, n.GoFiles))
}

// restore takes the place of the package's analysis, if the cache has its entry.
func (j *job) restore(n *node) bool {
	var e entry
	asking := report.Question.Line != 0
	if j.cache == nil || asking && n.Dir == filepath.Dir(report.Question.Filename) || !j.cache.Get(j.keyOf(n), n.graph.fset, &e) {
		return false
	}
	if e.Filter != nil {
		filter, err := e.Filter.Restore(n.graph.fset)
		if err != nil {
			return false
		}
		n.filter = filter
	}
	n.surface, n.storedFacts, n.results = e.Surface, e.Facts, map[*analysis.Analyzer]any{}
	for summary := range j.kept {
		n.results[summary] = e.Summaries[summary.Name]
	}
	if !asking {
		n.findings = e.Findings
	}
	return true
}

// save stores the package's analysis.
func (j *job) save(n *node) {
	if j.cache == nil {
		return
	}
	e := entry{Facts: n.facts.portable(), Findings: n.findings, Summaries: map[string]any{}}
	n.surface = n.hashSurface(e.Facts)
	if e.Surface = n.surface; n.filter != nil {
		e.Filter = new(n.filter.Record) // a joint adds to the original
	}
	for summary, result := range n.results {
		e.Summaries[summary.Name] = result
	}
	// An import's lines can move while its surface stays the same.
	own := n.abs(n.GoFiles)
	pointsOutside := slices.ContainsFunc(store.Files(n.graph.fset, e.Findings), func(file *token.File) bool { return !slices.Contains(own, file.Name()) })
	if n.checkInputs(); n.surface != (store.Key{}) && !pointsOutside && !n.graph.edited.Load() && report.Question.Line == 0 {
		key := j.keyOf(n)
		j.saving.Go(func() { j.cache.Put(key, n.graph.fset, &e) })
	}
}
