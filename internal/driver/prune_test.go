package driver

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

// Each exported name rests on something that a careless pruning would lose.
const pruned = `package p
import ("unsafe"; absent "only/for/code")
const (first = iota * 3; second; Third)
const Size, Count = unsafe.Sizeof(layout{}), len(table)
type layout struct{ a, b int64 }
var table = [...]struct{ n int }{{absent.N}, 4: {2}}
var Made, Err = build(func() int { return absent.N }, map[int]int{1: absent.N})
var Typed int = absent.N
func build[T comparable](func() T, map[T]T) (*box[T], error) { return absent.F() }
type box[T any] struct{ inner }
func (*box[_]) Open() hidden { return 0 }
type hidden uint16
type inner struct{}
type alias = inner
func (alias) Close() error { return nil }
func unused(absent.T) {}
func init() { absent.F() }
`

func TestPruningKeepsTheExportedTypes(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", pruned, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	dropCode(file)
	prune([]*ast.File{file}, false, func(path string) string { return path })
	config := types.Config{Importer: &node{listed: new(listed)}, IgnoreFuncBodies: true, Sizes: types.SizesFor("gc", "amd64")}
	pkg, err := config.Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, expression := range []string{"Third", "Size", "Count", "Typed", "Made", "Made.Open()", "Made.Close()"} {
		value, err := types.Eval(fset, pkg, token.NoPos, expression)
		switch {
		case err != nil:
			t.Fatal(err)
		case value.Value != nil:
			got = append(got, value.Value.String())
		default:
			got = append(got, value.Type.String())
		}
	}
	if want := []string{"6", "16", "5", "int", "*p.box[int]", "p.hidden", "error"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
