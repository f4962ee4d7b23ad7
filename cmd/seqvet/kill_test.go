package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestKilledWriters kills each command while it writes. Each file must be the old
// or the new one, and a second run must end where an undisturbed one does.
func TestKilledWriters(t *testing.T) {
	for command, c := range map[string]struct {
		old   string // a file that it replaces
		names int    // it is killed once so many have appeared
	}{
		"gen ./washer New":   {"", 6},
		"mine ./library":     {".seqvet/rules.yml", 1},
		"baseline ./library": {".seqvet/baseline.yml", 1},
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			calm, killed := copyDemo(t), copyDemo(t)
			if c.old != "" {
				writeFile(t, filepath.Join(calm, c.old), "version: 1\n")
				writeFile(t, filepath.Join(killed, c.old), "version: 1\n")
			}
			start := func(dir string) *exec.Cmd {
				run := exec.CommandContext(t.Context(), "seqvet", strings.Fields(command)...)
				run.Dir, run.Stderr, run.Env = dir, t.Output(), append(os.Environ(), "SEQVET_CACHE=off")
				if err := run.Start(); err != nil {
					t.Fatal(err)
				}
				return run
			}
			before := visibleFiles(t, calm)
			if err := start(calm).Wait(); err != nil {
				t.Fatal(err)
			}
			after := visibleFiles(t, calm)

			killWhenWriting(start(killed), c.names)
			between, runtime := visibleFiles(t, killed), 0
			for name, text := range after {
				if between[name] != text && between[name] != before[name] {
					t.Errorf("%s is neither old nor new", name)
				}
				if strings.HasPrefix(name, "internal/seqtest/") && between[name] == "" {
					runtime++
				}
			}
			if _, err := os.Stat(filepath.Join(killed, "internal/seqtest")); err == nil && runtime > 0 {
				t.Errorf("seqtest lacks %d files", runtime)
			}
			if err := start(killed).Wait(); err != nil || !maps.Equal(visibleFiles(t, killed), after) || maps.Equal(before, after) {
				t.Errorf("the second run gives other files: %v", err)
			}
		})
	}
}

// killWhenWriting watches the command's directory, until so many new names have appeared or the command ends.
func killWhenWriting(run *exec.Cmd, names int) {
	ended, seen := make(chan struct{}, 1), map[string]bool{}
	look := func() int {
		_ = filepath.WalkDir(run.Dir, func(name string, _ fs.DirEntry, _ error) error { seen[name] = true; return nil })
		return len(seen)
	}
	go func() {
		_ = run.Wait() // it is killed
		ended <- struct{}{}
	}()
	for enough := look() + names; look() < enough && len(ended) == 0; {
		time.Sleep(time.Millisecond / 2)
	}
	_ = run.Process.Kill() // it may have ended
	<-ended
}

func copyDemo(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../testdata/demo")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func writeFile(t *testing.T, name, text string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// visibleFiles leaves out what the go command passes over, except the settings.
func visibleFiles(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, "/.") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
