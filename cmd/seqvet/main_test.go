package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/seqvet/seqvet/internal/wanttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"seqvet": main})
}

func TestCorpus(t *testing.T) {
	seqvet, err := exec.LookPath("seqvet")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SEQVET_CACHE", t.TempDir())
	emptyBuildCache := t.TempDir()
	for name, command := range map[string][]string{
		"standalone":   {seqvet},
		"uncompiled":   {seqvet},
		"multichecker": {seqvet, "multichecker"},
		"vet":          {"go", "vet", "-vettool=" + seqvet},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wanttest.Run(t, "../../testdata/corpus", func(t *testing.T, dir, analyzer string, audit bool) []wanttest.Finding {
				var stderr bytes.Buffer
				run := exec.CommandContext(t.Context(), command[0], command[1:]...)
				run.Args = append(run.Args, "-json", "-"+analyzer, fmt.Sprintf("-audit=%t", audit), "./...")
				run.Dir, run.Stderr = dir, &stderr
				if name == "uncompiled" { // dependencies have no export data
					run.Env = append(run.Environ(), "SEQVET_CACHE=off", "GOCACHE="+emptyBuildCache)
				}
				stdout, err := run.Output()
				if err != nil {
					t.Fatalf("%v\n%s%s", err, stdout, &stderr)
				}
				return wanttest.ParseJSON(t, bytes.NewReader(stdout))
			})
		})
	}
}

// TestScripts runs testdata/script. A script can use the go command, $REPO (the
// checkout), "exits N COMMAND…" and "copydir FROM TO".
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	goenv, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	seqvet, err := exec.LookPath("seqvet")
	if err != nil {
		t.Fatal(err)
	}
	caches, ownCache := strings.Split(string(goenv), "\n"), t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(repo, "testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOPROXY=off", "GOTOOLCHAIN=local",
				"GOFLAGS=-buildvcs=false", "REPO="+repo, "SEQVET="+seqvet, "SEQVET_CACHE="+ownCache)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"copydir": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			},
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
