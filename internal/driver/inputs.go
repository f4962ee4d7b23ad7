package driver

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/driver/store"
)

// A stamp tells cheaply that a file has changed.
type stamp struct{ size, modified int64 }

func stampOf(name string) stamp {
	if info, err := os.Stat(name); err == nil {
		return stamp{info.Size(), info.ModTime().UnixNano()}
	}
	return stamp{}
}

// An input is a file as it was when its hash went into a key.
type input struct {
	name  string
	stamp stamp
	hash  store.Key
}

// memo returns a function that calls f once for each argument, from any goroutine.
func memo[T any](f func(string) T) func(string) T {
	var known sync.Map
	return func(arg string) T {
		get, _ := known.LoadOrStore(arg, sync.OnceValue(func() T { return f(arg) }))
		return get.(func() T)()
	}
}

// hashInputs sets each node's own key: all that it depends on, apart from its imports.
func hashInputs(nodes []*node) {
	read := memo(func(name string) input {
		before := stampOf(name)
		hash, err := store.HashFile(name)
		return input{name, before, store.Hash(hash, err == nil)}
	})
	list := memo(func(dir string) (names []string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names = append(names, filepath.Join(dir, entry.Name()))
		}
		return names
	})
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, n := range nodes {
		group.Go(func() error {
			n.hashInputs(read, list)
			return nil
		})
	}
	_ = group.Wait() // a file that cannot be read is the parser's to report
}

func (n *node) hashInputs(read func(name string) input, list func(dir string) []string) {
	names := slices.Concat(n.GoFiles, n.CgoFiles)
	parts := []any{fmt.Sprintf("%q %q %t %q %q", n.ImportPath, n.Dir, n.DepOnly, names, n.Imports)}
	if n.Module != nil {
		parts = append(parts, n.Module.Path+" "+n.Module.Version+" "+n.Module.GoVersion)
	}
	switch {
	case contains(n.graph.env.GOMODCACHE, n.Dir): // it never changes
	case n.Standard && !n.named():
		for _, name := range n.abs(names) {
			parts = append(parts, stampOf(name))
		}
	default:
		for _, name := range n.inputFiles(n.abs(names), list) {
			file := read(name)
			n.inputs, parts = append(n.inputs, file), append(parts, name, file.hash)
		}
	}
	n.own = store.Hash(parts...)
}

// inputFiles adds the files that cgo and the analyzers read beside the source.
func (n *node) inputFiles(names []string, list func(dir string) []string) []string {
	if n.firstParty() || len(n.CgoFiles) > 0 {
		for _, name := range list(n.Dir) {
			// seqcover looks for order tests even where tests are left out.
			if strings.HasSuffix(name, "_test.go") || len(n.CgoFiles) > 0 && slices.Contains([]string{".h", ".hh", ".hpp", ".c"}, filepath.Ext(name)) {
				names = append(names, name)
			}
		}
	}
	if root := n.root(); n.firstParty() && root != "" {
		names = append(append(names, filepath.Join(root, "go.mod")), list(filepath.Join(root, config.Folder))...)
	}
	return names
}

// root returns the directory that the package's settings are in, or "".
func (n *node) root() string {
	if n.Module != nil && n.Module.Dir != "" {
		return n.Module.Dir
	}
	return config.RootOf(cmp.Or(n.Dir, n.graph.Dir))
}

// checkInputs notices a file that was saved after it was hashed. What has been
// read from it since must not be stored under the old hash.
func (n *node) checkInputs() {
	if slices.ContainsFunc(n.inputs, func(file input) bool { return stampOf(file.name) != file.stamp }) {
		n.graph.edited.Store(true)
	}
}
