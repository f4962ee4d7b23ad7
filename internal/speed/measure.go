//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A bench is a copy of a module, with the tools and their caches beside it.
type bench struct {
	scratch, dir string
	patterns     []string
}

func (b *bench) tool(name string) string { return filepath.Join(b.scratch, "bin", name) }

// A command is a tool's run.
type command struct {
	args     []string
	findings int      // the exit status that means findings
	empty    []string // the variables that name a cache which it starts without
}

// A cost holds wall time, and the peak resident memory of the largest process.
type cost struct{ seconds, megabytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.2f s, %.0f MB", c.seconds, c.megabytes) }

// Some peers give findings and failures one exit status.
var peerFailed = regexp.MustCompile(`(?m)\((compile|typecheck)\)$|^(vet|seqvet|go): `)

func (b *bench) time(c command) (cost, error) {
	run := exec.Command(c.args[0], c.args[1:]...)
	run.Dir = b.dir
	run.Env = run.Environ()
	for _, name := range []string{"SEQVET_CACHE", "STATICCHECK_CACHE", "GOLANGCI_LINT_CACHE"} {
		run.Env = append(run.Env, name+"="+filepath.Join(b.scratch, name))
	}
	for _, name := range c.empty {
		dir := filepath.Join(b.scratch, name)
		if err := os.RemoveAll(dir); err != nil {
			return cost{}, err
		}
		run.Env = append(run.Env, name+"="+dir)
	}
	start := time.Now()
	said, err := run.CombinedOutput()
	seconds := time.Since(start).Seconds()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != c.findings) || peerFailed.Match(said) {
		return cost{}, fmt.Errorf("%v did not check everything (%v):\n%.2000s", c.args, err, said) //nolint:errorlint // err may be nil
	}
	bytes := float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	return cost{seconds, bytes / (1 << 20)}, nil
}

// compare runs the commands by turns, and returns the median cost of each. before starts each round.
func (b *bench) compare(warmUp bool, before func(round int) error, commands ...command) (medians []cost, err error) {
	seconds, megabytes := make([][]float64, len(commands)), make([][]float64, len(commands))
	for _, c := range commands {
		if warmUp && err == nil {
			_, err = b.time(c)
		}
	}
	for round := 0; round < *runs && err == nil; round++ {
		if before != nil {
			err = before(round)
		}
		for i, c := range commands {
			took, failure := b.time(c)
			seconds[i], megabytes[i], err = append(seconds[i], took.seconds), append(megabytes[i], took.megabytes), errors.Join(err, failure)
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range commands {
		medians = append(medians, cost{median(seconds[i]), median(megabytes[i])})
	}
	return medians, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
