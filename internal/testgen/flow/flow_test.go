package flow

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seqvet/seqvet/internal/directive"
)

const source = `package p
type Node struct { Name string; Next *Node; Parts []Node }
type Store interface { Get(id string) (*Node, error); All() []Node }
func Run(store Store, now func() int, req Node) ([]Node, error) { return nil, nil }`

func subject(t *testing.T) *Subject {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Find(pkg, "Run")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type noScope struct{}

func (noScope) Declares(name string) bool      { return name == "nil" }
func (noScope) Eval(string) types.TypeAndValue { return types.TypeAndValue{} }

func TestEveryPrintedPathResolves(t *testing.T) {
	s := subject(t)
	entries, err := s.Tree(10)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if place, err := s.Resolve(string(entry.Path)); err != nil || place.Path != entry.Path {
			t.Errorf("%s resolves to %s, %v", entry.Path, place.Path, err)
		}
	}
	if want := (Entry{1, "req.Next", "*Node, as above"}); !slices.Contains(entries, want) {
		t.Errorf("the recursive type does not stop at %v: %v", want, entries)
	}
}

// Whatever people type, a contract is refused at a place in one of its lines, or has rows and builds its inputs in order.
func TestAnyLines(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	s := subject(t)
	term := rapid.SampledFrom(strings.Fields(`store store.Get store.Get#2 store.Get[i] store.Get[i].in.id store.Get.in.id store.Get.out.Name
		store.Get[i].out store.Get.err store.All store.All.out store.All.out[i].Name len(store.All.out) len(req.Parts) len(store.Get) len()
		req req.Name req.Next req.Next.Name req.Parts req.Parts[i] req.Parts[2].Name now now.out result result[i] result[i].Name err
		nil 0 3 "x" return skip after , [ # len(result)`))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			var lines []directive.Directive
			for i := range rapid.IntRange(1, 3).Draw(t, "lines") {
				text := "//seqvet:" + rapid.SampledFrom(Verbs).Draw(t, "verb") + " " +
					strings.Join(rapid.SliceOfN(term, 0, 2).Draw(t, "terms"), rapid.SampledFrom([]string{" = ", "=", " ", " != "}).Draw(t, "between"))
				line, _ := directive.Parse(&ast.Comment{Slash: token.Pos(1 + 1000*i), Text: text})
				lines = append(lines, line)
			}
			c, faults := Parse(s, lines, noScope{})
			for _, fault := range faults {
				if line := lines[fault.Pos/1000]; fault.Pos < line.Pos || fault.Pos > line.End {
					t.Fatalf("%q is outside its line", fault.Message)
				}
			}
			if faults != nil || c.Blank {
				continue
			}
			if rows := c.Rows(); rows[0].Fail != "" {
				t.Fatalf("the first row fails: %v", rows)
			}
			for i, r := range c.Given {
				if slices.ContainsFunc(c.Given[i:], func(later *Rule) bool { return buildsOn(r, later) }) {
					t.Fatalf("%s is built too early", r.Target.Path)
				}
			}
		}
	})
}
