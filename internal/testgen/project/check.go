package project

import (
	"context"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Check finds the missing and stale tests that the analyzer does, and what stops an analyzer: an output that no longer compiles.
func Check(ctx context.Context, o Options) (*Result, error) {
	folders, err := o.folders(ctx)
	if err != nil {
		return nil, err
	}
	folders = slices.DeleteFunc(folders, func(f *folder) bool { return !f.matters })
	loaded, err := o.load(ctx, folders, nil, true)
	if err != nil {
		return nil, err
	}
	r := new(Result)
	for _, f := range folders {
		r.warnUnbuilt(f, loaded[f])
		for _, orphan := range f.orphans() {
			r.Findings = append(r.Findings, Message{token.Position{Filename: orphan}, "its directives are gone; run seqvet gen"})
		}
		for _, pkg := range loaded[f] {
			r.check(f, pkg)
		}
	}
	return r.sorted(), nil
}

func (r *Result) check(f *folder, pkg *packages.Package) {
	broken := map[string]bool{}
	for _, failure := range pkg.Errors {
		i := slices.IndexFunc(f.outputs, func(output string) bool { return mentions(failure, output) })
		if i < 0 {
			r.Errors = append(r.Errors, failure)
			return
		}
		if !broken[f.outputs[i]] {
			broken[f.outputs[i]] = true
			r.Findings = append(r.Findings, brokenAt(f.outputs[i], failure))
		}
	}
	if runtime := pkg.Imports[f.runtimePath()]; runtime != nil && len(runtime.Errors) > 0 && len(broken) == 0 {
		r.Findings = append(r.Findings, brokenAt(f.runtimeDir(), runtime.Errors[0]))
	}
	for _, fault := range view(pkg).VerifyTests() {
		r.Findings = append(r.Findings, message(pkg, fault))
	}
}

func brokenAt(name string, failure packages.Error) Message {
	cause, _, _ := strings.Cut(failure.Msg, "\n")
	return Message{token.Position{Filename: name, Line: lineOf(failure)}, "this no longer compiles (" + cause + "); run seqvet gen"}
}

// mentions reports whether the error is about the file. The go command may name it by a relative path, or only in its text.
func mentions(failure packages.Error, name string) bool {
	return strings.Contains(failure.Pos+" "+failure.Msg, filepath.Base(name))
}

var lineNumber = regexp.MustCompile(`_test\.go:(\d+)`)

func lineOf(failure packages.Error) (line int) {
	if match := lineNumber.FindStringSubmatch(failure.Pos); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line
}
