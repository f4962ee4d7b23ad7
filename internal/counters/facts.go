package counters

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// summaries is a package's fact. go vet delivers only the facts of direct
// imports, so it repeats what they say of the types that it exposes.
type summaries struct{ List []summary } // sorted by key

func (*summaries) AFact()           {}
func (s *summaries) String() string { return fmt.Sprintf("%d counter summaries", len(s.List)) }

// A summary describes a place, a type, a function, or a function's parameter or result.
type summary struct {
	Key      string
	Evidence *evidence
	From     source
	Sampled  bool
	Bits     int
	Clock    clock
	Counter  string  // the key of the free-running counter that it is, or reads
	Width    width   // that counter's
	Tick     float64 // its seconds a step, if known
	Pairs    []pair
	Passes   []int // the parameters that a result may be
}

func (s *summary) evidence() *evidence {
	if s == nil {
		return nil
	}
	return s.Evidence
}

func (p *Package) importSummaries(pass *analysis.Pass) {
	imports := slices.SortedFunc(slices.Values(p.pkg.Imports()), func(a, b *types.Package) int { return cmp.Compare(a.Path(), b.Path()) })
	for _, imported := range imports {
		if fact := new(summaries); p.importedByCode(imported) && pass.ImportPackageFact(imported, fact) {
			p.imported = append(p.imported, fact)
			p.hasDeclarations = p.hasDeclarations || slices.ContainsFunc(fact.List, func(s summary) bool { return s.Evidence != nil && s.Evidence.Rank == byDirective })
		}
	}
}

// importedByCode reports whether a file other than a test imports the package.
func (p *Package) importedByCode(pkg *types.Package) bool {
	for _, file := range p.files {
		for _, spec := range file.Imports {
			if name := p.info.PkgNameOf(spec); name != nil && name.Imported() == pkg {
				return true
			}
		}
	}
	return false
}

func (p *Package) lookup(key string) *summary {
	for _, fact := range p.imported {
		if i, ok := slices.BinarySearchFunc(fact.List, key, func(s summary, key string) int { return strings.Compare(s.Key, key) }); ok {
			return &fact.List[i]
		}
	}
	return nil
}

// funcKey names a function, its i'th parameter if part is "(", or its i'th result if part is ")".
func funcKey(fn *types.Func, part string, i int) string {
	return ssax.FuncName(fn) + part + strconv.Itoa(i)
}

func (p *Package) funcSummary(call *ssa.CallCommon, part string, i int) *summary {
	if fn := ssax.Callee(call); fn != nil && len(p.imported) > 0 && fn.Pkg() != p.pkg {
		return p.lookup(funcKey(fn, part, i))
	}
	return nil
}

func (p *Package) resultSummary(call *ssa.CallCommon, i int) *summary {
	return p.funcSummary(call, ")", i)
}

// importedCounter stands for the counter that another package's function reads.
func (p *Package) importedCounter(s *summary) *place {
	pl := p.places[s.Counter]
	if pl == nil {
		pl = &place{node: node{width: s.Width}, summary: s}
		p.places[s.Counter] = pl
	}
	return pl
}

// placeDeclared makes a place of each field and variable that has a directive, since importers may be its only users.
func (p *Package) placeDeclared() {
	for _, name := range p.pkg.Scope().Names() {
		switch obj := p.pkg.Scope().Lookup(name).(type) {
		case *types.Var:
			if p.declared[obj].Class != "" {
				p.variable(obj, nil)
			}
		case *types.TypeName:
			fields, _ := obj.Type().Underlying().(*types.Struct)
			for i := 0; fields != nil && i < fields.NumFields(); i++ {
				if p.declared[fields.Field(i)].Class != "" {
					p.field(obj.Type(), i)
				}
			}
		}
	}
}

func (p *Package) exportSummaries(pass *analysis.Pass) {
	var list []summary
	for i := 0; i < len(p.allPlaces); i++ { // the list grows
		if pl := p.allPlaces[i]; pl.obj != nil && pl.obj.Pkg() == p.pkg && pl.obj.Exported() && pl.width.Bits != 0 {
			list = append(list, p.summarize(pl.key(), &pl.node, p.originOfPlace(pl)))
		}
	}
	for _, name := range p.pkg.Scope().Names() {
		if obj, ok := p.pkg.Scope().Lookup(name).(*types.TypeName); ok && !p.inTest(obj.Pos()) {
			s := summary{Key: p.pkg.Path() + "." + name, Evidence: p.declared[obj].evidence(name)}
			if n := p.nodes[obj]; n != nil {
				s.Evidence = n.root().evidence
			}
			list = append(list, s)
		}
	}
	for _, fn := range p.funcs {
		if isExported(fn) {
			list = p.summarizeFunc(list, fn)
		}
	}
	list = slices.DeleteFunc(list, func(s summary) bool {
		return s.Evidence == nil && s.From == 0 && len(s.Pairs)+len(s.Passes) == 0
	})
	for i := range list {
		list[i].forgetPositions()
	}
	for _, fact := range p.imported {
		for _, s := range fact.List {
			if s.Evidence != nil || s.Counter != "" {
				list = append(list, s)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b summary) int { return strings.Compare(a.Key, b.Key) })
	if list = slices.CompactFunc(list, func(a, b summary) bool { return a.Key == b.Key }); len(list) > 0 {
		pass.ExportPackageFact(&summaries{list})
	}
}

// forgetPositions drops what gob would, so that all drivers see the same.
func (s *summary) forgetPositions() {
	if s.Evidence != nil {
		e := *s.Evidence
		e.pos, e.order, s.Evidence = 0, 0, &e
	}
	s.Pairs = slices.Clone(s.Pairs)
	for i := range s.Pairs {
		s.Pairs[i].at = nil
	}
}

// summarize describes a place or a result. n may be nil.
func (p *Package) summarize(key string, n *node, o origin) summary {
	s := summary{Key: key, From: o.from, Sampled: o.sampled, Bits: o.bits, Clock: o.clock}
	if n != nil && !n.span {
		s.Evidence = n.root().evidence
	}
	if s.Evidence == nil {
		s.Evidence = declarationIn(o)
	}
	if o.counter != nil && o.counter.key() != "" && !o.mixed && !o.kept && !o.scaled {
		s.Counter, s.Width, s.Tick = o.counter.key(), o.counter.width, p.tickOf(o.counter)
	}
	return s
}

func (p *Package) summarizeFunc(list []summary, fn *ssa.Function) []summary {
	obj := fn.Object().(*types.Func)
	if pairs := p.helpers[fn]; len(pairs) > 0 {
		list = append(list, summary{Key: funcKey(obj, "", 0), Pairs: pairs})
	}
	for i, param := range fn.Params {
		if n := p.nodes[param]; n.wraps() && !n.span {
			list = append(list, summary{Key: funcKey(obj, "(", i), Evidence: n.root().evidence})
		}
	}
	for i := range fn.Signature.Results().Len() {
		t := fn.Signature.Results().At(i).Type()
		if _, generic := t.(*types.TypeParam); !generic && p.widthOf(t).Bits == 0 {
			continue
		}
		walk := tracer{Package: p}
		for _, value := range p.returned(fn, i) {
			walk.trace(value, route{bits: 64, tick: 1})
		}
		s := p.summarize(funcKey(obj, ")", i), p.resultNode(fn, i), walk.origin)
		s.Passes = p.passes(fn, i)
		list = append(list, s)
	}
	return list
}
