package counters

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/directive"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/ssax"
)

// A declaration is a //seqvet:counter directive. It is zero where there is none.
type declaration struct {
	Class Class
	pos   token.Pos
	order int
}

func (d declaration) evidence(name string) *evidence {
	if d.Class == "" {
		return nil
	}
	return &evidence{Class: d.Class, Rank: byDirective, Why: fmt.Sprintf("%s is declared //seqvet:counter %s", name, d.Class), pos: d.pos, order: d.order}
}

// declarationIn returns the directive on the nearest place that the value came through, or nil.
func declarationIn(o origin) *evidence {
	for _, pl := range o.through {
		if e := pl.declared.evidence(pl.name()); e != nil {
			return e
		}
		if e := pl.summary.evidence(); e != nil && e.Rank == byDirective {
			return e
		}
	}
	return o.directive
}

// declarationOf returns the directive that settles v's class, or nil.
func (p *Package) declarationOf(v ssa.Value) *evidence {
	if !p.hasDeclarations {
		return nil
	}
	if n := p.nodeOf(bare(v)); n != nil && n.root().evidence != nil && n.root().evidence.Rank == byDirective {
		return n.root().evidence
	}
	if e := p.declaredType(bare(v).Type()).evidence(types.TypeString(bare(v).Type(), types.RelativeTo(p.pkg))); e != nil {
		return e
	}
	if e := p.locals[bare(v)]; e != nil {
		return e
	}
	return declarationIn(p.originOf(v))
}

func (p *Package) declaredType(t types.Type) declaration {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || p.widthOf(t).Bits == 0 {
		return declaration{}
	}
	if named.Obj().Pkg() != p.pkg {
		if e := p.lookup(ssax.TypeName(named)).evidence(); e != nil && e.Rank == byDirective {
			return declaration{Class: e.Class}
		}
	}
	return p.declared[named.Obj()]
}

func (p *Package) readDirectives() {
	p.declared = map[types.Object]declaration{}
	for _, file := range p.files {
		for _, group := range file.Comments {
			for _, d := range directive.Named("counter", group) {
				if problem := p.declare(file, group, d); problem != "" {
					p.BadDirectives = append(p.BadDirectives, analysis.Diagnostic{Pos: d.Pos, End: d.End, Message: "//seqvet:counter " + problem})
				}
			}
		}
	}
}

// declare returns what is wrong with the directive, or "". A reason may follow the class.
func (p *Package) declare(file *ast.File, group *ast.CommentGroup, d directive.Directive) (problem string) {
	classes := []string{string(Wraps), string(Restarts), string(Quantity)}
	words := strings.Fields(strings.ToLower(d.Args))
	if len(words) == 0 {
		return "needs a class: wraps, restarts or quantity"
	}
	class := strings.TrimRight(words[0], ":,.;")
	if !slices.Contains(classes, class) {
		return fmt.Sprintf("needs wraps, restarts or quantity, not %q%s", class, spell.Hint(class, classes))
	}
	objects := p.declaredBy(file, group)
	if len(objects) == 0 {
		return "belongs on the declaration of a field, a variable or a type"
	}
	problem = fmt.Sprintf("has no effect, because %s holds no integer", objects[0].Name())
	for _, obj := range objects {
		if p.held(obj.Type()).Bits == 0 {
			continue
		}
		if earlier := p.declared[obj].Class; earlier != "" && earlier != Class(class) {
			return fmt.Sprintf("%s contradicts //seqvet:counter %s on %s", class, earlier, obj.Name())
		}
		p.declared[obj], problem = declaration{Class(class), d.Pos, p.ordinal(d.Pos)}, ""
		p.hasDeclarations = true
	}
	return problem
}

// declaredBy returns what is declared on the line that the comment ends, or else on the next.
func (p *Package) declaredBy(file *ast.File, group *ast.CommentGroup) []types.Object {
	line := func(pos token.Pos) int { return p.fset.PositionFor(pos, false).Line }
	var same, next []types.Object
	trailing := false
	ast.Inspect(file, func(node ast.Node) bool {
		if _, comment := node.(*ast.CommentGroup); node == nil || comment || line(node.End()) < line(group.Pos()) || line(node.Pos()) > line(group.End())+1 {
			return false
		}
		trailing = trailing || node.Pos() < group.Pos() && line(node.Pos()) == line(group.Pos())
		if decl, ok := node.(*ast.GenDecl); ok && decl.Doc == group { // it speaks for the whole block
			for _, spec := range decl.Specs {
				if values, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
					for _, name := range values.Names {
						next = append(next, p.info.Defs[name])
					}
				}
			}
		}
		if name, ok := node.(*ast.Ident); ok {
			switch obj := p.info.Defs[name].(type) {
			case *types.Var, *types.TypeName:
				if name.Pos() < group.Pos() {
					same = append(same, obj)
				} else {
					next = append(next, obj)
				}
			}
		}
		_, signature := node.(*ast.FuncType)
		return !signature || node.Pos() < group.Pos() && line(node.Pos()) != line(group.Pos())
	})
	if trailing {
		return same
	}
	return slices.DeleteFunc(next, func(obj types.Object) bool { return obj == nil })
}

// declaredLocals yields the values of the local variables that have a directive.
// SSA keeps no variables, so it goes by the operands' syntax.
func (p *Package) declaredLocals() iter.Seq2[ssa.Value, *evidence] {
	return func(yield func(ssa.Value, *evidence) bool) {
		if len(p.declared) == 0 {
			return
		}
		p.locals = map[ssa.Value]*evidence{}
		for _, b := range slices.Concat(p.tests, p.arithmetic) {
			if isConst(b.X) && isConst(b.Y) || !p.declaresIn(b.Parent()) {
				continue
			}
			s := p.syntaxOf(b)
			for i, operand := range []ast.Expr{s.x, s.y} {
				name, _ := p.withoutConversions(operand).(*ast.Ident)
				obj, ok := p.info.Uses[name].(*types.Var)
				if !ok || obj.Parent() == p.pkg.Scope() || p.declared[obj].Class == "" {
					continue
				}
				v, e := bare([]ssa.Value{b.X, b.Y}[i]), p.declared[obj].evidence(obj.Name())
				if p.locals[v] = e; !yield(v, e) {
					return
				}
			}
		}
	}
}

func (p *Package) declaresIn(fn *ssa.Function) bool {
	for obj := range p.declared {
		if syntax := outermost(fn).Syntax(); syntax != nil && syntax.Pos() <= obj.Pos() && obj.Pos() < syntax.End() {
			return true
		}
	}
	return false
}
