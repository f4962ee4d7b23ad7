package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seqvet/seqvet/internal/wanttest"
)

// The test binary is golangci-lint too, which saves linking it twice.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_GOLANGCI") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func write(t *testing.T, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func configure(t *testing.T, dir, settings string) {
	write(t, filepath.Join(dir, ".golangci.yml"), `{version: "2",
		linters: {default: none, enable: [seqvet], exclusions: {generated: disable}, settings: {custom: {seqvet: {type: module, settings: `+settings+`}}}},
		issues: {uniq-by-line: false, max-same-issues: 0, max-issues-per-linter: 0}}`)
}

// lint returns the plugin's findings, or else what golangci-lint said.
func lint(t *testing.T, dir, cache string, flags ...string) (found []wanttest.Finding, failure string) {
	var stderr strings.Builder
	run := exec.CommandContext(t.Context(), os.Args[0], "run", "--allow-parallel-runners", "--issues-exit-code=0",
		"--show-stats=false", "--path-mode=abs", "--output.json.path=stdout", "./...")
	run.Args = append(run.Args, flags...)
	run.Dir, run.Stderr, run.Env = dir, &stderr, append(os.Environ(), "PWD="+dir, "RUN_AS_GOLANGCI=1", "GOLANGCI_LINT_CACHE="+cache)
	stdout, err := run.Output()
	var report struct {
		Issues []struct {
			FromLinter, Text string
			Pos              struct {
				Filename string
				Line     int
			}
		}
	}
	if err = errors.Join(err, json.Unmarshal(stdout, &report)); err != nil {
		return nil, fmt.Sprint(err, "\n", stderr.String())
	}
	for _, issue := range report.Issues {
		if _, message, _ := strings.Cut(issue.Text, ": "); issue.FromLinter == "seqvet" {
			found = append(found, wanttest.Finding{File: issue.Pos.Filename, Line: issue.Pos.Line, Message: message})
		}
	}
	return found, ""
}

func TestCorpus(t *testing.T) {
	cache := t.TempDir()
	wanttest.Run(t, "../corpus", func(t *testing.T, dir, analyzer string, audit bool) []wanttest.Finding {
		configure(t, dir, fmt.Sprintf("{enable: [%s], audit: %t}", analyzer, audit))
		found, failure := lint(t, dir, cache)
		if failure != "" {
			t.Fatal(failure)
		}
		return found
	})
}

func TestSettings(t *testing.T) {
	dir, cache := t.TempDir(), t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module example.com/m\n\ngo 1.26\n")
	write(t, filepath.Join(dir, "a.go"), "package m\n\nimport \"sync\"\n\nfunc Count(mu *sync.Mutex) { mu.Lock() }\n")
	expect := func(step string, want int, wantFailure string) {
		t.Helper()
		found, failure := lint(t, dir, cache)
		if len(found) != want || !strings.Contains(failure, wantFailure) || (failure == "") != (wantFailure == "") {
			t.Fatalf("%s: found %v, failure %q; want %d findings, failure %q", step, found, failure, want, wantFailure)
		}
	}
	example, err := os.ReadFile("../../.golangci.example.yml")
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, ".golangci.yml"), string(example))
	expect("the example", 1, "")

	configure(t, dir, "null")
	expect("no settings", 1, "")
	write(t, filepath.Join(dir, "onlytests", "a_test.go"), "package onlytests\n")
	if found, failure := lint(t, dir, cache, "--tests=false"); len(found) != 1 {
		t.Fatalf("a package with no files: found %v, failure %q", found, failure)
	}
	settings := filepath.Join(dir, ".seqvet", "config.yml")
	write(t, settings, "disable: [callpattern]\n")
	expect("a warm cache and a new config.yml", 0, "")
	write(t, settings, "disble: []\n")
	expect("a broken config.yml", 0, "did you mean disable")
	write(t, settings, "")
	expect("an emptied config.yml", 1, "")

	build := exec.CommandContext(t.Context(), "go", "run", "./cmd/seqvet", "baseline", "-C", dir)
	build.Dir = "../.."
	if said, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	expect("a baseline", 0, "")
	write(t, filepath.Join(dir, ".seqvet", "baseline.yml"), "")

	configure(t, dir, "{callpattern: {without: [locks]}}")
	expect("a group switched off", 0, "")
	configure(t, dir, "{disable: [calpattern]}")
	expect("a mistyped analyzer", 0, "did you mean callpattern")
}
