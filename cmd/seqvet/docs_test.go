package main

import (
	"errors"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// The tests in this file run the examples of README.md and docs, which need no mark-up:
//
//   - After "$ " stands a command that runs on a copy of the demo, and below it lines of its output. "…" is any text.
//   - Any other seqvet command must have known flags, and runs if it names the demo.
//   - A quoted finding must come from the demo, or from a Go example in testdata/examples.txtar.
//   - Any other Go example must parse, and be a part of the demo if its page checks that.
//   - YAML is a settings file that must load, unless it is another tool's.

// An example is a fenced or an indented block.
type example struct{ page, language, text string }

var (
	codeBlock = regexp.MustCompile("(?m)^```(\\w*)\n((?s:.*?))^```$|^\n((?:    .*\n\n?)+)")
	indent    = regexp.MustCompile(`(?m)^    `)
)

func readDocs(t *testing.T) (pages map[string]string, examples []example) {
	names, _ := filepath.Glob("../../docs/*.md")
	pages = map[string]string{}
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		page := filepath.Base(name)
		pages[page] = string(text)
		for _, match := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			examples = append(examples, example{page, match[1], match[2] + indent.ReplaceAllString(match[3], "")})
		}
	}
	return pages, examples
}

// shell runs a command line that has no quotes, up to a comment or a pipe.
func shell(t *testing.T, dir, line string, more ...string) (output string, status int) {
	words := strings.Fields(regexp.MustCompile(` [#|].*`).ReplaceAllString(line, ""))
	run := exec.CommandContext(t.Context(), words[0], append(words[1:], more...)...)
	run.Dir, run.Env = dir, append(os.Environ(), "SEQVET_CACHE=off")
	text, err := run.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Fatal(err)
	}
	return string(text), run.ProcessState.ExitCode()
}

// lacks returns the first of the shown lines that the text does not have in that order, whatever their spacing.
func lacks(text, shown string) string {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	text = squeeze(text)
	for line := range strings.Lines(shown) {
		for part := range strings.SplitSeq(line, "…") {
			var found bool
			if _, text, found = strings.Cut(text, squeeze(part)); !found {
				return line
			}
		}
	}
	return ""
}

func TestDocsTranscripts(t *testing.T) {
	t.Parallel()
	_, examples := readDocs(t)
	for i, e := range examples {
		if !strings.HasPrefix(e.text, "$ ") {
			continue
		}
		t.Run(e.page+"-"+strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			demo := copyDemo(t)
			for step := range strings.SplitSeq(e.text[2:], "\n$ ") {
				line, shown, _ := strings.Cut(strings.ReplaceAll(step, "testdata/demo", "."), "\n")
				name, isCat := strings.CutPrefix(line, "cat ")
				if _, err := os.Stat(filepath.Join(demo, name)); isCat && err != nil { // the reader is to write it
					writeFile(t, filepath.Join(demo, name), shown)
				} else if line != "cd ." {
					output, status := shell(t, demo, line)
					if absent := lacks(output, shown); absent != "" || strings.TrimSpace(shown) == "" && status != 0 && status != exitFindings {
						t.Fatalf("%s exits %d, and does not print %q:\n%s", line, status, absent, output)
					}
				}
			}
		})
	}
}

func TestDocsCommands(t *testing.T) {
	t.Parallel()
	pages, _ := readDocs(t)
	demo, placeholder := copyDemo(t), regexp.MustCompile(` -NAME\S*|[\[\]]`)
	for page, text := range pages {
		for _, match := range regexp.MustCompile("(?m)(?:`|^    |run: )(?:seqvet|go run ./cmd/seqvet)( [^`\n]+)").FindAllStringSubmatch(text, -1) {
			line := "seqvet" + placeholder.ReplaceAllString(match[1], "")
			if strings.Contains(line, "-C testdata/demo") {
				if output, status := shell(t, demo, strings.ReplaceAll(line, "testdata/demo", ".")); status != 0 {
					t.Errorf("%s: %s exits %d:\n%s", page, line, status, output)
				}
				continue
			}
			if word := regexp.MustCompile(`^seqvet ([a-z]+)( |$)`).FindStringSubmatch(line); word != nil &&
				!slices.Contains([]string{"std", "flags"}, word[1]) && !slices.ContainsFunc(commands(), func(c command) bool { return c.name == word[1] }) {
				t.Errorf("%s: %s is no command", page, line)
			}
			// The flag after the last keeps it from running.
			if output, _ := shell(t, demo, line, "-h", "-h"); strings.Contains(output, "unknown flag") {
				t.Errorf("%s: %s: %s", page, line, output)
			}
		}
	}
}

