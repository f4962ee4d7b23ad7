// Package project finds a module's directives, and writes or checks the files
// that they ask for.
//
// It must type-check files that are not on disk: a package without its old output,
// which may no longer compile, and then with its new output, before that is written.
package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/seqvet/seqvet/internal/testgen"
)

// Options says what to work on.
type Options struct {
	Dir, Tags string
	Patterns  []string
	Subjects  []string // to write directives for, if there are none
	Fresh     bool     // ignore the old rows
	// Load type-checks packages with their tests, and with the overlay's files in place of those on disk.
	Load func(ctx context.Context, patterns []string, overlay map[string][]byte) ([]*packages.Package, error)
}

// A Message is something to tell the user about a place.
type Message struct {
	Position token.Position
	Text     string
}

// A Result says what happened.
type Result struct {
	Written, Removed []string
	Tests            int       // directives that were served
	Findings         []Message // what makes a check fail
	Warnings         []Message
	Errors           []error // each kept a package from being generated or checked
}

// A folder is a package's directory.
type folder struct {
	listed  *packages.Package
	texts   map[string][]byte // by file name: the test files that ask for a generated test
	sources map[string]*ast.File
	outputs []string // the files that gen has written
	matters bool     // it has directives or outputs
}

const runtimeFolder = "internal/seqtest"

func (f *folder) runtimePath() string { return f.listed.Module.Path + "/" + runtimeFolder }
func (f *folder) runtimeDir() string  { return filepath.Join(f.listed.Module.Dir, runtimeFolder) }

// folders reads the directories itself: the go command gives up on one in which an old output is broken.
func (o Options) folders(ctx context.Context) (folders []*folder, err error) {
	config := &packages.Config{Context: ctx, Dir: o.Dir, Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule}
	if o.Tags != "" {
		config.BuildFlags = []string{"-tags=" + o.Tags}
	}
	listed, err := packages.Load(config, o.Patterns...)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(o.Patterns, " "))
	}
	slices.SortFunc(listed, func(a, b *packages.Package) int { return cmp.Compare(a.ID, b.ID) })
	for _, pkg := range listed {
		if pkg.Module == nil || !pkg.Module.Main {
			if len(pkg.Errors) > 0 {
				return nil, errors.New(pkg.Errors[0].Msg)
			}
			return nil, fmt.Errorf("%s is no package of this module; name the directory that the test belongs in", pkg.ID)
		}
		f := &folder{listed: pkg, texts: map[string][]byte{}, sources: map[string]*ast.File{}}
		if err := f.scan(); err != nil {
			return nil, err
		}
		folders = append(folders, f)
	}
	return folders, nil
}

func (f *folder) scan() error {
	entries, err := os.ReadDir(f.listed.Dir)
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".go" || strings.ContainsAny(entry.Name()[:1], "._") {
			continue
		}
		name := filepath.Join(f.listed.Dir, entry.Name())
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if !testgen.Ours(text) {
			if err := f.add(name, text); err != nil {
				return err
			}
		} else if strings.HasSuffix(name, testgen.Suffix) {
			f.outputs, f.matters = append(f.outputs, name), true
		}
	}
	return err
}

func (f *folder) add(name string, text []byte) error {
	if !bytes.Contains(bytes.ToLower(text), []byte("seqvet")) {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err // or its output would be taken for an orphan
	}
	blocks, faults := testgen.Blocks(file)
	f.matters = f.matters || len(blocks)+len(faults) > 0
	if strings.HasSuffix(name, "_test.go") && slices.ContainsFunc(blocks, (*testgen.Block).Generates) {
		f.texts[name], f.sources[name] = text, file
	}
	return nil
}

// orphans returns the outputs whose directives are gone.
func (f *folder) orphans() []string {
	return slices.DeleteFunc(slices.Clone(f.outputs), func(output string) bool {
		return f.sources[strings.TrimSuffix(output, testgen.Suffix)+"_test.go"] != nil
	})
}

// load type-checks the folders' packages with their tests, and if asked the runtime too.
func (o Options) load(ctx context.Context, folders []*folder, overlay map[string][]byte, runtime bool) (map[*folder][]*packages.Package, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	var patterns []string
	for _, f := range folders {
		if patterns = append(patterns, f.listed.Dir); runtime {
			patterns = append(patterns, f.runtimePath())
		}
	}
	all, err := o.Load(ctx, patterns, overlay)
	loaded := map[*folder][]*packages.Package{}
	for _, f := range folders {
		for _, pkg := range all {
			if pkg.ForTest == f.listed.PkgPath || pkg.ID == f.listed.PkgPath {
				loaded[f] = append(loaded[f], pkg)
			}
		}
	}
	return loaded, err
}

func view(pkg *packages.Package) *testgen.Package {
	return &testgen.Package{Fset: pkg.Fset, Files: pkg.Syntax, Types: pkg.Types, Info: pkg.TypesInfo}
}

func message(pkg *packages.Package, fault testgen.Fault) Message {
	return Message{pkg.Fset.Position(fault.Pos), fault.Message}
}

// warnUnbuilt names the sources that are not part of this build.
func (r *Result) warnUnbuilt(f *folder, pkgs []*packages.Package) {
	for name := range f.sources {
		if !slices.ContainsFunc(pkgs, func(pkg *packages.Package) bool { return slices.Contains(pkg.GoFiles, name) }) {
			r.Warnings = append(r.Warnings, Message{token.Position{Filename: name}, "skipped, because it is not part of this build; see -tags, GOOS and GOARCH"})
		}
	}
}

func (r *Result) sorted() *Result {
	for _, messages := range [][]Message{r.Findings, r.Warnings} {
		slices.SortStableFunc(messages, func(a, b Message) int {
			return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Line, b.Position.Line))
		})
	}
	return r
}
