package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// FuzzLoad checks that an error names the file, and that line ends make no difference.
func FuzzLoad(f *testing.F) {
	for _, text := range []string{
		"version: 1\naudit: true\ndisable: [uilock]\nexclude:\n  - a/...\n  - \"*_mock.go\"\ncallpattern: {support: 5}\n",
		"enable: &a [x]\ndisable: *a\n", "<<: {audit: true}\n", "exclude: ['[', ~]\n", "a: &a [*a]\n", "---\n---\n", "- 1\n", "? [a]\n: b\n", "\taudit",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) (settings []any) {
			root := t.TempDir()
			if err := os.Mkdir(filepath.Join(root, Folder), 0o755); err != nil {
				t.Fatal(err)
			}
			name := filepath.Join(root, Folder, "config.yml")
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			c, err := Load(root)
			if err != nil {
				if !strings.HasPrefix(err.Error(), name+":") {
					t.Fatalf("the error has no place: %v", err)
				}
				return nil
			}
			return []any{c.Audit, c.Enable, c.Disable, c.Exclude, c.Excludes("a/b_mock.go")}
		}
		plain := read(text)
		if !strings.Contains(text, "\r") && !reflect.DeepEqual(plain, read(strings.ReplaceAll(text, "\n", "\r\n"))) {
			t.Fatal("CRLF changes the settings")
		}
	})
}
