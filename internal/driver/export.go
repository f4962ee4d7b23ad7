package driver

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
)

// readExportData gives types to those dependencies that Go's build cache has
// compiled. The reader adds to packages that it has read before, so all of it
// comes before any type check.
func (g *graph) readExportData(ctx context.Context) error {
	wanted := map[*node]bool{}
	paths := map[string]bool{}
	for _, n := range g.nodes {
		for _, imported := range n.imports {
			if n.source && !imported.source && imported.err == nil {
				wanted[imported], paths[imported.path()] = true, true
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	// With -n the go command names what it has, and compiles nothing.
	pkgs, _, err := g.list(ctx, slices.Sorted(maps.Keys(paths)), "-n", "-deps", "-export", "-json=ImportPath,Export")
	files := map[string]string{}
	for _, pkg := range pkgs {
		files[pkg.ImportPath] = pkg.Export
	}
	imported := map[string]*types.Package{}
	for _, n := range slices.Backward(g.nodes) {
		switch file := files[n.path()]; {
		case !wanted[n] || n.types != nil || n.err != nil:
		case file != "":
			n.types, n.err = g.readExportFile(file, n.path(), imported)
		default: // its declarations are read instead, and may need any of its imports
			for _, need := range n.imports {
				wanted[need] = true
			}
		}
	}
	return err
}

func (g *graph) readExportFile(name, path string, imported map[string]*types.Package) (*types.Package, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // needed until Go 1.28 is the oldest toolchain
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return gcexportdata.Read(data, g.fset, imported, path)
}
