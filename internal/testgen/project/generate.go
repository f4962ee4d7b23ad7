package project

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/seqtest"
	"github.com/seqvet/seqvet/internal/testgen"
)

// A job is the work on one folder. Nothing of it is written unless all of it compiles.
type job struct {
	*folder
	drafted string
	files   map[string][]byte           // those that change
	blocks  map[string][]*testgen.Block // by output
	fset    *token.FileSet
	errs    []error
}

// Generate writes the tests that the directives ask for, and removes those that they no longer do.
func Generate(ctx context.Context, o Options) (*Result, error) {
	jobs, err := o.jobs(ctx)
	if err != nil {
		return nil, err
	}
	r, overlay := new(Result), map[string][]byte{}
	var folders []*folder
	for _, j := range jobs {
		j.prepare(overlay)
		folders = append(folders, j.folder)
	}
	loaded, err := o.load(ctx, folders, overlay, false)
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		r.warnUnbuilt(j.folder, loaded[j.folder])
		for _, pkg := range loaded[j.folder] {
			j.generate(pkg, o.Fresh, r)
		}
	}
	if err := o.compile(ctx, jobs); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		if j.errs == nil {
			j.write(r)
		}
		r.Errors = append(r.Errors, j.errs...)
	}
	return r.sorted(), nil
}

func (o Options) jobs(ctx context.Context) (jobs []*job, err error) {
	folders, err := o.folders(ctx)
	if err != nil {
		return nil, err
	}
	if len(o.Subjects) > 0 && len(folders) > 1 {
		return nil, fmt.Errorf("%s matches %d packages; name the one that the test of %s belongs in", strings.Join(o.Patterns, " "), len(folders), o.Subjects[0])
	}
	for _, f := range folders {
		j := &job{folder: f, files: map[string][]byte{}, blocks: map[string][]*testgen.Block{}}
		if j.drafted, err = f.draft(o.Subjects); err != nil {
			return nil, err
		}
		if j.drafted != "" {
			j.files[j.drafted] = f.texts[j.drafted]
		}
		if f.matters {
			jobs = append(jobs, j)
		}
	}
	return jobs, nil
}

func (j *job) fail(pos token.Pos, text string) {
	if position := j.fset.Position(pos); position.Filename != j.drafted {
		text = position.String() + ": " + text
	}
	j.errs = append(j.errs, errors.New(text))
}

func (j *job) generate(pkg *packages.Package, fresh bool, r *Result) {
	if len(pkg.Errors) > 0 {
		j.errs = append(j.errs, firstCause(pkg))
		return
	}
	j.fset = pkg.Fset
	plan := view(pkg).Plan()
	for _, fault := range slices.Concat(plan.Faults, plan.Unresolved()) {
		j.fail(fault.Pos, fault.Message)
	}
	byOutput, orders, flows := map[string][]*testgen.Block{}, map[string][]*testgen.Order{}, map[string][]*testgen.Flow{}
	place := func(block *testgen.Block) string {
		output := testgen.OutputFor(pkg.Fset.File(block.Head.Pos).Name())
		byOutput[output] = append(byOutput[output], block)
		return output
	}
	for _, flow := range plan.Flows {
		output := place(flow.Block)
		flows[output] = append(flows[output], flow)
	}
	for _, order := range plan.Orders {
		output := place(order.Block)
		orders[output] = append(orders[output], order)
		if text := sideEffects(pkg.Fset, order); text != "" {
			r.Warnings = append(r.Warnings, Message{pkg.Fset.Position(order.Head.Pos), text})
		}
	}
	maps.Copy(j.blocks, byOutput)
	for _, output := range slices.Sorted(maps.Keys(byOutput)) {
		var old *ast.File
		if !fresh && slices.Contains(j.outputs, output) {
			if file, err := parser.ParseFile(token.NewFileSet(), output, nil, parser.SkipObjectResolution); err == nil {
				old = file
			}
		}
		text, faults := view(pkg).Generate(orders[output], flows[output], old, testgen.Module{Runtime: j.runtimePath(), GoVersion: j.listed.Module.GoVersion})
		for _, fault := range faults {
			if fault.Category == testgen.NoArguments {
				r.Warnings = append(r.Warnings, message(pkg, fault))
			} else {
				j.fail(fault.Pos, fault.Message)
			}
		}
		j.stage(output, text)
	}
	if len(byOutput) > 0 {
		j.stageRuntime()
	}
}

// firstCause prefers the fault of an import, such as the go command's advice about a missing one, to the complaint that follows from it.
func firstCause(pkg *packages.Package) error {
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		if imported := pkg.Imports[path]; len(imported.Errors) > 0 {
			return imported.Errors[0]
		}
	}
	return pkg.Errors[0]
}

