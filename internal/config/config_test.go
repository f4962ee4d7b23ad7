package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, text string) (*Config, error) {
	root := t.TempDir()
	if err := WriteFile(filepath.Join(root, Folder, "config.yml"), []byte(text)); err != nil {
		t.Fatal(err)
	}
	return Load(root)
}

func TestSavedAsPeopleDo(t *testing.T) {
	const clean = "# ours\naudit: true\ndisable:\n  - uilock\n"
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\uFEFF" + clean,
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"case and scalar": "AUDIT : True\n\n\nDisable: uilock",
		"quoted":          "version: \"1\"\naudit: 'true'\ndisable: [\"uilock\"]",
		"document marks":  "---\n" + clean + "---\n",
	} {
		c, err := load(t, text)
		if err != nil || !c.Audit || !slices.Equal(c.Disable, []string{"uilock"}) {
			t.Errorf("%s: got %+v, %v", name, c, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"audit: true\nadit: true\n":      `:2: unknown key "adit"; did you mean audit?`,
		"\naudit: maybe\n":               ":2: audit must be true or false",
		"audit: true\nAudit: false\n":    `:2: mapping key "audit" already defined`,
		"`audit`: true\n":                ":1: found character that cannot start any token; indent with spaces",
		"- audit\n":                      ":1: the file must hold keys and values",
		"exclude:\n\t- a\n":              ":2: found character that cannot start any token",
		"exclude: ['a[']\n":              `:1: exclude: "a[" is not a valid pattern`,
		"audit: true\n---\nenable: a\n":  ":2: a second YAML document",
		"version: 3\nfrom-the-future: 1": `:1: format version "3" is unknown`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), "config.yml"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestExcludes(t *testing.T) {
	c, err := load(t, `exclude: [old/, "*_mock.go", /top.go, ./gen/..., "api/*/v1"]`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"old/a.go": true, "x/old/y/a.go": true, "older/a.go": false, "x/db_mock.go": true, "top.go": true, "x/top.go": false,
		"gen/a.go": true, "x/gen/a.go": false, "api/users/v1/a.go": true, "api/v1/a.go": false,
	} {
		if got := c.Excludes(name); got != want {
			t.Errorf("Excludes(%q) = %t", name, got)
		}
	}
}

func TestOversizedFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yml")
	if err := WriteFile(path, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadDocument(path); err == nil || !strings.Contains(err.Error(), "limit of 64 MB") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yml")
	if err := os.WriteFile(path, []byte("exclude: ["+strings.Repeat("a,", maxItems)+"a]\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadDocument(path); err == nil || !strings.Contains(err.Error(), "lines and commas") {
		t.Errorf("got %v", err)
	}
}
