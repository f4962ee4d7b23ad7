package trace

import (
	"go/ast"
	"go/types"
	"strings"
)

// brief spells an expression for a message, which has no line number to point at it.
func brief(e ast.Expr) string {
	const longest = 60
	text := []rune(strings.Join(strings.Fields(types.ExprString(e)), " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// briefStatement spells a jump, or what can stand in the head of an if or in a select's case.
func briefStatement(statement ast.Stmt) string {
	switch s := statement.(type) {
	case *ast.BranchStmt:
		if s.Label == nil {
			return s.Tok.String()
		}
		return s.Tok.String() + " " + s.Label.Name
	case *ast.ExprStmt:
		return brief(s.X)
	case *ast.IncDecStmt:
		return brief(s.X) + s.Tok.String()
	case *ast.SendStmt:
		return brief(s.Chan) + " <- " + brief(s.Value)
	case *ast.AssignStmt:
		return briefList(s.Lhs) + " " + s.Tok.String() + " " + briefList(s.Rhs)
	}
	return ""
}

func briefList(list []ast.Expr) string {
	var texts []string
	for _, e := range list {
		texts = append(texts, brief(e))
	}
	return strings.Join(texts, ", ")
}
