package trace

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

func (m *machine) ifElse(s *ast.IfStmt, otherwise ast.Stmt) exit {
	m.exec(s.Init)
	text := brief(s.Cond)
	if s.Init != nil && token.IsIdentifier(strings.TrimPrefix(text, "!")) { // a bare ok tells the reader nothing
		text += " (" + briefStatement(s.Init) + ")"
	}
	return m.branch(m.eval(s.Cond), s.Cond.Pos(), text,
		func() exit { return m.inBranch(s.Body.List) }, func() exit { return m.exec(otherwise) })
}

func (m *machine) inBranch(statements []ast.Stmt) exit {
	m.frame().branches++
	defer func() { m.frame().branches-- }()
	return m.block(statements)
}

// cases runs the first clause whose condition holds. The default has none.
func (m *machine) cases(clauses []ast.Stmt, test func(*ast.CaseClause) (value, string)) exit {
	var otherwise []ast.Stmt
	var from func(i int) exit
	from = func(i int) exit {
		if i == len(clauses) {
			return endOfSwitch(m.inBranch(otherwise))
		}
		clause := clauses[i].(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause.Body
			return from(i + 1)
		}
		holds, text := test(clause)
		return m.branch(holds, clause.Pos(), text, func() exit { return endOfSwitch(m.inBranch(clause.Body)) }, func() exit { return from(i + 1) })
	}
	return from(0)
}

func endOfSwitch(how exit) exit {
	if how == broke {
		return next
	}
	return how
}

func (m *machine) switchOn(s *ast.SwitchStmt) exit {
	m.exec(s.Init)
	var tag value = truth(true)
	prefix := ""
	if s.Tag != nil {
		tag, prefix = m.eval(s.Tag), brief(s.Tag)+" == "
	}
	return m.cases(s.Body.List, func(clause *ast.CaseClause) (value, string) {
		var either value = truth(false)
		for _, e := range clause.List {
			one := m.eval(e)
			if s.Tag != nil {
				one = &condition{token.EQL, tag, one}
			}
			either = &condition{token.LOR, either, one}
		}
		return either, prefix + brief(clause.List[0])
	})
}

func (m *machine) typeSwitch(s *ast.TypeSwitchStmt) exit {
	m.exec(s.Init)
	var subject value
	ast.Inspect(s.Assign, func(node ast.Node) bool {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && subject == nil {
			subject = m.eval(assertion.X)
		}
		return subject == nil
	})
	return m.cases(s.Body.List, func(clause *ast.CaseClause) (value, string) {
		if derived(subject).injected {
			return truth(false), ""
		}
		return derived(subject), "the type " + brief(clause.List[0])
	})
}

// selectOn follows a select that has one way forward while the context lives.
func (m *machine) selectOn(s *ast.SelectStmt) exit {
	live := slices.DeleteFunc(slices.Clone(s.Body.List), func(clause ast.Stmt) bool {
		cancelled := false
		if comm := clause.(*ast.CommClause).Comm; comm != nil {
			ast.Inspect(comm, func(node ast.Node) bool {
				if name, ok := node.(*ast.SelectorExpr); ok && name.Sel.Name == "Done" && flow.IsContext(m.Info.TypeOf(name.X)) {
					cancelled = true
				}
				return !cancelled
			})
		}
		return cancelled
	})
	if len(live) != 1 {
		var ways []string
		for _, clause := range s.Body.List[:min(len(s.Body.List), 3)] {
			ways = append(ways, cmp.Or(briefStatement(clause.(*ast.CommClause).Comm), "default"))
		}
		m.refuse(s.Pos(), "its select (%s) makes its path depend on timing; wait with errgroup, and leave timeouts to the context", strings.Join(ways, ", or "))
		return next
	}
	m.exec(live[0].(*ast.CommClause).Comm)
	return endOfSwitch(m.block(live[0].(*ast.CommClause).Body))
}

// An arm is what one side of a branch would do.
type arm struct {
	effect
	run   func() exit
	ops   []flow.Path
	fails bool
	busy  bool // it has to do with partners
}

func (m *machine) scout(run func() exit) arm {
	touches := m.touches
	a := arm{effect: m.try(run), run: run}
	for _, c := range a.calls[len(m.calls):] {
		a.ops = append(a.ops, c.op.Name)
	}
	a.fails, a.busy = a.exit == returned && m.returnsError(a.state), m.touches != touches
	return a
}

// scoutWhere knows that a computed error is one, on the side where it is not nil.
func (m *machine) scoutWhere(test value, holds bool, run func() exit) arm {
	if c, ok := test.(*condition); ok && c.y == (zero{}) && (c.op == token.NEQ && holds || c.op == token.EQL && !holds) {
		if err, ok := c.x.(*unknown); ok && !err.nonZero {
			err.nonZero = true
			defer func() { err.nonZero = false }()
		}
	}
	return m.scout(run)
}

