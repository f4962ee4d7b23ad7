package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/spell"
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errHelp ends a command that has printed its usage on request.
var errHelp = flag.ErrHelp

// A flagSet holds the flags of one command.
type flagSet struct {
	*flag.FlagSet
	command command
}

func newFlagSet(c command) *flagSet {
	flags := flag.NewFlagSet(strings.TrimSpace("seqvet "+c.name), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return &flagSet{flags, c}
}

// parse returns the operands. Flags may stand among them, up to a "--".
func (f *flagSet) parse(args []string) (operands []string, err error) {
	for len(args) > 0 {
		if err := f.Parse(args); err != nil {
			return nil, f.explain(err)
		}
		rest := f.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return operands, nil
}

func (f *flagSet) explain(err error) error {
	if errors.Is(err, flag.ErrHelp) {
		f.printUsage()
		return errHelp
	}
	if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: "); ok {
		var known []string
		f.VisitAll(func(f *flag.Flag) { known = append(known, "-"+f.Name) })
		return usagef("unknown flag %s%s", name, spell.Hint(name, known))
	}
	return usageError{err}
}

func (f *flagSet) printUsage() {
	if f.command.name == "" {
		printOverview()
	} else {
		fmt.Printf("%s %s\n\n\t%s\n", f.Name(), f.command.operands, f.command.summary)
	}
	fmt.Println()
	f.SetOutput(os.Stdout)
	f.PrintDefaults()
}

// parseTarget is parse for a command that loads packages. It adds -C, -tags and
// -test, and takes the operands as patterns.
func (f *flagSet) parseTarget(args []string) (target driver.Target, err error) {
	f.StringVar(&target.Dir, "C", "", "run in `dir`, as the go command does")
	f.StringVar(&target.Tags, "tags", "", "a comma-separated `list` of build tags")
	f.BoolVar(&target.Tests, "test", true, "include test files")
	if target.Patterns, err = f.parse(args); err != nil {
		return target, err
	}
	if len(target.Patterns) == 0 {
		target.Patterns = []string{"./..."}
	}
	target.Cache = openCache()
	if target.Dir != "" {
		if target.Dir, err = filepath.Abs(target.Dir); err != nil {
			return target, err
		}
		// The go command names files by PWD, if that is the directory that it runs in.
		if err := errors.Join(os.Chdir(target.Dir), os.Setenv("PWD", target.Dir)); err != nil {
			return target, err
		}
	}
	target.Dir, err = os.Getwd()
	return target, err
}
