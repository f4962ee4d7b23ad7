package counters

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A syntax is the source of an instruction. SSA folds constants and forgets names.
type syntax struct {
	node ast.Node // nil if the instruction has no source of its own
	x, y ast.Expr // its first and last operand, where it has them
}

func (p *Package) syntaxOf(instr ssa.Instruction) syntax {
	pos := instr.Pos()
	if call, ok := instr.(ssa.CallInstruction); ok {
		pos = call.Common().Pos()
	}
	root := outermost(instr.Parent()).Syntax()
	for i := 0; root == nil && i < len(p.files); i++ {
		if p.files[i].FileStart <= pos && pos < p.files[i].FileEnd {
			root = p.files[i]
		}
	}
	if root != nil && p.sources[root] == nil {
		p.sources[root] = operationsIn(root)
	}
	return p.sources[root][pos]
}

// operationsIn maps the positions that SSA gives operations and calls to their source.
func operationsIn(root ast.Node) map[token.Pos]syntax {
	found := map[token.Pos]syntax{}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			found[node.OpPos] = syntax{node, node.X, node.Y}
		case *ast.AssignStmt:
			if node.Tok != token.ASSIGN && node.Tok != token.DEFINE {
				found[node.Pos()] = syntax{node, node.Lhs[0], node.Rhs[0]}
			}
		case *ast.IncDecStmt:
			found[node.Pos()] = syntax{node, node.X, &ast.BasicLit{Kind: token.INT, Value: "1"}}
		case *ast.CallExpr:
			if len(node.Args) > 0 {
				found[node.Lparen] = syntax{node, node.Args[0], node.Args[len(node.Args)-1]}
			}
		}
	}
	return found
}

// text returns the instruction as an expression.
func (s syntax) text() string {
	switch node := s.node.(type) {
	case ast.Expr:
		return text(node)
	case *ast.AssignStmt:
		return text(s.x) + " " + node.Tok.String() + " " + text(s.y)
	case *ast.IncDecStmt:
		return text(s.x) + node.Tok.String()
	}
	return "this"
}

func text(e ast.Expr) string { return types.ExprString(e) }

// operand returns e in the parentheses that it needs after a minus sign.
func operand(e ast.Expr) string {
	if b, ok := e.(*ast.BinaryExpr); ok && b.Op.Precedence() <= token.SUB.Precedence() {
		return "(" + text(e) + ")"
	}
	return text(e)
}

// withoutConversions strips those that lose nothing.
func (p *Package) withoutConversions(e ast.Expr) ast.Expr {
	for {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || !p.info.Types[call.Fun].IsType() {
			return ast.Unparen(e)
		}
		from, to := p.widthOf(p.info.TypeOf(call.Args[0])), p.widthOf(p.info.TypeOf(call))
		if from.Bits == 0 || to.Bits != 0 && to.Bits < from.Bits {
			return call
		}
		e = call.Args[0]
	}
}

// canRewrite reports whether the source is an expression that text renders in full.
func (p *Package) canRewrite(s syntax) bool {
	if _, ok := s.node.(*ast.BinaryExpr); !ok {
		return false
	}
	for node := range ast.Preorder(s.node) {
		switch node.(type) {
		case *ast.FuncLit, *ast.CompositeLit:
			return false
		}
	}
	for _, file := range p.files {
		i, _ := slices.BinarySearchFunc(file.Comments, s.node.Pos(), func(c *ast.CommentGroup, pos token.Pos) int { return cmp.Compare(c.Pos(), pos) })
		if i < len(file.Comments) && file.Comments[i].End() < s.node.End() {
			return false
		}
	}
	return true
}

// operandsOf returns the source of the operands, without their conversions.
// They are a and b for a call, whose arguments may be in any order.
func (p *Package) operandsOf(at ssa.Instruction) (x, y string) {
	s := p.syntaxOf(at)
	if _, ok := at.(*ssa.BinOp); !ok || s.node == nil {
		return "a", "b"
	}
	return text(p.withoutConversions(s.x)), operand(p.withoutConversions(s.y))
}
