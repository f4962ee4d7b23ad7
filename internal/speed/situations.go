//go:build unix

package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A situation is a row of the table.
type situation struct {
	name, title, peerName string
	peer, ours            command
	warmUp                bool
	before                func(round int) error
}

func (b *bench) situations() []situation {
	staticcheck := func(empty ...string) command {
		return command{append([]string{b.tool("staticcheck"), "-tags=" + *tags, fmt.Sprint("-tests=", *tests)}, b.patterns...), 1, empty}
	}
	vet := func(flag string) command {
		return command{append([]string{"go", "vet", "-tags=" + *tags, flag}, b.patterns...), 1, nil}
	}
	golangci := func(config string) command {
		args := []string{b.tool("golangci-lint"), "run", "--config", filepath.Join(b.scratch, config), "--build-tags=" + *tags, fmt.Sprint("--tests=", *tests)}
		return command{append(args, b.patterns...), 1, []string{"GOLANGCI_LINT_CACHE"}}
	}
	stock := vet("")
	return []situation{
		{"warm", "own cache empty", "staticcheck", staticcheck("STATICCHECK_CACHE"), b.seqvet("SEQVET_CACHE"), false, nil},
		{"cold", "every cache empty", "staticcheck", staticcheck("STATICCHECK_CACHE", "GOCACHE"), b.seqvet("SEQVET_CACHE", "GOCACHE"), false, nil},
		{"edit", "one function edited", "staticcheck", staticcheck(), b.seqvet(), true, b.editor()},
		{"same", "nothing changed", "go list -deps", b.goList("-export=false"), b.seqvet(), true, nil},
		{"vet", "under go vet", "stock vet", stock, vet("-vettool=" + b.tool("seqvet")), false, func(round int) error {
			// Each tool's results are cached under something that is now new. The first round would pay for compiling the tests.
			unique := fmt.Sprint(filepath.Base(b.scratch), round)
			stock.args[3] = "-printf.funcs=" + unique
			_, err := b.time(command{args: append([]string{"go", "list", "-tags=" + *tags, "-deps", "-test", "-export"}, b.patterns...)})
			return errors.Join(err, write(filepath.Join(b.dir, ".seqvet", "round"), unique))
		}},
		{"golangci", "in golangci-lint", "its default set", golangci("default.yml"), golangci("seqvet.yml"), false, func(int) error {
			const with = "linters: {enable: [seqvet], settings: {custom: {seqvet: {type: module}}}}\n"
			return errors.Join(write(filepath.Join(b.scratch, "default.yml"), "version: '2'\n"), write(filepath.Join(b.scratch, "seqvet.yml"), "version: '2'\n"+with))
		}},
	}
}

func (b *bench) seqvet(empty ...string) command {
	return command{append([]string{b.tool("seqvet"), "-tags=" + *tags, fmt.Sprint("-test=", *tests)}, b.patterns...), 3, empty}
}

func (b *bench) goList(flag string) command {
	return command{args: append([]string{"go", "list", "-deps", flag, "-tags=" + *tags, fmt.Sprint("-test=", *tests)}, b.patterns...)}
}

func write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666))
}

// editor returns a function that adds a line to the same function at each call.
func (b *bench) editor() func(round int) error {
	var name string
	var offset int
	return func(round int) (err error) {
		if round == 0 {
			if name, offset, err = b.placeToEdit(); err != nil {
				return err
			}
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return write(name, fmt.Sprintf("%s\n\tprint(%q, %d);%s", text[:offset], b.scratch, round, text[offset:]))
	}
}

// placeToEdit finds the longest function of the package that has the most direct importers.
func (b *bench) placeToEdit() (name string, offset int, err error) {
	config := &packages.Config{Dir: b.dir, BuildFlags: []string{"-tags=" + *tags}, Mode: packages.NeedName | packages.NeedImports | packages.NeedFiles}
	pkgs, err := packages.Load(config, b.patterns...)
	if err != nil {
		return "", 0, err
	}
	importers := map[string]int{}
	for _, pkg := range pkgs {
		for path := range pkg.Imports {
			importers[path]++
		}
	}
	slices.SortStableFunc(pkgs, func(a, b *packages.Package) int { return importers[b.PkgPath] - importers[a.PkgPath] })
	for _, pkg := range pkgs {
		var longest *ast.BlockStmt
		fset := token.NewFileSet()
		for _, name := range pkg.GoFiles {
			// One file at a time: this process's peak memory counts as that of each that it starts.
			file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return "", 0, err
			}
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !ast.IsGenerated(file) && (longest == nil || fn.Body.End()-fn.Body.Pos() > longest.End()-longest.Pos()) {
					longest = fn.Body
				}
			}
		}
		if longest != nil {
			at := fset.PositionFor(longest.Lbrace+1, false)
			log.Printf("editing %s, which %d of %d packages import", pkg.PkgPath, importers[pkg.PkgPath], len(pkgs))
			return at.Filename, at.Offset, nil
		}
	}
	return "", 0, errors.New("there is no function to edit")
}
