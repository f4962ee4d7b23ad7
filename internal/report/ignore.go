package report

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/directive"
	"github.com/seqvet/seqvet/internal/spell"
)

// LeaveNolint lets findings under a //nolint comment through. golangci-lint
// hides them itself, and calls the comment unused if it never sees them.
var LeaveNolint bool

var unusedIgnore = Register(Kind{Name: "seqdirective/unused", Lead: true, Summary: "An ignore directive hides nothing."})

// An ignore hides the findings of one analyzer or kind in a range of source.
type ignore struct {
	Name         string // "" for all
	At, From, To token.Pos
}

func (i ignore) covers(d analysis.Diagnostic) bool {
	return i.From <= d.Pos && d.Pos <= i.To && d.Pos != i.At && (i.Name == "" || i.Name == d.Category || i.Name == analyzerOf(d.Category))
}

var nameList = regexp.MustCompile(`^[^\s,]+(\s*,\s*[^\s,]+)*`)

// ParseIgnore returns the analyzers and kinds that "//seqvet:ignore NAME reason" names.
func ParseIgnore(d directive.Directive) (names []string, err error) {
	list := nameList.FindString(d.Args)
	if list == "" {
		return nil, errors.New("//seqvet:ignore needs the name of an analyzer or kind, and a reason")
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(list, ":"), ",") {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("//seqvet:ignore hides nothing, because no analyzer or kind is named %q%s", name, spell.Hint(name, Names()))
		}
		names = append(names, name)
	}
	if !d.Remark && strings.Trim(d.Args[len(list):], " \t,:") == "" {
		return nil, fmt.Errorf("//seqvet:ignore hides nothing until a reason follows %s", list)
	}
	return names, nil
}

// hidingComment matches what golangci-lint takes to mean this plugin: its name, all, or no list.
var hidingComment = regexp.MustCompile(`^//[/ ]*nolint($| |:([^/]*,)?\s*(?i:seqvet|all)\s*($|,|//))`)

func ignoresIn(fset *token.FileSet, file *ast.File) (found []ignore) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			var names []string
			if d, ok := directive.Parse(comment); ok && d.Name == "ignore" {
				names, _ = ParseIgnore(d) // seqdirective reports a bad one
			} else if !LeaveNolint && strings.Contains(comment.Text, "nolint") && hidingComment.MatchString(comment.Text) {
				names = []string{""}
			}
			for _, name := range names {
				from, to := reach(fset.File(file.Package), file, group)
				found = append(found, ignore{name, comment.Pos(), from, to})
			}
		}
	}
	return found
}

// reach returns the source that a comment speaks of: the line that it ends, the
// statement or declaration below it, or, from above the package clause, the file.
func reach(lines *token.File, file *ast.File, group *ast.CommentGroup) (from, to token.Pos) {
	if group.Pos() < file.Package {
		return file.FileStart, file.FileEnd
	}
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	from, to = lines.LineStart(lineOf(group.Pos())), group.End()
	trailing, next := false, ast.Node(nil)
	ast.Inspect(file, func(node ast.Node) bool {
		if _, isComment := node.(*ast.CommentGroup); node == nil || isComment || node.End() < from || next != nil {
			return false
		}
		if node.Pos() > group.Pos() {
			next = node
		} else if node.Pos() >= from || node.End() <= group.Pos() && node.End() > from {
			trailing = true
		}
		return true
	})
	if !trailing && next != nil {
		to = next.End()
	}
	return from, to
}

func (f *Filter) unusedIgnores(analyzer string, found []analysis.Diagnostic) (unused []analysis.Diagnostic) {
	for _, i := range f.Ignores {
		// A kind that is switched off may not have been looked for.
		if analyzerOf(i.Name) == analyzer && f.Wants(Kind{Name: i.Name}) && i.Name != unusedIgnore.Name && !slices.ContainsFunc(found, i.covers) {
			message := fmt.Sprintf("this ignore hides nothing: %s reports no finding here", i.Name)
			unused = append(unused, analysis.Diagnostic{Pos: i.At, Category: unusedIgnore.Name, Message: message})
		}
	}
	return unused
}
