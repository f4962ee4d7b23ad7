package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// Typed type-checks the target's packages, as far as their errors allow, and
// analyzes nothing. A package that has tests comes only with them. The overlay
// adds or replaces files of those packages. Of a package's imports, the result
// has only those with errors.
func Typed(ctx context.Context, target Target, overlay map[string][]byte) ([]*packages.Package, error) {
	scratch, err := os.MkdirTemp("", "seqvet-overlay-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if target.overlay, err = writeOverlay(scratch, overlay); err != nil {
		return nil, err
	}
	env, err := target.Environment(ctx)
	if err != nil {
		return nil, err
	}
	g, errs := load(ctx, target, env, token.NewFileSet())
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	tested := map[string]bool{}
	for _, n := range g.nodes {
		tested[n.ForTest] = tested[n.ForTest] || n.ForTest == n.path()
	}
	named := slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return !n.named() || tested[n.ImportPath] })
	if err := cmp.Or(g.runCgo(ctx, named), g.exportData()); err != nil {
		return nil, err
	}
	var all []*packages.Package
	checked := map[*node]*packages.Package{}
	for _, n := range named {
		checked[n] = n.typed(ctx, overlay, checked)
		all = append(all, checked[n])
	}
	return all, nil
}

// writeOverlay returns the file for the go command's -overlay.
func writeOverlay(dir string, overlay map[string][]byte) (name string, err error) {
	replace := map[string]string{}
	for name, text := range overlay {
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace)))
		err = cmp.Or(err, os.WriteFile(replace[name], text, 0o600))
	}
	text, _ := json.Marshal(struct{ Replace map[string]string }{replace}) // strings always can be
	name = filepath.Join(dir, "overlay.json")
	return name, cmp.Or(err, os.WriteFile(name, text, 0o600))
}

func (n *node) typed(ctx context.Context, overlay map[string][]byte, checked map[*node]*packages.Package) *packages.Package {
	pkg := &packages.Package{
		ID: n.ImportPath, Name: n.Name, PkgPath: n.path(), ForTest: n.ForTest, GoFiles: n.abs(n.GoFiles),
		Fset: n.graph.fset, TypesInfo: newInfo(0), Imports: map[string]*packages.Package{},
	}
	if n.Error != nil {
		pkg.Errors = append(pkg.Errors, packages.Error{Pos: n.Error.Pos, Msg: oneLine(n.Error.Err)})
	} else if n.err != nil {
		pkg.Errors = append(pkg.Errors, placed(n.err))
	}
	for _, name := range pkg.GoFiles {
		var source any
		if text, replaced := overlay[name]; replaced {
			source = text
		}
		file, err := parser.ParseFile(pkg.Fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			pkg.Errors = append(pkg.Errors, placed(err))
		}
		if file != nil {
			pkg.Syntax = append(pkg.Syntax, file)
		}
	}
	n.loadImports(ctx, pkg.Syntax)
	for _, imported := range n.imports {
		if whole := checked[imported]; whole != nil && whole.Errors != nil {
			pkg.Imports[imported.path()] = whole
		} else if cause := cmp.Or(imported.blocker, imported).err; cause != nil {
			pkg.Imports[imported.path()] = &packages.Package{Errors: []packages.Error{placed(cause)}}
		}
	}
	config := n.typesConfig()
	config.Error = func(err error) { pkg.Errors = append(pkg.Errors, placed(err)) }
	pkg.Types, _ = config.Check(n.path(), pkg.Fset, pkg.Syntax, pkg.TypesInfo)
	n.types = pkg.Types
	return pkg
}

// placed parts an error's position from its text.
func placed(err error) packages.Error {
	if fault, ok := errors.AsType[types.Error](err); ok {
		return packages.Error{Pos: fault.Fset.Position(fault.Pos).String(), Msg: fault.Msg}
	}
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return packages.Error{Pos: faults[0].Pos.String(), Msg: faults[0].Msg}
	}
	return packages.Error{Msg: err.Error()}
}