var (
	exampleMark   = regexp.MustCompile(`(?m)^(.*)//example: (.*)\n`)
	quotedFinding = regexp.MustCompile(`(?s)^(\S+\.go):\d+:\d+: (.*\(\w+\))\s*$`)
)

// framed writes testdata/examples.txtar with the examples in their places. It returns its files, and the examples that have no place.
func framed(t *testing.T, examples []example) (dir string, files map[string]string, rest []example) {
	archive, err := txtar.ParseFile("../../testdata/examples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir, files, rest = t.TempDir(), map[string]string{}, slices.Clone(examples)
	for _, file := range archive.Files {
		files[file.Name] = exampleMark.ReplaceAllStringFunc(string(file.Data), func(mark string) (code string) {
			match := exampleMark.FindStringSubmatch(mark)
			i := slices.IndexFunc(rest, func(e example) bool { return e.language == "go" && strings.Contains(e.text, match[2]) })
			if i < 0 {
				t.Fatalf("examples.txtar: no Go example has %q", match[2])
			}
			for line := range strings.Lines(rest[i].text) {
				code += match[1] + line
			}
			rest = slices.Delete(rest, i, i+1)
			return code
		})
		writeFile(t, filepath.Join(dir, file.Name), files[file.Name])
	}
	if err := os.CopyFS(filepath.Join(dir, "fyne"), os.DirFS("../../testdata/corpus/uilock/stubs/fyne")); err != nil {
		t.Fatal(err)
	}
	return dir, files, rest
}

func TestDocsFindings(t *testing.T) {
	t.Parallel()
	_, examples := readDocs(t)
	dir, files, _ := framed(t, examples)
	shell(t, dir, "seqvet -seqcover -fix ./service") // the example leaves the drafting to it
	if output, status := shell(t, dir, "seqvet gen"); status != 0 {
		t.Fatal(output)
	}
	unclaimed, _ := shell(t, dir, "seqvet")
	claim := func(pattern string) bool {
		before := unclaimed
		unclaimed = regexp.MustCompile(`(?m)^.*`+pattern+`.*\n`).ReplaceAllString(unclaimed, "")
		return unclaimed != before
	}
	for name, text := range files {
		for number, line := range strings.Split(text, "\n") {
			if strings.HasSuffix(line, "// wrong") && !claim(regexp.QuoteMeta(name+":"+strconv.Itoa(number+1)+":")) {
				t.Errorf("no finding for %s", line)
			}
		}
	}
	inDemo, _ := shell(t, copyDemo(t), "seqvet -audit")
	for _, e := range examples {
		if match := quotedFinding.FindStringSubmatch(e.text); match != nil && lacks(inDemo, e.text) != "" &&
			!claim(regexp.QuoteMeta(path.Base(match[1]))+`:\d+:\d+: `+regexp.QuoteMeta(strings.Join(strings.Fields(match[2]), " "))) {
			t.Errorf("%s quotes a finding that seqvet does not give: %sThe demo has:\n%s", e.page, e.text, inDemo)
		}
	}
	if unclaimed != "" {
		t.Errorf("the examples have findings that the docs do not show:\n%s", unclaimed)
	}
}

func TestDocsCodeAndSettings(t *testing.T) {
	t.Parallel()
	pages, examples := readDocs(t)
	dir, _, examples := framed(t, examples)
	demo := slices.Collect(maps.Values(visibleFiles(t, "../../testdata/demo")))
	parses := func(code string) bool {
		_, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0)
		return err == nil
	}
	for _, e := range examples {
		has := func(keys string) bool { return regexp.MustCompile(`(?m)^(` + keys + `):`).MatchString(e.text) }
		switch {
		case e.language == "go" && !parses(e.text) && !parses("func _() {\n"+e.text+"}"):
			t.Errorf("%s: this is not Go:\n%s", e.page, e.text)
		case e.language == "go" && strings.Contains(pages[e.page], "$ seqvet -C testdata/demo"):
			if !slices.ContainsFunc(demo, func(file string) bool { return lacks(file, e.text) == "" }) {
				t.Errorf("%s: this is no part of the demo, and has no place in examples.txtar:\n%s", e.page, e.text)
			}
		case e.language == "yaml" && !has("repos|jobs|plugins|linters"):
			name := "config.yml"
			if has("rules") {
				name = "rules.yml"
			} else if has("findings") {
				name = "baseline.yml"
			}
			name = filepath.Join(dir, "settings", ".seqvet", name)
			writeFile(t, name, e.text)
			if output, status := shell(t, filepath.Join(dir, "settings"), "seqvet"); status != 0 {
				t.Errorf("%s: %s%s", e.page, e.text, output)
			}
			if err := os.Remove(name); err != nil {
				t.Fatal(err)
			}
		}
	}
}