// rank says how good the arm is for a contract: one that goes on and calls partners is best.
func (a arm) rank(eager bool) (rank int) {
	if a.fails {
		return 0
	}
	if rank = 1; a.exit == next {
		rank += 2
	}
	if a.busy && eager {
		rank += 3
	} else if a.busy {
		rank++
	}
	return rank
}

// branch takes the side that the test would. A draft steers the test, with values, to the side that does the work.
func (m *machine) branch(test value, pos token.Pos, text string, then, otherwise func() exit) exit {
	holds, sure := m.decide(test)
	if sure == certain {
		taken, other := then, otherwise
		if !holds {
			taken, other = otherwise, then
		}
		if m.failing == "" && !m.choosing && !m.aside && m.isStated(test) { // the contract has selected this side
			m.aside = true
			m.notePath(pos, text, holds, m.scout(other))
			m.aside = false
		}
		return taken()
	}
	arms := map[bool]arm{true: m.scoutWhere(test, true, then), false: m.scoutWhere(test, false, otherwise)}
	yes, no := arms[true], arms[false]
	alike := yes.exit == no.exit && yes.fails == no.fails && !yes.busy && !no.busy
	if alike && sure < madeUp {
		// A filter in a loop is steered to keep its elements, or nothing would be known of them.
		chosen, keeps := len(m.given), len(yes.cells) > len(no.cells)
		if m.choosing && len(m.loops) > 0 && len(yes.cells) != len(no.cells) && m.assume(test, keeps) {
			return arms[keeps].run()
		}
		m.given = m.given[:chosen]
		return m.merge(yes, no)
	}
	best := yes.rank(m.eager) > no.rank(m.eager) || yes.rank(m.eager) == no.rank(m.eager) && holds
	if chosen := len(m.given); m.choosing && !alike {
		if m.assume(test, best) {
			if len(m.given) > chosen {
				return arms[best].run()
			}
			holds, sure = best, madeUp
		}
		m.given = m.given[:chosen]
	}
	switch {
	case sure > undecided:
	case yes.fails != no.fails:
		holds = best
	default:
		m.merge(yes, no)
		m.trouble(pos, "its path depends on %s, which no value in the contract decides; "+
			"state one with //seqvet:values, or move the decision into a partner or a field", text)
		return next
	}
	how := m.apply(arms[holds].effect)
	if sure == undecided && m.isTainted(test) {
		m.notes = add(m.notes, Remark{pos, fmt.Sprintf("a check that made-up values must pass: %s is taken to be %t", text, holds), arms[!holds].ops})
	} else if !alike && m.isTainted(test) {
		m.notePath(pos, text, holds, arms[!holds])
	}
	return how
}

func (m *machine) notePath(pos token.Pos, text string, holds bool, other arm) {
	m.notes = add(m.notes, Remark{pos, fmt.Sprintf("another path, where %s is %t", text, !holds), other.ops})
}

// isStated reports whether the condition looks at an input.
func (m *machine) isStated(test value) bool {
	if c, ok := test.(*condition); ok && !m.exhausted() {
		return m.isStated(c.x) || m.isStated(c.y)
	}
	_, ok := test.(ref)
	return ok
}

func (m *machine) isTainted(test value) bool {
	if c, ok := test.(*condition); ok && !m.exhausted() {
		return m.isTainted(c.x) || m.isTainted(c.y)
	}
	return derived(test).tainted
}

// merge keeps what both arms agree on.
func (m *machine) merge(a, b arm) exit {
	for _, c := range slices.Concat(a.cells, slices.DeleteFunc(slices.Clone(b.cells), func(c *cell) bool { return a.values[c] != nil })) {
		first, second := a.values[c], b.values[c]
		if first == nil {
			first = c.value
		} else if second == nil {
			second = c.value
		}
		m.set(c, join(first, second))
	}
	m.problems = slices.Concat(a.problems, b.problems[len(m.problems):])
	if a.exit == returned && b.exit == returned && len(a.results) == len(b.results) {
		if m.results, m.panicked = slices.Clone(a.results), a.panicked; b.panicked == nil {
			m.panicked = nil
		}
		for i := range m.results {
			if i < len(m.results)-1 || !a.fails || !b.fails {
				m.results[i] = join(a.results[i], b.results[i])
			} else if a.results[i] != b.results[i] {
				m.results[i] = &unknown{nonZero: true}
			}
		}
	}
	return a.exit
}
