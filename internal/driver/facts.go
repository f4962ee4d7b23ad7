package driver

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// facts holds those of one package. A nil one is empty.
type facts struct {
	mu     sync.Mutex
	stored map[factKey]analysis.Fact
}

type factKey struct {
	object types.Object // nil for a package fact
	kind   reflect.Type
}

// A portableFact fits any type check of the same source.
type portableFact struct {
	Object objectpath.Path // "" for a package fact
	Fact   analysis.Fact
}

func (g *graph) factsOf(pkg *types.Package) *facts {
	stored, _ := g.facts.Load(pkg)
	found, _ := stored.(*facts)
	return found
}

func (f *facts) get(object types.Object, fact analysis.Fact) bool {
	if f == nil {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	stored, ok := f.stored[factKey{object, reflect.TypeOf(fact)}]
	if ok {
		reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(stored).Elem())
	}
	return ok
}

func (f *facts) put(object types.Object, fact analysis.Fact) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stored[factKey{object, reflect.TypeOf(fact)}] = fact
}

// portable returns the facts that other packages can see, sorted.
func (f *facts) portable() (list []portableFact) {
	if f == nil {
		return nil
	}
	var encoder objectpath.Encoder
	for key, fact := range f.stored {
		if key.object == nil {
			list = append(list, portableFact{"", fact})
		} else if path, err := encoder.For(key.object); err == nil {
			list = append(list, portableFact{path, fact})
		}
	}
	slices.SortFunc(list, func(a, b portableFact) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(reflect.TypeOf(a.Fact).String(), reflect.TypeOf(b.Fact).String()))
	})
	return list
}

// adoptFacts starts the node's facts, which spares it an analysis if they are all there.
func (n *node) adoptFacts(list []portableFact) {
	n.facts = &facts{stored: map[factKey]analysis.Fact{}}
	for _, p := range list {
		if p.Object == "" {
			n.facts.put(nil, p.Fact)
		} else if object, err := objectpath.Object(n.types, p.Object); err == nil {
			n.facts.put(object, p.Fact)
		}
	}
	n.graph.facts.Store(n.types, n.facts)
}

// forget frees the node's types and facts.
func (n *node) forget() {
	if n.facts != nil {
		n.graph.facts.Delete(n.types)
	}
	n.types, n.facts, n.storedFacts = nil, nil, nil
}
