package testgen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/covering"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/ssax"
)

// A table is a //seqvet:table block and the variable below it.
type table struct {
	*Package
	*Block
	problem *covering.Problem
	name    *ast.Ident
	literal *ast.CompositeLit // nil if the variable has no value yet
	end     token.Pos         // of the declaration
	cell    types.Type
	rows    [][]string
}

func (p *Package) verifyTable(block *Block) ([]Fault, Note) {
	t := &table{Package: p, Block: block}
	if faults := t.parse(); faults != nil {
		return faults, Note{}
	}
	if err := t.read(); err != nil {
		return []Fault{faultf(BadDirective, block.Head, "%v", err)}, Note{}
	}
	coverage, err := checkRows(t.problem, t.rows)
	if err == nil {
		note := block.note("%s is up to date, in %s: %s", t.name, spell.Count(len(t.rows), "row"), coverage)
		note.End = t.end
		return nil, note
	}
	fault := faultf(Stale, block.Head, "the table %s is stale: %v; run seqvet -fix", t.name, err)
	if len(t.rows) == 0 {
		fault = faultf(NoTable, block.Head, "the table %s has no rows yet; run seqvet -fix", t.name)
	}
	if len(t.rows) <= covering.MaxRows {
		fault.SuggestedFixes = []analysis.SuggestedFix{{Message: "Complete the table", TextEdits: t.complete()}}
	}
	return []Fault{fault}, Note{}
}

// parse reads `a b "c d" water=10,20 strength=2`, and the constraints.
func (t *table) parse() (faults []Fault) {
	var wants demands
	var events []covering.Event
	var all []string
	for _, word := range split(t.Head.Args, " \t") {
		var err error
		if key, text, ok := strings.Cut(word, "="); ok && strings.EqualFold(key, "strength") {
			err = wants.setStrength(text)
		} else if ok && !strings.HasPrefix(word, `"`) {
			var event covering.Event
			event, err = covering.ParseEvent(strings.TrimSuffix(word, ","))
			events = append(events, event)
		} else {
			for _, name := range split(word, ",") {
				events = append(events, covering.Event{Name: unquoted(name)})
			}
		}
		if err != nil {
			return []Fault{faultf(BadDirective, t.Head, "%v", err)}
		}
	}
	if _, fault := wants.problem(t.Head, events); fault != nil {
		return []Fault{*fault}
	}
	for _, event := range events {
		all = append(all, event.Name)
	}
	for _, d := range t.Modifiers {
		if err := wants.addBefore(d, all); err != nil {
			faults = append(faults, faultf(BadDirective, d, "%v", err))
		}
	}
	var fault *Fault
	if t.problem, fault = wants.problem(t.Head, events); fault != nil {
		faults = append(faults, *fault)
	}
	return faults
}

func unquoted(word string) string {
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	return word
}

var errNoVariable = errors.New("//seqvet:table must stand above a variable whose value is a literal list of rows, such as [][]string{}")

// read finds the variable that follows the comment, and its rows.
func (t *table) read() error {
	var value ast.Expr
	line := t.Fset.PositionFor(t.group.End(), false).Line + 1
	ast.Inspect(t.File, func(node ast.Node) bool {
		if node == nil || t.name != nil || node.End() < t.group.End() {
			return false
		}
		if t.Fset.PositionFor(node.Pos(), false).Line == line {
			t.name, value = variable(node)
			t.end = node.End()
		}
		return true
	})
	if t.name == nil || t.Info.ObjectOf(t.name) == nil {
		return errNoVariable
	}
	t.literal, _ = value.(*ast.CompositeLit)
	typ := t.Info.ObjectOf(t.name).Type()
	if value != nil {
		typ = t.Info.TypeOf(value)
	}
	if t.cell = elementOf(elementOf(typ)); t.cell == nil || value != nil && t.literal == nil {
		return errNoVariable
	}
	for _, event := range t.problem.Events {
		if _, err := t.spelling(event.Label(0)); err != nil {
			return err
		}
	}
	if t.literal == nil {
		return nil
	}
	for _, element := range t.literal.Elts {
		row, ok := element.(*ast.CompositeLit)
		if !ok {
			return errors.New("each row below //seqvet:table must be a literal list of events")
		}
		var labels []string
		for _, cell := range row.Elts {
			labels = append(labels, t.label(cell))
		}
		t.rows = append(t.rows, labels)
	}
	return nil
}

