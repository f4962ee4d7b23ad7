package fix

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

func TestChanges(t *testing.T) {
	const (
		before = "package p\n\nimport \"math\"\n\nfunc f() int {\n\treturn math.MaxInt8\n}\n"
		after  = "package p\n\nfunc f() int {\n\ta()\n\tb()\n\treturn 128\n}\n"
	)
	for name, saved := range map[string]func(string) string{
		"plain":   func(text string) string { return text },
		"windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			fset, text := token.NewFileSet(), saved(before)
			file := fset.AddFile(filepath.Join(t.TempDir(), "p.go"), -1, len(text))
			replace := func(at string, length int, with string) analysis.SuggestedFix {
				pos := file.Pos(strings.Index(text, at))
				return analysis.SuggestedFix{TextEdits: []analysis.TextEdit{{Pos: pos, End: pos + token.Pos(length), NewText: []byte(with)}}}
			}
			fixes := []analysis.SuggestedFix{
				replace("math.", 12, "128"), replace("MaxInt8", 7, "overlapping"),
				replace("return", 0, "a()\n"), replace("return", 0, "b()\n"), replace("return", 0, "a()\n"),
			}
			changesOf := func(text string) ([]Change, error) {
				if err := os.WriteFile(file.Name(), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				return Changes(fset, fixes)
			}
			if got, err := changesOf(text); err != nil || len(got) != 1 || string(got[0].After) != saved(after) {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := changesOf("\n" + text); err == nil {
				t.Error("a file that was edited meanwhile is fixed")
			}
		})
	}
}
