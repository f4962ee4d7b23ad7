package wraptest

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

//go:embed probe/probe.go
var probeSource []byte

// A goPackage is a package as go list describes it.
type goPackage struct {
	ImportPath, Dir, Name string
	DepOnly               bool
	Module                *analysis.Module
	Deps                  []string
}

// path drops the " [p.test]" of a package that is compiled for a test.
func path(id string) string {
	importPath, _, _ := strings.Cut(id, " ")
	return importPath
}

func (s *session) goCommand(ctx context.Context, verb string, args ...string) ([]byte, error) {
	if s.Tags != "" {
		args = append([]string{"-tags=" + s.Tags}, args...)
	}
	var stdout, stderr bytes.Buffer
	command := s.command(ctx, s.Dir, "go", append([]string{verb}, args...)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := runGroup(command); err != nil {
		return nil, errors.New(cmp.Or(excerpt(stderr.String()), err.Error()))
	}
	return stdout.Bytes(), nil
}

// list returns the test programs of the patterns, and the first-party packages that they are made of.
func (s *session) list(ctx context.Context) (programs, parts []goPackage, err error) {
	out, err := s.goCommand(ctx, "list", append([]string{"-deps", "-test", "-json=ImportPath,Dir,Name,DepOnly,Module,Deps", "--"}, s.Patterns...)...)
	if err != nil {
		return nil, nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg goPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, nil, fmt.Errorf("reading go list's output: %w", err)
		}
		switch {
		case path(pkg.ImportPath) == "command-line-arguments" || !pkg.DepOnly && pkg.Module == nil:
			return nil, nil, fmt.Errorf("wraptest needs the packages of a module, which %s is not", pkg.ImportPath)
		case pkg.Name == "main" && strings.HasSuffix(pkg.ImportPath, ".test"):
			programs = append(programs, pkg)
		case pkg.Module != nil && pkg.Module.Main && pkg.ImportPath == path(pkg.ImportPath):
			parts = append(parts, pkg)
		}
	}
	if len(parts) == 0 {
		return nil, nil, errors.New("wraptest needs packages of the main module")
	}
	return programs, parts, nil
}

// writeOverlay rewrites the parts into the session's folder, and returns the flags
// that make the go command use the result.
func (s *session) writeOverlay(parts []goPackage, targets map[site]*target) (flags []string, refused map[*target]string, err error) {
	var patterns []string
	for _, pkg := range parts {
		patterns = append(patterns, pkg.ImportPath)
		// The probe is generic.
		if flag := "-gcflags=" + pkg.Module.Path + "/...=-lang=go1.21"; version.Compare("go"+pkg.Module.GoVersion, "go1.18") < 0 && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	results, err := s.Analyze(patterns, rewriter(targets))
	if err != nil {
		return nil, nil, err
	}
	refused, byFile := map[*target]string{}, map[string]*rewrite{}
	for _, result := range results {
		for _, r := range result.([]*rewrite) {
			byFile[r.file] = r
			maps.Copy(refused, r.refused)
		}
	}
	module := parts[0].Module
	files := map[string][]byte{filepath.Join(module.Dir, probeName, "probe.go"): probeSource}
	for name, r := range byFile {
		if len(r.edits) == 0 {
			continue
		}
		source, err := os.ReadFile(name)
		if err != nil {
			return nil, nil, err
		}
		if rewritten := r.apply(source, module.Path+"/"+probeName, refused); rewritten != nil {
			files[name] = rewritten
		}
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, name := range slices.Sorted(maps.Keys(files)) {
		overlay.Replace[name] = filepath.Join(s.folder, fmt.Sprintf("%d-%s", i, filepath.Base(name)))
		err = errors.Join(err, os.WriteFile(overlay.Replace[name], files[name], 0o600))
	}
	encoded, _ := json.Marshal(overlay) // strings always encode
	name := filepath.Join(s.folder, "overlay.json")
	return append(flags, "-overlay="+name), refused, errors.Join(err, os.WriteFile(name, encoded, 0o600))
}

// A test is a top-level test, example or fuzz target in a compiled program.
type test struct {
	name, pkg    string
	dir, program string
}

// buildTests compiles the tests of each program that has one of the packages.
func (s *session) buildTests(ctx context.Context, programs []goPackage, homes map[string]bool, flags []string) (tests []*test, err error) {
	programs = slices.DeleteFunc(programs, func(p goPackage) bool {
		return !slices.ContainsFunc(p.Deps, func(id string) bool { return homes[path(id)] })
	})
	for i, p := range programs {
		pkg, program := strings.TrimSuffix(p.ImportPath, ".test"), filepath.Join(s.folder, fmt.Sprintf("%d.test.exe", i))
		s.progress("[%d/%d] building the tests of %s", i+1, len(programs), pkg)
		if _, err := s.goCommand(ctx, "test", slices.Concat(flags, []string{"-vet=off", "-c", "-o", program, pkg})...); err != nil {
			return nil, fmt.Errorf("the tests of %s do not build with their counters shifted: %w", pkg, err)
		}
		listing := s.execute(ctx, p.Dir, program, nil, "-test.list="+cmp.Or(s.Run, "."))
		if listing.failure != "" {
			return nil, fmt.Errorf("listing the tests of %s: the program %s: %s", pkg, listing.failure, excerpt(listing.output))
		}
		for name := range strings.Lines(listing.output) {
			if name = strings.TrimSpace(name); testName.MatchString(name) {
				tests = append(tests, &test{name: name, pkg: pkg, dir: p.Dir, program: program})
			}
		}
	}
	return tests, nil
}
