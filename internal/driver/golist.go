package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// listed is a package as go list describes it. go/packages is no use here: it
// hides which packages use cgo and which patterns match nothing, and it
// compiles the packages that are about to be read from source.
type listed struct {
	ImportPath      string // an ID, such as "p [p.test]"
	Name            string
	Dir             string
	Standard        bool
	ForTest         string
	DepOnly         bool
	Module          *analysis.Module
	GoFiles         []string
	CgoFiles        []string
	CompiledGoFiles []string
	Export          string
	Imports         []string
	ImportMap       map[string]string
	Error           *struct{ Pos, Err string }
}

func (p *listed) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

func (p *listed) abs(names []string) (paths []string) {
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(p.Dir, name)
		}
		paths = append(paths, name)
	}
	return paths
}

func (p *listed) problem() error {
	if p.Error == nil {
		return nil
	}
	text := oneLine(strings.TrimPrefix(p.Error.Err, "# "+p.ImportPath+"\n"))
	if p.Error.Pos != "" {
		text = p.Error.Pos + ": " + text
	}
	return errors.New(text)
}

// oneLine folds the go command's advice, or a compiler's first errors, into a short message.
func oneLine(text string) string {
	const most = 3
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(strings.Fields(strings.Join(lines[:min(most, len(lines))], " ")), " ")
}

var matchedNothing = regexp.MustCompile(`(?m)^go: warning: (".*") matched no packages`)

// list runs go list. The packages come after their imports if flags has -deps.
func (t Target) list(ctx context.Context, patterns []string, flags ...string) (pkgs []*listed, unmatched []error, err error) {
	if t.Tags != "" {
		flags = append(flags, "-tags="+t.Tags)
	}
	if t.overlay != "" {
		flags = append(flags, "-overlay="+t.overlay)
	}
	args := slices.Concat([]string{"list", "-e", "-pgo=off", "-buildvcs=false"}, flags, []string{"--"}, patterns)
	stdout, stderr, err := t.goCommand(ctx, args...)
	if err != nil {
		return nil, nil, err
	}
	for _, match := range matchedNothing.FindAllStringSubmatch(stderr, -1) {
		unmatched = append(unmatched, fmt.Errorf("%s matches no packages", match[1]))
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		pkg := new(listed)
		if err := decoder.Decode(pkg); err != nil {
			return nil, nil, fmt.Errorf("reading go list's output: %w", err)
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, unmatched, nil
}

func (t Target) goCommand(ctx context.Context, args ...string) (stdout []byte, stderr string, err error) {
	var said strings.Builder
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = t.Dir, &said
	command.Env = append(command.Environ(), t.setenv...)
	if stdout, err = command.Output(); err != nil {
		return nil, "", errors.New(cmp.Or(oneLine(said.String()), err.Error()))
	}
	return stdout, said.String(), nil
}