// stage plans to write the file, if it is gen's to write and would change.
func (j *job) stage(name string, text []byte) {
	switch old, err := os.ReadFile(name); {
	case errors.Is(err, fs.ErrNotExist):
		j.files[name] = text
	case err != nil:
		j.errs = append(j.errs, err)
	case !testgen.Ours(old):
		j.errs = append(j.errs, fmt.Errorf("%s was not written by seqvet gen, so it is left alone; move it away", name))
	case !bytes.Equal(withoutCR(old), withoutCR(text)):
		j.files[name] = text
	}
}

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func (j *job) stageRuntime() {
	entries, _ := seqtest.Source.ReadDir(".") // an embedded folder can be read
	for _, entry := range entries {
		text, _ := seqtest.Source.ReadFile(entry.Name())
		j.stage(filepath.Join(j.runtimeDir(), entry.Name()), slices.Concat([]byte(testgen.Header+"\n\n"), withoutCR(text)))
	}
}

// compile type-checks what is about to be written. Only that tells whether the arguments in directives fit.
func (o Options) compile(ctx context.Context, jobs []*job) error {
	overlay := map[string][]byte{}
	var folders []*folder
	for _, j := range jobs {
		if j.errs == nil && len(j.files) > 0 {
			folders = append(folders, j.folder)
			maps.Copy(overlay, j.files)
			for _, orphan := range j.orphans() {
				overlay[orphan] = []byte(blank)
			}
		}
	}
	loaded, err := o.load(ctx, folders, overlay, true)
	for _, j := range jobs {
		for _, pkg := range loaded[j.folder] {
			if runtime := pkg.Imports[j.runtimePath()]; runtime != nil && len(runtime.Errors) > 0 {
				j.errs = append(j.errs, fmt.Errorf("generated tests need %s for their own package: %w", j.runtimeDir(), runtime.Errors[0]))
			} else if len(pkg.Errors) > 0 {
				j.blame(pkg.Errors[0])
			}
		}
	}
	return err
}

// blame reports an error in an unwritten file at the directive that it comes from.
func (j *job) blame(failure packages.Error) {
	for output, blocks := range j.blocks {
		lines := strings.Split(string(j.files[output]), "\n")
		if number := lineOf(failure); mentions(failure, output) && number > 0 && number <= len(lines) {
			line := strings.TrimSpace(lines[number-1])
			pos := blocks[0].Head.Pos
			for _, block := range blocks {
				for _, d := range block.Modifiers {
					about, _, _ := strings.Cut(strings.Fields(d.Args + " _")[0], "=")
					if (d.Name == "values" || d.Name == "assign") && (strings.Contains(line, about+"(") || strings.Contains(line, `("`+about+`"`)) {
						pos = d.Pos
					}
				}
			}
			j.fail(pos, fmt.Sprintf("the test would not compile: %s\n\t%s", failure.Msg, line))
			return
		}
	}
	j.errs = append(j.errs, failure)
}

// write puts the runtime first and the directive before its output, so that a run which is cut short breaks no build.
func (j *job) write(r *Result) {
	names := slices.Sorted(maps.Keys(j.files))
	rank := func(name string) int {
		return slices.Index([]bool{filepath.Dir(name) == j.runtimeDir(), name == j.drafted, true}, true)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	if !exists(j.runtimeDir()) {
		created, err := j.createRuntime(names)
		if err != nil {
			j.errs = append(j.errs, err)
			return
		}
		r.Written = append(r.Written, created...)
	}
	for _, name := range names {
		if slices.Contains(r.Written, name) {
			continue
		}
		if err := config.WriteFile(name, j.files[name]); err != nil {
			j.errs = append(j.errs, err)
			return
		}
		r.Written = append(r.Written, name)
	}
	for _, orphan := range j.orphans() {
		if err := os.Remove(orphan); err != nil {
			j.errs = append(j.errs, err)
			return
		}
		r.Removed = append(r.Removed, orphan)
	}
	for _, blocks := range j.blocks {
		r.Tests += len(blocks)
	}
}

// createRuntime makes the runtime's folder appear in one step, since a part of it does not compile.
func (j *job) createRuntime(names []string) (created []string, err error) {
	// The go command passes over a folder whose name begins with a dot.
	hidden := filepath.Join(filepath.Dir(j.runtimeDir()), ".seqtest-"+rand.Text())
	for _, name := range names {
		if filepath.Dir(name) == j.runtimeDir() && err == nil {
			created, err = append(created, name), config.WriteFile(filepath.Join(hidden, filepath.Base(name)), j.files[name])
		}
	}
	if created != nil && err == nil {
		err = os.Rename(hidden, j.runtimeDir())
	}
	return created, errors.Join(err, os.RemoveAll(hidden))
}
