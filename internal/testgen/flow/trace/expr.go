package trace

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// literalOf spells a constant so that it survives in a directive, where " // " begins a remark.
func literalOf(v constant.Value) literal {
	switch v.Kind() {
	case constant.String:
		return literal{v, strings.ReplaceAll(strconv.Quote(constant.StringVal(v)), " //", ` /\x2f`)}
	case constant.Float:
		f, _ := constant.Float64Val(v)
		return literal{v, strconv.FormatFloat(f, 'g', -1, 64)}
	}
	return literal{v, v.ExactString()}
}

// constantOf keeps the name of an enumeration's member. Other constants are spelled out, so that the test notices when they change.
func (m *machine) constantOf(e ast.Expr, v constant.Value) literal {
	if c, ok := m.global(e).(*types.Const); ok {
		if _, enumerated := c.Type().(*types.Named); enumerated {
			return literal{v, types.ExprString(e)}
		}
	}
	return literalOf(v)
}

// global returns what a name means, if that is declared at package level.
func (m *machine) global(e ast.Expr) types.Object {
	name, _ := e.(*ast.Ident)
	if qualified, ok := e.(*ast.SelectorExpr); ok && m.Info.Selections[qualified] == nil {
		name = qualified.Sel
	}
	if object := m.Info.Uses[name]; object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
		return object
	}
	return nil
}

func (m *machine) eval(e ast.Expr) value {
	m.steps++
	e = ast.Unparen(e)
	if known := m.Info.Types[e]; known.Value != nil {
		return m.constantOf(e, known.Value)
	} else if known.IsNil() {
		return zero{}
	}
	switch object := m.global(e).(type) {
	case *types.Func:
		return &function{object: object}
	case *types.Var:
		if types.Implements(object.Type(), flow.ErrorType.Underlying().(*types.Interface)) {
			return named{types.ExprString(e)}
		}
		return new(unknown)
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return m.prepare(e)()
	case *ast.FuncLit:
		return &function{literal: e}
	case *ast.CompositeLit:
		return m.composite(e)
	case *ast.UnaryExpr:
		return m.unary(e)
	case *ast.BinaryExpr:
		return m.binary(e)
	case *ast.SliceExpr:
		return m.slice(e)
	case *ast.TypeAssertExpr:
		return derived(m.eval(e.X))
	case *ast.IndexListExpr:
		return m.eval(e.X)
	case *ast.SelectorExpr:
		if selection := m.Info.Selections[e]; selection != nil && selection.Kind() == types.MethodVal {
			return m.method(e, selection)
		} else if selection != nil && selection.Kind() == types.FieldVal {
			return m.locate(e).load()
		}
	case *ast.Ident, *ast.StarExpr, *ast.IndexExpr:
		return m.locate(e).load()
	}
	return new(unknown)
}

// locate returns the place that an expression stands for, or a temporary one with its value.
func (m *machine) locate(e ast.Expr) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if c := m.variables[m.Info.ObjectOf(e)]; c != nil {
			return place{cell: c}
		} else if m.global(e) == nil {
			return m.temporary(new(unknown))
		}
	case *ast.StarExpr:
		return m.deref(m.eval(e.X))
	case *ast.IndexExpr:
		if m.Info.Types[e.Index].IsType() {
			return m.temporary(m.eval(e.X))
		}
		return m.element(m.eval(e.X), m.eval(e.Index))
	case *ast.SelectorExpr:
		if selection := m.Info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			p, _ := m.descend(m.locate(e.X), m.Info.TypeOf(e.X), selection.Index())
			return p
		}
	}
	return m.temporary(m.eval(e))
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// descend goes through fields by their numbers, and through the pointers between them.
func (m *machine) descend(p place, t types.Type, fields []int) (place, types.Type) {
	for _, i := range fields {
		if isPointer(t) {
			p, t = m.deref(p.load()), ssax.Deref(t)
		}
		field := flow.StructOf(t).Field(i)
		p, t = p.field(t, field), field.Type()
	}
	return p, t
}

func (m *machine) method(e *ast.SelectorExpr, selection *types.Selection) value {
	object := selection.Obj().(*types.Func)
	p, t := m.descend(m.locate(e.X), m.Info.TypeOf(e.X), selection.Index()[:len(selection.Index())-1])
	switch wanted := object.Signature().Recv().Type(); {
	case isPointer(wanted) && !isPointer(t):
		return &function{object: object, receiver: &pointer{p}}
	case !isPointer(wanted) && isPointer(t):
		p = m.deref(p.load())
	}
	return &function{object: object, receiver: p.load()}
}

