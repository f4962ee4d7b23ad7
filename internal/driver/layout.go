package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"go/token"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/config"
)

// Environment is what the go command says of a directory.
type Environment struct {
	GOOS, GOARCH, GOVERSION, GOEXPERIMENT, GOFLAGS, GOMOD, GOWORK, GOMODCACHE, CC string

	CgoFlags string `json:"CGO_CFLAGS"`
	CppFlags string `json:"CGO_CPPFLAGS"`
}

// Environment asks the go command. It fails if this binary cannot read that toolchain's code.
func (t Target) Environment(ctx context.Context) (env Environment, err error) {
	text, _, err := t.goCommand(ctx, "env", "-json",
		"GOOS", "GOARCH", "GOVERSION", "GOEXPERIMENT", "GOFLAGS", "GOMOD", "GOWORK", "GOMODCACHE", "CC", "CGO_CFLAGS", "CGO_CPPFLAGS")
	if err == nil {
		err = json.Unmarshal(text, &env)
	}
	language := func(release string) string {
		release, _, _ = strings.Cut(release, " ")
		return version.Lang(release)
	}
	if built := language(runtime.Version()); err == nil && built != "" && version.Compare(language(env.GOVERSION), built) > 0 {
		err = fmt.Errorf("this seqvet was built with %s, and cannot read code for %s; rebuild it with that toolchain: run \"go install ./cmd/seqvet\" in its checkout, or use \"go tool seqvet\"",
			runtime.Version(), env.GOVERSION)
	}
	return env, err
}

// loadAll loads the target, also where the go command refuses "./..." because
// the directory is above the modules.
func loadAll(ctx context.Context, target Target, fset *token.FileSet) (graphs []*graph, errs []error) {
	env, err := target.Environment(ctx)
	if err != nil {
		return nil, []error{err}
	}
	parts := []Target{target}
	if env.GOWORK != "" && env.GOWORK != "off" {
		parts[0].Patterns = target.inWorkspace(config.MainModules(ctx, target.Dir))
	} else if env.GOMOD == os.DevNull && slices.Equal(target.Patterns, []string{"./..."}) {
		if parts = target.modulesBelow(); len(parts) == 0 {
			return nil, []error{fmt.Errorf("no go.mod is in, above or below %s; run seqvet in a module, or give it one with -C", target.Dir)}
		}
	}
	for _, part := range parts {
		loaded, failed := load(ctx, part, env, fset)
		if errs = append(errs, failed...); loaded != nil {
			graphs = append(graphs, loaded)
		}
	}
	return graphs, errs
}

// inWorkspace replaces each "dir/..." that is in no module by the modules below dir.
func (t Target) inWorkspace(modules []string) (patterns []string) {
	for _, pattern := range t.Patterns {
		var below []string
		if dir, ok := t.tree(pattern); ok && !slices.ContainsFunc(modules, func(module string) bool { return contains(module, dir) }) {
			for _, module := range modules {
				if contains(dir, module) {
					below = append(below, filepath.Join(module, "..."))
				}
			}
		}
		if below == nil {
			below = []string{pattern}
		}
		patterns = append(patterns, below...)
	}
	return patterns
}

// modulesBelow returns a target for each module below the directory, skipping what the go command skips.
func (t Target) modulesBelow() (parts []Target) {
	const deepest = 3 // a home directory is no project
	_ = filepath.WalkDir(t.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == t.Dir {
			return nil
		}
		name := entry.Name()
		if name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules" || strings.Contains(name, "@") {
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(path, "go.mod")); err == nil {
			part := t
			part.Dir = path
			parts = append(parts, part)
		}
		if strings.Count(strings.TrimPrefix(path, t.Dir), string(filepath.Separator)) >= deepest {
			return fs.SkipDir
		}
		return nil
	})
	return parts
}

// tree returns the directory of a pattern of the form "dir/...".
func (t Target) tree(pattern string) (string, bool) {
	dir, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	if build.IsLocalImport(dir) {
		dir = filepath.Join(t.Dir, dir)
	}
	return filepath.Clean(dir), ok && filepath.IsAbs(dir)
}

// Spans reports whether the patterns name every package in and below the directory.
func (t Target) Spans(dir string) bool {
	return slices.ContainsFunc(t.Patterns, func(pattern string) bool {
		tree, ok := t.tree(pattern)
		return pattern == "work" || ok && contains(tree, dir)
	})
}

func contains(dir, path string) bool {
	inside, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(inside)
}
