// Package ui finds UI actions that can start twice or stay locked.
//
// It asks one question of every way in: once the handler has returned, with
// all that it wrote in place, does a second activation reach the same launch?
// A walk over function sketches answers it. Flags, phases, disabled controls,
// covers and consumed input are all just writes that the second run meets. The
// same walk follows the work, to see what it does and when it releases.
package ui

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/guard"
	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// Analyzer finds a package's handlers, and exports the sketches of its
// functions. Its facts depend on the toolkits in config.yml.
var Analyzer = &analysis.Analyzer{
	Name:       "sequi",
	Doc:        "find UI handlers and sketch the functions that they may call",
	Run:        guard.Run(run),
	Requires:   []*analysis.Analyzer{ssax.Analyzer},
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(sketch.Fact)},
}

// A Package is a first-party package with its handlers found.
type Package struct {
	*sketch.Package
	// Problems lists the directives that are in the wrong place.
	Problems []analysis.Diagnostic
	// Broken is what is wrong with the settings, if the analyzer that reports has to say it.
	Broken error

	name     string
	entries  []*entry
	controls map[string]bool     // the objects that have a handler
	hooks    map[string][]hook   // by slot
	triggers map[string][]*entry // those that call the function in a slot
	used     map[*sketch.Func]map[string]bool
	digests  map[digestKey]*digest
}

func run(pass *analysis.Pass) (any, error) {
	built := pass.ResultOf[ssax.Analyzer].(*ssax.Package)
	if built == nil {
		return (*Package)(nil), nil
	}
	toolkits, err := toolkit.Configured(config.ModuleRoot(pass))
	if err != nil {
		return badSettings(pass, err)
	}
	index, err := toolkit.NewIndex(toolkits, pass.Pkg)
	if err != nil {
		return badSettings(pass, err)
	}
	marks, problems := readMarks(pass)
	p := &Package{
		Package: sketch.NewPackage(pass, built, index, marks), Problems: problems, name: pass.Pkg.Name(),
		controls: map[string]bool{}, hooks: map[string][]hook{}, triggers: map[string][]*entry{},
		used: map[*sketch.Func]map[string]bool{}, digests: map[digestKey]*digest{},
	}
	if p.HasWidgets() {
		p.findEntries()
	}
	for _, e := range p.entries {
		for _, name := range e.control.Names {
			e.control.Label = cmp.Or(e.control.Label, p.Labels[name])
			p.controls[name] = p.controls[name] || e.control.Made
		}
	}
	p.Export(p.exportTriggers)
	return p, nil
}

func badSettings(pass *analysis.Pass, err error) (any, error) {
	if config.UnderVet(pass) {
		return &Package{Broken: err}, nil
	}
	return nil, err
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
