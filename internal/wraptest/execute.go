package wraptest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/seqvet/seqvet/internal/wraptest/probe"
)

var testName = regexp.MustCompile(`^(Test|Example|Fuzz)[\pL\pN_]*$`)

// A reach is the range of a counter's raw values in one run.
type reach struct {
	lowest, highest uint64
	crossed         bool
}

// A run is the outcome of one process.
type run struct {
	failure string // such as "fails" or "hangs"; "" if it passed
	hung    bool
	took    time.Duration
	output  string
	reach   map[int]reach // by counter
}

// command keeps the temporary files of the process in the session's folder,
// where they are removed even if it is killed.
func (s *session) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = dir
	command.Env = append(command.Environ(), "TMPDIR="+s.folder, "TMP="+s.folder, "GOTMPDIR="+s.folder)
	return command
}

func (s *session) execute(ctx context.Context, dir, program string, env []string, args ...string) (r run) {
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	// A file, unlike a pipe, cannot be held open by a process that the test leaves behind.
	output, err := os.Create(filepath.Join(s.folder, "output"))
	if err != nil {
		s.err = errors.Join(s.err, err)
		return run{failure: "cannot be run"}
	}
	defer func() { _ = output.Close() }()
	command := s.command(limited, dir, program, args...)
	command.Env, command.Stdout, command.Stderr = append(command.Env, env...), output, output
	start := time.Now()
	err = runGroup(command)
	switch r.took = time.Since(start); {
	case err == nil:
	case limited.Err() != nil:
		r.failure, r.hung = fmt.Sprintf("hangs (no result after %v)", s.Timeout), true
	case command.ProcessState == nil:
		s.err, r.failure = errors.Join(s.err, err), "cannot be run"
	default:
		r.failure = "fails"
	}
	const most = 4 << 20
	text, _ := io.ReadAll(io.NewSectionReader(output, 0, most))
	r.output = string(text)
	return r
}

// runTest runs one test in a process of its own, so that its counters and clocks start afresh.
func (s *session) runTest(ctx context.Context, t *test, plan string) run {
	log := filepath.Join(s.folder, "log")
	s.err = errors.Join(s.err, os.WriteFile(log, nil, 0o600))
	r := s.execute(ctx, t.dir, t.program, []string{probe.PlanVariable + "=" + plan, probe.LogVariable + "=" + log},
		"-test.paniconexit0", "-test.run=^"+t.name+"$", fmt.Sprintf("-test.short=%t", s.Short))
	lines, err := os.ReadFile(log)
	s.err, r.reach = errors.Join(s.err, err), map[int]reach{}
	for line := range strings.Lines(string(lines)) {
		var counter int
		var seen reach
		if _, err := fmt.Sscan(line, &counter, &seen.lowest, &seen.highest, &seen.crossed); err == nil {
			seen.crossed = seen.crossed || r.reach[counter].crossed // a test may start processes
			r.reach[counter] = seen
		}
	}
	return r
}

// excerpt returns the few lines that say most about a failure.
func excerpt(output string) string {
	const most = 12
	if i := strings.Index(output, "--- FAIL"); i >= 0 {
		output = output[i:]
	} else if i := strings.Index(output, "panic: "); i >= 0 {
		output = output[i:]
	}
	lines := strings.Split(strings.TrimSuffix(strings.TrimSpace(output), "\nFAIL"), "\n")
	if len(lines) > most {
		lines = append(lines[:most], "...")
	}
	return strings.Join(lines, "\n")
}
