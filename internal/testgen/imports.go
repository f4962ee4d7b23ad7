package testgen

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
)

var (
	majorVersion = regexp.MustCompile(`[/.]v\d+$`)
	notInName    = regexp.MustCompile(`^go-|[-.]go$|\W`)
)

// GuessName returns the name that a package with the import path probably has.
func GuessName(importPath string) string {
	if importPath == "" {
		return ""
	}
	return notInName.ReplaceAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), "")
}

// StandardPath returns the package of the standard library that people mean by the name, or "".
func StandardPath(name string) string {
	for path := range strings.FieldsSeq(`crypto/tls crypto/x509 crypto/sha256 database/sql encoding/base64 encoding/binary
		encoding/json encoding/xml io/fs log/slog math/big math/rand net/http net/http/cookiejar net/http/httptest net/netip
		net/url path/filepath sync/atomic testing/fstest text/template`) {
		if GuessName(path) == name {
			return path
		}
	}
	if !strings.Contains(name, "/") && ssax.IsStandard(name) {
		return name
	}
	return ""
}

// A namer chooses the identifiers of one generated file.
type namer struct {
	*Package
	runtime string            // seqtest's import path
	imports map[string]string // names, by path
	natural map[string]string // what each package calls itself
	taken   map[string]bool
	locals  map[string]string // names that the file's functions share, by the wish
}

func newNamer(p *Package, runtime string) *namer {
	return &namer{p, runtime, map[string]string{}, map[string]string{}, map[string]bool{"t": true, "err": true}, map[string]string{}}
}

// fresh returns a name that nothing else in the file, the package or the language has.
func (n *namer) fresh(wish string) string {
	name := wish
	for i := 2; n.taken[name] || n.Types.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil; i++ {
		name = fmt.Sprint(wish, i)
	}
	n.taken[name] = true
	return name
}

// variable is fresh, but gives the same name for the same wish, since functions can share their local names.
func (n *namer) variable(wish string) string { return n.shared(wish, wish) }

// parameter is variable for a name from the user's code, which must differ from those that gen wishes for.
func (n *namer) parameter(wish string) string { return n.shared("user's "+wish, wish) }

func (n *namer) shared(key, wish string) string {
	if n.locals[key] == "" {
		n.locals[key] = n.fresh(wish)
	}
	return n.locals[key]
}

// prefix returns what goes before a name from the package.
func (n *namer) prefix(importPath, name string) string {
	if importPath == n.Types.Path() {
		return ""
	}
	if n.imports[importPath] == "" {
		n.imports[importPath], n.natural[importPath] = n.fresh(name), name
	}
	return n.imports[importPath] + "."
}

func (n *namer) std(name string) string { return n.prefix(StandardPath(name), name) }
func (n *namer) seqtest() string        { return n.prefix(n.runtime, "seqtest") }

func (n *namer) object(object types.Object) string {
	return n.prefix(object.Pkg().Path(), object.Pkg().Name()) + object.Name()
}

func (n *namer) typ(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		return strings.TrimSuffix(n.prefix(pkg.Path(), pkg.Name()), ".")
	})
}

// sees reports whether the test can refer to the object.
func (n *namer) sees(object types.Object) bool {
	if object.Pkg() == nil || object.Pkg() == n.Types {
		return true
	}
	if object.Parent() == nil { // a field or a method
		return object.Exported()
	}
	folder := "/" + object.Pkg().Path() + "/"
	internal := strings.LastIndex(folder, "/internal/")
	own := "/" + strings.TrimSuffix(n.Types.Path(), "_test") + "/"
	return object.Exported() && (internal < 0 || internal > 0 && strings.HasPrefix(own, folder[:internal+1]))
}

// canWrite reports whether the test can spell the type.
func (n *namer) canWrite(t types.Type) bool {
	all := func(vars ...*types.Var) bool {
		return !slices.ContainsFunc(vars, func(v *types.Var) bool { return !n.canWrite(v.Type()) || v.IsField() && !n.sees(v) })
	}
	switch t := t.(type) {
	case *types.TypeParam:
		return false
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return n.sees(t.Obj()) && !slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !n.canWrite(arg) })
	case *types.Map:
		return n.canWrite(t.Key()) && n.canWrite(t.Elem())
	case interface{ Elem() types.Type }:
		return n.canWrite(t.Elem())
	case *types.Signature:
		return all(slices.Collect(t.Params().Variables())...) && all(slices.Collect(t.Results().Variables())...)
	case *types.Struct:
		return all(slices.Collect(t.Fields())...)
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	}
	return true
}

// qualifiers returns the identifiers before a dot that the node itself does not declare.
func qualifiers(node ast.Node) (found []*ast.Ident) {
	ast.Inspect(node, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				found = append(found, name)
			}
		}
		return true
	})
	slices.SortFunc(found, func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) })
	return found
}

// adopt rewrites a directive's list of expressions for this file. A comment
// cannot keep an import alive, so a package name is also looked for in what the
// package and the subject import, and in the standard library.
func (n *namer) adopt(list string, file *ast.File, subject *types.Package) string {
	const before = "package p; var _ = f("
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, "", before+list+")", 0)
	if err != nil {
		return list // the compiler will say why
	}
	for _, name := range slices.Backward(qualifiers(parsed)) {
		if name.Name == "t" || n.Types.Scope().Lookup(name.Name) != nil {
			continue
		}
		pkg := n.imported(file, name.Name)
		for _, other := range append([]*types.Package{subject}, subject.Imports()...) {
			if pkg == nil && other.Name() == name.Name {
				pkg = other
			}
		}
		prefix := name.Name + "."
		if pkg != nil {
			prefix = n.prefix(pkg.Path(), pkg.Name())
		} else if name.Name == "seqtest" {
			prefix = n.seqtest()
		} else if StandardPath(name.Name) != "" {
			prefix = n.std(name.Name)
		}
		at := fset.Position(name.Pos()).Offset - len(before)
		list = list[:at] + prefix + strings.TrimLeft(list[at+len(name.Name):], " .")
	}
	return list
}

// importDecl imports the packages that the code mentions, the standard ones first.
func (n *namer) importDecl(code string) string {
	used := map[string]bool{}
	if parsed, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0); err == nil {
		for _, name := range qualifiers(parsed) {
			used[name.Name] = true
		}
	}
	groups := map[bool]string{}
	for _, importPath := range slices.Sorted(maps.Keys(n.imports)) {
		name := n.imports[importPath]
		if !used[name] {
			continue
		}
		if name == n.natural[importPath] && name == GuessName(importPath) {
			name = ""
		}
		groups[ssax.IsStandard(importPath)] += fmt.Sprintf("%s %q\n", name, importPath)
	}
	return "import (\n" + groups[true] + "\n" + groups[false] + ")\n"
}