func variable(node ast.Node) (name *ast.Ident, value ast.Expr) {
	switch node := node.(type) {
	case *ast.ValueSpec:
		if len(node.Names) == 1 {
			if name = node.Names[0]; len(node.Values) == 1 {
				value = node.Values[0]
			}
		}
	case *ast.AssignStmt:
		if len(node.Lhs) == 1 {
			name, _ = node.Lhs[0].(*ast.Ident)
			value = node.Rhs[0]
		}
	}
	return name, value
}

func elementOf(t types.Type) types.Type {
	if t != nil {
		if list, ok := t.Underlying().(*types.Slice); ok {
			return list.Elem()
		}
	}
	return nil
}

// label returns the event that a cell stands for: its name, or else the text of its value.
func (t *table) label(cell ast.Expr) string {
	text := types.ExprString(cell)
	if value := t.Info.Types[cell].Value; !t.problem.Knows(text) && value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return text
}

// spelling returns the cell for a label: a string, or the constant, variable or function of that name.
func (t *table) spelling(label string) (string, error) {
	if !types.Identical(t.cell, types.Typ[types.String]) {
		if value, err := types.Eval(t.Fset, t.Types, t.name.Pos(), label); err == nil && value.IsValue() && types.AssignableTo(value.Type, t.cell) {
			return label, nil
		}
	}
	if ssax.IsBasic(t.cell, types.IsString) {
		return strconv.Quote(label), nil
	}
	return "", fmt.Errorf("%s is no value of type %s, as the rows of %s need", label, types.TypeString(t.cell, types.RelativeTo(t.Types)), t.name)
}

// complete returns edits that mend the faulty rows in place, and add others at the end.
func (t *table) complete() (edits []analysis.TextEdit) {
	added := ""
	for i, row := range rowsFrom(t.problem, t.rows) {
		labels := t.problem.Labels(row)
		cells := make([]string, len(labels))
		for j, label := range labels {
			cells[j], _ = t.spelling(label) // read has checked each event
		}
		if i >= len(t.rows) {
			added += "{" + strings.Join(cells, ", ") + "},\n"
		} else if old := t.literal.Elts[i].(*ast.CompositeLit); !slices.Equal(labels, t.rows[i]) {
			edits = append(edits, analysis.TextEdit{Pos: old.Lbrace + 1, End: old.Rbrace, NewText: []byte(strings.Join(cells, ", "))})
		}
	}
	if t.literal == nil {
		typ := types.TypeString(t.Info.ObjectOf(t.name).Type(), t.qualifier)
		return []analysis.TextEdit{{Pos: t.name.End(), End: t.end, NewText: []byte(" = " + typ + "{\n" + added + "}")}}
	}
	if added == "" {
		return edits
	}
	line := func(pos token.Pos) int { return t.Fset.PositionFor(pos, false).Line }
	from := t.literal.Rbrace
	if len(t.rows) == 0 && line(t.literal.Lbrace) == line(from) {
		added = "\n" + added
	} else if len(t.rows) > 0 && line(t.literal.Elts[len(t.rows)-1].End()) == line(from) {
		from, added = t.literal.Elts[len(t.rows)-1].End(), ",\n"+added
	}
	return append(edits, analysis.TextEdit{Pos: from, End: t.literal.Rbrace, NewText: []byte(added)})
}

// qualifier names a package as the table's file does.
func (t *table) qualifier(pkg *types.Package) string {
	for _, spec := range t.File.Imports {
		if name := t.Info.PkgNameOf(spec); name != nil && name.Imported() == pkg && name.Name() != "." {
			return name.Name()
		}
	}
	return ""
}
