package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/driver/store"
	"github.com/seqvet/seqvet/internal/ssax"
)

// A workbench is a module in which top imports mid, and mid imports low.
type workbench struct {
	*testing.T
	target Target
	during func() // is called while a package is analyzed
}

func newWorkbench(t *testing.T) *workbench {
	cache, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &workbench{t, Target{Dir: t.TempDir(), Patterns: []string{"./..."}, Cache: cache}, func() {}}
	w.write("go.mod", "module m\ngo 1.26\n")
	w.write("low/low.go", "package low\nfunc F() {}\n")
	w.write("mid/mid.go", "package mid\nimport \"m/low\"\nfunc G() { low.F() }\n")
	w.write("top/top.go", "package top\nimport \"m/mid\"\nfunc H() { mid.G() }\n")
	return w
}

func (w *workbench) write(name, text string) {
	name = filepath.Join(w.target.Dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		w.Error(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		w.Error(err)
	}
}

// redoes runs a check, and wants just these packages to be analyzed.
func (w *workbench) redoes(want string) {
	w.Helper()
	var mu sync.Mutex
	var seen []string
	spy := &analysis.Analyzer{Name: "spy", Requires: []*analysis.Analyzer{ssax.Analyzer}, Run: func(pass *analysis.Pass) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, pass.Pkg.Name())
		w.during()
		return nil, nil
	}}
	result := Findings(w.Context(), w.target, []*analysis.Analyzer{spy}, nil, nil)
	if slices.Sort(seen); strings.Join(seen, " ") != want || result.Errors != nil || result.Packages != 3 {
		w.Errorf("analyzed %v of %d, want %q; errors: %v", seen, result.Packages, want, result.Errors)
	}
}

func TestAnEditRedoesWhatItCanAffect(t *testing.T) {
	w := newWorkbench(t)
	w.redoes("low mid top")
	w.redoes("")
	w.write("top/top.go", "package top\nimport \"m/mid\"\nfunc H() { mid.G(); mid.G() }\n")
	w.redoes("top")
	w.write("low/low.go", "package low\n\nfunc F() { helper() }\nfunc helper() {}\n")
	w.redoes("low")
	w.write("low/low.go", "package low\nfunc F(...int) {}\n") // a declaration
	w.redoes("low mid top")
	w.write("low/low.go", "package low\nfunc F(...int) { panic(0) }\n") // a fact
	w.redoes("low mid top")
	w.write(".seqvet/config.yml", "audit: true\n")
	w.redoes("low mid top")
}

func TestAFileSavedDuringARunIsNotStoredUnderItsOldHash(t *testing.T) {
	const old = "package top\nimport _ \"m/mid\"\n"
	w := newWorkbench(t)
	w.redoes("low mid top")
	w.write("top/top.go", old)
	w.write("low/low.go", "package low\nfunc F() { print() }\n")
	w.during = sync.OnceFunc(func() { w.write("top/top.go", old+"var _ = 22\n") })
	w.redoes("low top")
	w.write("top/top.go", old)
	w.redoes("top")
}
