package testgen

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

const subjects = `package p

type Client struct{ a, b int }
type Option func(*Client)

func New(...Option) *Client                 { return nil }
func WithA(int) Option                      { return nil }
func WithB(string, bool) Option             { return nil }
func WithC(...int) Option                   { return nil }
func Of[T any](...func(*T)) *T              { return nil }
func (c *Client) SetA(int)                  {}
func (c *Client) SetB(bool) (*Client, error) { return c, nil }
func (c *Client) Close()                    {}

type Node struct {
	Name  string
	Next  *Node
	Parts []Node
}
type Store interface {
	Get(id string) (*Node, error)
	All() []Node
}

func Run(store Store, now func() int, req Node) (found []Node, err error) {
	for _, part := range req.Parts {
		node, err := store.Get(part.Name)
		if err != nil {
			return nil, err
		}
		found = append(found, *node)
	}
	return found, nil
}
`

// load type-checks the subjects with a test file of directives, one to a line, and perhaps its generated test.
func load(directives string, generated []byte) (*Package, error) {
	p := &Package{Fset: token.NewFileSet(), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Implicits: map[ast.Node]types.Object{},
	}}
	test := "package p\n\n//seqvet:" + strings.ReplaceAll(directives, "\n", "\n//seqvet:") + "\nvar rows = [][]string{}\n"
	for _, source := range [][2]string{{"p.go", subjects}, {"p_test.go", test}, {OutputFor("p_test.go"), string(generated)}} {
		if source[1] == "" {
			continue
		}
		file, err := parser.ParseFile(p.Fset, source[0], source[1], parser.ParseComments)
		if err != nil {
			return nil, err
		}
		p.Files = append(p.Files, file)
	}
	var err error
	p.Types, err = new(types.Config).Check("p", p.Fset, p.Files[:2], p.Info)
	return p, err
}

// FuzzDirectives checks that any lines are refused at a place among them, or give a test that is then accepted as fresh.
func FuzzDirectives(f *testing.F) {
	for _, directives := range []string{
		"order New strength=2 cleanup=Close -- why\nbefore WithA *\nlastwins WithB, WithC\nrepeat WithA\nunstable Client.a .b",
		"order New name = x events=With[AB]\nvalues WithA 1, 2\nvalues WithB (\"a -- b\", true), (`(`, false)",
		"order p.Client\nskip SetA", "order Of[Client]", "order New\nvalues WithC (), (1, 2), (x.y...)", "order New\nbefore WithA WithB\nbefore WithB WithA",
		"table a \"b c\" water=10,20 strength=2\nbefore a \"b c\"", "table a,b \"c", "before a b",
		"flow Run", "flow Run name=empty\nvalues len(req.Parts) 0\nskip now",
		"flow Run\ntimes store.Get = len(req.Parts)\nassign store.Get[i].in.id = req.Parts[i].Name\nonerror store.Get return after store.All\n" +
			"times result = len(store.Get)\nassign result[i] = store.Get[i].out\nanyorder result\nunchecked err",
		"flow Run\ncall store.Get#2, now\nvalues req.Name \"x\", \"y\"\nassign req.Next = req.Parts[2].Next\nassign err != nil",
	} {
		f.Add(directives)
	}
	f.Fuzz(func(t *testing.T, directives string) {
		p, err := load(directives, nil)
		if err != nil {
			return
		}
		faults, _ := p.Verify()
		for _, fault := range faults {
			if file := p.Files[1]; fault.Pos < file.FileStart || fault.Pos > file.FileEnd || fault.Category == "" {
				t.Fatalf("%+v has no place or kind", fault)
			}
		}
		plan := p.Plan()
		if len(plan.Orders)+len(plan.Flows) == 0 || plan.Faults != nil || plan.absent != nil || plan.tables != nil {
			return
		}
		text, _ := p.Generate(plan.Orders, plan.Flows, nil, Module{Runtime: "p/internal/seqtest", GoVersion: "1.26"})
		if text == nil {
			return
		}
		if p, err = load(directives, text); err != nil {
			t.Fatal(err)
		}
		if faults := slices.DeleteFunc(p.VerifyTests(), func(f Fault) bool { return f.Category == NoArguments }); len(faults) > 0 {
			t.Fatalf("%s\n%s", faults[0].Message, text)
		}
	})
}
