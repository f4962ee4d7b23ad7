package trace

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// An exit is how a statement ends.
type exit int

const (
	next exit = iota
	broke
	continued
	returned
)

func (m *machine) block(statements []ast.Stmt) exit {
	for i, statement := range statements {
		// "if c { return a }; return b" is judged as one choice between two returns.
		if choice, ok := statement.(*ast.IfStmt); ok && choice.Else == nil && i == len(statements)-2 &&
			isReturn(statements[i+1]) && len(choice.Body.List) > 0 && isReturn(choice.Body.List[len(choice.Body.List)-1]) {
			return m.ifElse(choice, statements[i+1])
		}
		if how := m.exec(statement); how != next {
			return how
		}
	}
	return next
}

func isReturn(statement ast.Stmt) bool {
	_, ok := statement.(*ast.ReturnStmt)
	return ok
}

func (m *machine) exec(statement ast.Stmt) exit {
	if m.exhausted() {
		return returned
	}
	how := m.control(statement)
	if m.panicked != nil {
		return returned
	}
	return how
}

func (m *machine) control(statement ast.Stmt) exit {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return m.block(s.List)
	case *ast.LabeledStmt:
		return m.exec(s.Stmt)
	case *ast.IfStmt:
		return m.ifElse(s, s.Else)
	case *ast.SwitchStmt:
		return m.switchOn(s)
	case *ast.TypeSwitchStmt:
		return m.typeSwitch(s)
	case *ast.SelectStmt:
		return m.selectOn(s)
	case *ast.RangeStmt:
		return m.rangeLoop(s)
	case *ast.ForStmt:
		return m.forLoop(s)
	case *ast.ReturnStmt:
		return m.leave(s)
	case *ast.BranchStmt:
		if s.Label != nil || s.Tok == token.FALLTHROUGH {
			m.trouble(s.Pos(), "it jumps with %s; move the inner part into a helper that returns", briefStatement(s))
		}
		if s.Tok == token.CONTINUE {
			return continued
		}
		return broke
	}
	m.simple(statement)
	return next
}

func (m *machine) simple(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		m.eval(s.X)
	case *ast.IncDecStmt:
		m.assign(s.X, derived(m.eval(s.X)))
	case *ast.AssignStmt:
		values := m.evalAll(s.Rhs, len(s.Lhs))
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			values[0] = derived(m.eval(s.Lhs[0]), values[0])
		}
		for i, target := range s.Lhs {
			m.assign(target, values[i])
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				for i, v := range m.evalAll(spec.Values, len(spec.Names)) {
					m.assign(spec.Names[i], v)
				}
			}
		}
	case *ast.DeferStmt:
		m.frame().deferred = append(m.frame().deferred, m.prepare(s.Call))
	case *ast.GoStmt:
		m.spawn(s.Pos(), m.prepare(s.Call))
	case *ast.SendStmt:
		if sent := m.eval(s.Value); derived(sent).tainted && !isEmpty(m.Info.TypeOf(s.Value)) || isFailure(sent) && derived(sent).injected {
			m.refuse(s.Pos(), "it sends %s through the channel %s; store replies by index, and collect errors with errgroup", brief(s.Value), brief(s.Chan))
		}
	}
}

func isEmpty(t types.Type) bool { return flow.StructOf(t) != nil && flow.StructOf(t).NumFields() == 0 }

// evalAll returns so many values: those of the expressions, the results of one, or zeros.
func (m *machine) evalAll(expressions []ast.Expr, count int) (values tuple) {
	for _, e := range expressions {
		if v := m.eval(e); isTuple(v) {
			values = append(values, v.(tuple)...)
		} else {
			values = append(values, v)
		}
	}
	for len(values) < count {
		if expressions == nil {
			values = append(values, zero{})
		} else {
			values = append(values, derived(values...)) // as in v, ok :=
		}
	}
	return values
}

func isTuple(v value) bool {
	_, ok := v.(tuple)
	return ok
}

func (m *machine) assign(target ast.Expr, v value) {
	switch target := ast.Unparen(target).(type) {
	case nil:
		return
	case *ast.Ident:
		if object := m.Info.Defs[target]; object != nil || target.Name == "_" {
			m.variables[object] = m.newCell(v)
			return
		}
	case *ast.IndexExpr:
		of := m.eval(target.X)
		p := m.element(of, m.eval(target.Index))
		if _, lost := p.load().(*unknown); lost && !m.holds(of, p.cell) {
			m.assign(target.X, &unknown{tainted: true})
			m.forget(of)
		}
		m.store(p, v)
		return
	}
	m.store(m.locate(target), v)
}

// holds reports whether the cell is an element of the value, and no stand-in for one.
func (m *machine) holds(of value, c *cell) bool {
	made, ok := of.(*list)
	if !ok {
		return false
	}
	for _, item := range made.items {
		if item == c {
			return true
		}
	}
	return made.element == c
}

func (m *machine) leave(s *ast.ReturnStmt) exit {
	f := m.frame()
	values := m.evalAll(s.Results, 0)
	if last := len(values) - 1; last >= 0 && f.fails && f.branches > 0 && m.makesError(s.Results[len(s.Results)-1]) {
		if u, ok := values[last].(*unknown); ok {
			values[last] = &unknown{tainted: u.tainted, injected: u.injected, nonZero: true}
		}
	}
	for i, c := range f.named {
		if s.Results == nil {
			values = append(values, c.value)
		} else {
			m.set(c, values[i])
		}
	}
	if m.results = values; !m.returnsError(m.state) {
		f.successes++
	}
	return returned
}

// makesError guesses that in "if … { return f(…) }" a function of another package makes an error, unless it has something to fill.
func (m *machine) makesError(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !types.Identical(m.Info.TypeOf(call), flow.ErrorType) {
		return false
	}
	for _, arg := range call.Args {
		if _, fills := m.Info.TypeOf(arg).Underlying().(*types.Pointer); fills {
			return false
		}
	}
	name, ok := call.Fun.(*ast.SelectorExpr)
	return ok && (m.Info.Selections[name] == nil || name.Sel.Name == "Err")
}

// returnsError reports whether the current function, returning in this state, fails.
func (m *machine) returnsError(s state) bool {
	return s.panicked != nil || m.frame().fails && len(s.results) > 0 && isFailure(s.results[len(s.results)-1])
}

// spawn runs a goroutine at once, which is one of the orders that it can have.
func (m *machine) spawn(pos token.Pos, start func() value) value {
	calls := len(m.calls)
	m.concurrent++
	result := start()
	if m.concurrent--; len(m.calls) > calls {
		m.unjoined = Remark{Pos: pos, Text: string(m.calls[calls].op.Name)}
	}
	return result
}
