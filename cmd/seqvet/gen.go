package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/output"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/testgen"
	"github.com/seqvet/seqvet/internal/testgen/project"
)

func gen(ctx context.Context, flags *flagSet, args []string) error {
	checkOnly := flags.Bool("check", false, "write nothing, and fail if a test is missing or stale or no longer compiles")
	fresh := flags.Bool("fresh", false, "make the smallest tables, in place of those nearest to the old ones")
	target, err := flags.parseTarget(args)
	if err != nil {
		return err
	}
	options := projectOptions(target)
	options.Fresh = *fresh
	for i, operand := range target.Patterns {
		if isSubject(operand, i > 0) {
			options.Subjects = append(options.Subjects, operand)
		} else {
			options.Patterns = append(options.Patterns, operand)
		}
	}
	if options.Patterns == nil {
		options.Patterns = []string{"."}
	}
	run := project.Generate
	switch {
	case !target.Tests:
		return usagef("gen works on test files, so it cannot take -test=false")
	case *checkOnly && (*fresh || options.Subjects != nil):
		return usagef("-check writes nothing, so it takes neither -fresh nor a function to test")
	case *checkOnly:
		run = project.Check
	}
	result, err := run(ctx, options)
	if err != nil {
		return err
	}
	printGenerated(result, target.Dir, *checkOnly)
	for i, err := range result.Errors {
		result.Errors[i] = errors.New(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "-: "), target.Dir+string(os.PathSeparator)))
	}
	if len(result.Errors) == 0 && len(result.Findings) > 0 {
		return errFindings
	}
	return errors.Join(result.Errors...)
}

func projectOptions(target driver.Target) project.Options {
	load := func(ctx context.Context, patterns []string, overlay map[string][]byte) ([]*packages.Package, error) {
		return driver.Typed(ctx, driver.Target{Dir: target.Dir, Tags: target.Tags, Tests: true, Patterns: patterns}, overlay)
	}
	return project.Options{Dir: target.Dir, Tags: target.Tags, Load: load}
}

// isSubject tells New, pkg.New and example.com/pkg.New from a package pattern.
// An unexported name counts only after a pattern.
func isSubject(operand string, later bool) bool {
	qualifier, name, _ := testgen.SplitSubject(operand)
	if !token.IsIdentifier(name) || strings.HasPrefix(operand, ".") || strings.ContainsAny(operand, "\r\n") {
		return false
	}
	return token.IsExported(name) || later && qualifier == ""
}

func printGenerated(result *project.Result, dir string, checkOnly bool) {
	for _, name := range result.Written {
		fmt.Println("wrote", output.Relative(dir, token.Position{Filename: name}))
	}
	for _, name := range result.Removed {
		fmt.Println("removed", output.Relative(dir, token.Position{Filename: name}))
	}
	for _, finding := range result.Findings {
		fmt.Printf("%s: %s\n", output.Relative(dir, finding.Position), finding.Text)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintf(os.Stderr, "%s: %s\n", output.Relative(dir, warning.Position), warning.Text)
	}
	switch {
	case checkOnly || len(result.Written)+len(result.Removed)+len(result.Errors) > 0:
	case result.Tests > 0:
		fmt.Fprintf(os.Stderr, "Nothing to change in %s.\n", spell.Count(result.Tests, "generated test"))
	case len(result.Warnings) == 0:
		fmt.Fprintln(os.Stderr, "No test file asks for a generated test. To write one, name a package and a constructor: seqvet gen ./washer New")
	}
}
