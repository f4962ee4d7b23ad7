// Package fix applies suggested fixes for the standalone driver. multichecker
// could, but it would load every dependency's source, and knows only the rules
// that one package can mine.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
)

// A Change is a file's text before and after its fixes.
type Change struct {
	Name          string
	Before, After []byte
}

type edit struct {
	file       *token.File
	start, end int
	text       string
}

func (e edit) overlaps(other edit) bool {
	return e != other && e.start < other.end && other.start < e.end
}

// Changes returns what the fixes do, by file. One that overlaps an earlier one is left for the next run.
func Changes(fset *token.FileSet, fixes []analysis.SuggestedFix) (changes []Change, err error) {
	byFile := map[string][]edit{}
	for _, fix := range fixes {
		var edits []edit
		for _, e := range fix.TextEdits {
			file := fset.File(e.Pos)
			edits = append(edits, edit{file, file.Offset(e.Pos), file.Offset(max(e.Pos, e.End)), string(e.NewText)})
		}
		if slices.ContainsFunc(edits, func(e edit) bool {
			// What cgo makes of a file lies in the build cache, under a name with no extension.
			return !strings.HasSuffix(e.file.Name(), ".go") || slices.ContainsFunc(byFile[e.file.Name()], e.overlaps)
		}) {
			continue
		}
		for _, e := range edits {
			if !slices.Contains(byFile[e.file.Name()], e) {
				byFile[e.file.Name()] = append(byFile[e.file.Name()], e)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		change := Change{Name: name}
		if change.Before, err = os.ReadFile(name); err != nil {
			return nil, err
		}
		if len(change.Before) != byFile[name][0].file.Size() {
			return nil, fmt.Errorf("%s has changed since it was checked", name)
		}
		if change.After, err = tidy(name, change.Before, apply(change.Before, byFile[name])); err != nil {
			return nil, fmt.Errorf("the fixes would break %w", err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func apply(text []byte, edits []edit) (edited []byte) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	at := 0
	for _, e := range edits {
		edited, at = append(append(edited, text[at:e.start]...), e.text...), e.end
	}
	return append(edited, text[at:]...)
}

// tidy drops the imports whose last use is gone, and formats the file with the line ends and mark that it had.
func tidy(name string, before, after []byte) ([]byte, error) {
	fset := token.NewFileSet()
	var files [2]*ast.File
	for i, text := range [][]byte{before, after} {
		var err error
		if files[i], err = parser.ParseFile(fset, name, text, parser.ParseComments); err != nil {
			return nil, err
		}
	}
	for _, spec := range files[0].Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); astutil.UsesImport(files[0], path) && !astutil.UsesImport(files[1], path) {
			local := ""
			if spec.Name != nil {
				local = spec.Name.Name
			}
			astutil.DeleteNamedImport(fset, files[1], local, path)
		}
	}
	var text bytes.Buffer
	if mark := "\uFEFF"; bytes.HasPrefix(before, []byte(mark)) {
		text.WriteString(mark)
	}
	err := format.Node(&text, fset, files[1])
	if 2*bytes.Count(before, []byte("\r\n")) > bytes.Count(before, []byte("\n")) {
		return bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte("\r\n")), err
	}
	return text.Bytes(), err
}
