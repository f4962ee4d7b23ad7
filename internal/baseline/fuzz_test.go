package baseline

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqvet/seqvet/internal/config"
)

// FuzzLoad checks that an error names the file, and that writing what was read loses nothing.
func FuzzLoad(f *testing.F) {
	for _, text := range []string{
		"version: 1\nfindings:\n  - a%7C.go | F | k/k | 1 | 2 | a || b\n  - '|||||'\n",
		"findings: [&a a|b|c|d|e|f, *a]\n", "findings:\n<<<<<<< HEAD\n  - a|b|c|d|e|f\n=======\n", "findings: [{a: b}]\n", "findings: x\n", "",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text []byte) ([]Entry, error) {
			root := t.TempDir()
			if err := os.Mkdir(filepath.Join(root, config.Folder), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(root, config.Folder, FileName), text, 0o644); err != nil {
				t.Fatal(err)
			}
			b, err := Load(root)
			if err != nil {
				return nil, err
			}
			return slices.Concat(slices.Collect(maps.Values(b.ByFile))...), nil
		}
		first, err := read([]byte(text))
		if err != nil {
			if !strings.Contains(err.Error(), FileName+":") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		written, err := Format(first)
		if err != nil {
			t.Fatal(err)
		}
		if second, err := read(written); err != nil || len(second) != len(first) || slices.Contains(Match(first, second), false) {
			t.Fatalf("first %q, then %q, %v", first, second, err)
		}
	})
}
