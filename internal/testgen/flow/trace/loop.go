package trace

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

func (m *machine) rangeLoop(s *ast.RangeStmt) exit {
	of := m.eval(s.X)
	round := func(at value) exit {
		m.assign(s.Key, at)
		if s.Value != nil {
			m.assign(s.Value, m.element(of, at).load())
		}
		return m.block(s.Body.List)
	}
	count := of
	if _, isSize := of.(size); !isSize && flow.ElementOf(m.Info.TypeOf(s.X)) != nil {
		count = m.length(of)
	} else if !isSize {
		count = derived(of) // a retry as often as not
	}
	made, _ := of.(*list)
	input, _ := of.(ref)
	if made != nil && made.unordered || m.sorted[input.path] {
		m.concurrent++
		defer func() { m.concurrent-- }()
	}
	return m.loop(s, "for range "+brief(s.X), count, round)
}

// forLoop knows "for i := 0; i < len(list); i++".
func (m *machine) forLoop(s *ast.ForStmt) exit {
	m.exec(s.Init)
	test, _ := s.Cond.(*ast.BinaryExpr)
	step, _ := s.Post.(*ast.IncDecStmt)
	if test != nil && step != nil && test.Op == token.LSS && step.Tok == token.INC && brief(test.X) == brief(step.X) {
		start, _ := m.eval(test.X).(literal)
		if count, ok := m.eval(test.Y).(size); ok && start.text == "0" {
			counter := m.locate(test.X)
			return m.loop(s, "for "+brief(test), count, func(at value) exit {
				m.store(counter, at)
				return m.block(s.Body.List)
			})
		}
	}
	text := "a for with no condition"
	if s.Cond != nil {
		text = "for " + brief(s.Cond)
	}
	return m.loop(s, text, new(unknown), func(value) exit {
		if s.Cond != nil {
			m.eval(s.Cond)
		}
		how := m.block(s.Body.List)
		m.exec(s.Post)
		return how
	})
}

func (m *machine) loop(s ast.Stmt, text string, count value, round func(at value) exit) exit {
	f := m.frame()
	successes := f.successes
	how, _ := m.tolerate(func() exit {
		switch count := count.(type) {
		case literal:
			return unroll(count, round)
		case size:
			if !slices.Contains(m.loops, count.over) {
				return m.each(s, count.over, round)
			}
		}
		m.blur(m.try(func() exit { return round(new(unknown)) }))
		round(new(unknown))
		m.trouble(s.Pos(), "its loop (%s) does not go once through a list of the request or of a reply; "+
			"range over such a list, and move retries and paging into the partner", text)
		return next
	}, func() bool { return f.successes == successes })
	return how
}

func unroll(count literal, round func(at value) exit) exit {
	n, _ := constant.Int64Val(count.value)
	for i := range int(n) {
		switch round(number(i)) {
		case returned:
			return returned
		case broke:
			return next
		}
	}
	return next
}

// each runs the round for one element that stands for all. A first run finds
// what one round leaves to the next, of which the second must assume nothing.
func (m *machine) each(s ast.Stmt, over flow.Path, round func(at value) exit) exit {
	if slices.Max(m.lengths(over)) == 0 {
		return next
	}
	m.loops = append(m.loops, over)
	defer func() { m.loops = m.loops[:len(m.loops)-1] }()
	run := func() exit { return round(position{over}) }
	first, before := m.try(run), map[*cell]value{}
	carried := slices.DeleteFunc(slices.Clone(first.cells), func(c *cell) bool { return c.level >= len(m.loops) })
	for _, c := range carried {
		before[c] = c.value
		m.set(c, combine(c.value, first.values[c], func(old, changed value) value {
			if _, grows := changed.(*list); grows && m.length(old) == value(number(0)) {
				return &list{growing: true}
			}
			return &unknown{tainted: true}
		}))
	}
	second := m.try(run)
	for _, c := range second.cells {
		if c.level < len(m.loops) && before[c] == nil {
			carried, before[c] = append(carried, c), c.value
		}
	}
	how := m.apply(second)
	for _, c := range carried {
		m.set(c, combine(before[c], c.value, func(old, changed value) value {
			if grown, ok := changed.(*list); ok && grown.growing && len(grown.items) == 1 && how != broke {
				return &list{over: over, element: grown.items[0], unordered: grown.unordered}
			}
			return join(old, changed)
		}))
	}
	if how == broke || how == returned && !m.failed && !m.returnsError(m.state) {
		m.trouble(s.Pos(), "it leaves its loop over %s before the end; pick the elements first, or let the partner do so", over.Shape())
	}
	if how == returned {
		return returned
	}
	return next
}

// length returns what len gives for a list.
func (m *machine) length(of value) value {
	switch of := of.(type) {
	case zero:
		return number(0)
	case ref:
		stated := m.stated(of)
		if stated == (zero{}) {
			return number(0)
		} else if flow.ElementOf(of.typ) != nil {
			return size{m.over(of.path)}
		} else if text, ok := stated.(literal); ok && text.value.Kind() == constant.String {
			return number(len(constant.StringVal(text.value)))
		} else if _, made := stated.(ref); made {
			return &unknown{tainted: true, nonZero: true}
		}
	case *list:
		if of.element != nil {
			return size{of.over}
		} else if !of.growing {
			return number(len(of.items))
		}
	}
	return derived(of)
}
