package driver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// runCgo replaces the nodes' files that import "C" by the Go that cgo makes of them.
func (t Target) runCgo(ctx context.Context, nodes []*node) error {
	wanted := map[string][]*node{}
	for _, n := range nodes {
		if n.err == nil && len(n.CgoFiles) > 0 {
			wanted[n.path()] = append(wanted[n.path()], n)
		}
	}
	patterns := slices.Sorted(maps.Keys(wanted))
	if len(patterns) == 0 {
		return nil
	}
	flags := []string{"-compiled", "-json=ImportPath,CompiledGoFiles,Error"}
	if wanted["command-line-arguments"] != nil { // file arguments have no import path to ask for
		patterns, flags = t.Patterns, append(flags, "-deps")
	}
	pkgs, _, err := t.list(ctx, patterns, flags...)
	for _, pkg := range pkgs {
		for _, n := range wanted[pkg.ImportPath] {
			tests := slices.DeleteFunc(n.GoFiles, func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
			n.GoFiles, n.CgoFiles, n.err = slices.Concat(pkg.CompiledGoFiles, tests), nil, pkg.problem()
			if n.err == nil && len(pkg.CompiledGoFiles) == 0 {
				n.err = fmt.Errorf("cgo fails on %s; go build shows why", pkg.ImportPath)
			}
		}
	}
	return err
}

// hastily returns the target for running cgo on a dependency. The go command
// compiles the package's C too, and optimizing that can take minutes.
func (g *graph) hastily() Target {
	target := g.Target
	target.setenv = []string{"CGO_CFLAGS=" + g.env.CgoFlags + " -O0 -g0 -w"}
	return target
}