func (m *machine) composite(e *ast.CompositeLit) (made value) {
	t := m.Info.TypeOf(e)
	fields, items := map[string]value{}, new(list)
	structure, plain := flow.StructOf(t), flow.ElementOf(ssax.Deref(t)) != nil
	for i, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if keyed {
			element, plain = pair.Value, false
		}
		switch v := m.eval(element); {
		case structure != nil && keyed:
			fields[pair.Key.(*ast.Ident).Name] = v
		case structure != nil:
			fields[structure.Field(i).Name()] = v
		default:
			items.items = append(items.items, m.newCell(v))
		}
	}
	if _, array := t.Underlying().(*types.Array); structure != nil {
		made = &record{ssax.Deref(t), zero{}, fields}
	} else if made = items; !plain || array {
		made = &unknown{tainted: true}
	}
	if isPointer(t) { // an element of []*T{{…}}
		return &pointer{m.temporary(made)}
	}
	return made
}

func (m *machine) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return &pointer{m.locate(e.X)}
	case token.NOT:
		return &condition{token.NOT, m.eval(e.X), nil}
	}
	return derived(m.eval(e.X))
}

func (m *machine) binary(e *ast.BinaryExpr) value {
	x := m.eval(e.X)
	if e.Op == token.LAND || e.Op == token.LOR {
		if holds, sure := m.decide(x); sure == certain && holds == (e.Op == token.LOR) {
			return x
		}
		return &condition{e.Op, x, m.eval(e.Y)}
	}
	if _, compares := mirrored[e.Op]; compares {
		return m.comparison(e.Pos(), e.Op, x, m.eval(e.Y))
	}
	return derived(x, m.eval(e.Y))
}

func (m *machine) comparison(pos token.Pos, op token.Token, x, y value) value {
	if kind, ok := y.(named); ok && derived(x).injected {
		m.special = append(m.special, Remark{Pos: pos, Text: "another path, where " + string(m.failing) + " fails with " + kind.text})
	}
	return &condition{op, x, y}
}

func (m *machine) slice(e *ast.SliceExpr) value {
	whole := m.eval(e.X)
	if e.Low == nil && e.High == nil && types.Identical(m.Info.TypeOf(e.X), m.Info.TypeOf(e)) {
		return whole
	} else if e.High != nil && m.eval(e.High) == value(number(0)) {
		return new(list)
	}
	return derived(whole)
}

// convert keeps a value that reads the same afterwards.
func (m *machine) convert(e *ast.CallExpr, v value) value {
	to := m.Info.TypeOf(e)
	tiny := ssax.IsBasic(to, types.IsInteger) && strings.HasSuffix(types.Typ[to.Underlying().(*types.Basic).Kind()].Name(), "int8")
	if from := m.Info.TypeOf(e.Args[0]); v == (zero{}) || flow.Fits(from, to) && (!tiny || types.Identical(from.Underlying(), to.Underlying())) {
		return v
	}
	return derived(v)
}

func (m *machine) builtin(name string, e *ast.CallExpr) value {
	switch name {
	case "new":
		if m.Info.Types[e.Args[0]].IsType() {
			return &pointer{m.temporary(zero{})}
		}
		return &pointer{m.temporary(m.eval(e.Args[0]))}
	case "make":
		return m.make(e)
	}
	args := m.evalAll(e.Args, 0)
	switch name {
	case "len":
		return m.length(args[0])
	case "append":
		return m.append(args[0], args[1:], e.Ellipsis.IsValid())
	case "panic":
		m.panicked = e
	case "recover":
		return zero{}
	case "copy", "clear", "delete":
		m.forget(args[0])
	}
	return derived(args...)
}

func (m *machine) make(e *ast.CallExpr) value {
	const most = 16
	if flow.ElementOf(m.Info.TypeOf(e)) == nil {
		return new(unknown)
	}
	switch count := m.eval(e.Args[1]).(type) {
	case size:
		return &list{over: count.over, element: &cell{zero{}, len(m.loops) + 1}}
	case literal:
		if n, _ := constant.Int64Val(count.value); n <= most {
			made := new(list)
			for range n {
				made.items = append(made.items, m.newCell(zero{}))
			}
			return made
		}
	}
	return &unknown{tainted: true}
}

func (m *machine) append(to value, more []value, spread bool) value {
	if spread && m.length(to) == value(number(0)) {
		return m.clone(more[0])
	}
	old, ok := to.(*list)
	if to == (zero{}) {
		old, ok = new(list), true
	}
	if !ok || spread || old.element != nil {
		return &unknown{tainted: true, nonZero: slices.ContainsFunc(more, func(v value) bool { return derived(v).injected })}
	}
	grown := &list{items: slices.Clip(old.items), growing: old.growing, unordered: old.unordered || m.concurrent > 0}
	for _, v := range more {
		grown.items = append(grown.items, m.newCell(v))
	}
	return grown
}

// clone copies a list, so that sorting the copy leaves the original in order.
func (m *machine) clone(v value) value {
	if input, ok := v.(ref); ok && flow.ElementOf(input.typ) != nil {
		over := m.over(input.path)
		return &list{over: over, element: &cell{m.element(v, position{over}).load(), len(m.loops) + 1}, unordered: m.sorted[input.path]}
	}
	return derived(v)
}
