package trace

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// A certainty says why a condition has its value in the test.
type certainty int

const (
	undecided certainty = iota
	usual               // in the first row, but not in all
	madeUp              // for the data that the test makes up
	certain
)

func truth(holds bool) literal {
	return literal{constant.MakeBool(holds), constant.MakeBool(holds).String()}
}

func number(n int) literal { return literalOf(constant.MakeInt64(int64(n))) }

// stated returns what the contract makes of an input.
func (m *machine) stated(v value) value {
	for range len(m.given) {
		r, ok := v.(ref)
		if !ok {
			break
		}
		for _, rule := range m.given {
			values, rest, ok := r.path.Match(rule.Target.Path)
			switch {
			case !ok || rule.Count:
			case rule.Len:
				v = size{m.over(rule.Source.Path.Bind(values))}
			case rule.Values == nil:
				v = ref{rule.Source.Path.Bind(values) + rest, r.typ}
			case rest != "":
				v = &unknown{tainted: true}
			default:
				v = m.valueOf(rule.Values[0])
			}
		}
		if v == value(r) {
			break
		}
	}
	return v
}

func (m *machine) valueOf(text string) value {
	if known := m.contract.Eval(text); known.Value != nil {
		return literal{known.Value, text}
	} else if text == "nil" {
		return zero{}
	}
	return named{text}
}

func (m *machine) decide(test value) (holds bool, sure certainty) {
	switch v := m.stated(test).(type) {
	case zero:
		return false, certain
	case literal:
		return v.value.Kind() == constant.Bool && constant.BoolVal(v.value), certain
	case ref:
		return true, usual
	case *unknown:
		if v.injected { // the test's error is of no kind that the code knows
			return false, certain
		}
	case *condition:
		return m.decideCondition(v)
	}
	return false, undecided
}

func (m *machine) decideCondition(c *condition) (bool, certainty) {
	if m.exhausted() { // conditions share their parts, so a short one can be large
		return false, undecided
	}
	switch c.op {
	case token.NOT:
		holds, sure := m.decide(c.x)
		return !holds, sure
	case token.LAND, token.LOR:
		decisive := c.op == token.LOR
		x, xSure := m.decide(c.x)
		y, ySure := m.decide(c.y)
		if x != decisive && y != decisive {
			return !decisive, min(xSure, ySure)
		} else if x != decisive {
			return decisive, ySure
		} else if y != decisive {
			return decisive, xSure
		}
		return decisive, max(xSure, ySure)
	}
	return m.compare(m.arrange(c.op, c.x, c.y))
}

var (
	mirrored = map[token.Token]token.Token{token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}
	negated  = map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR}
)

// arrange puts the constant of a comparison on the right.
func (m *machine) arrange(op token.Token, x, y value) (token.Token, value, value) {
	rank := func(v value) int {
		switch v.(type) {
		case zero:
			return 2
		case literal, named:
			return 1
		}
		return 0
	}
	if x, y = m.stated(x), m.stated(y); rank(x) > rank(y) {
		return mirrored[op], y, x
	}
	return op, x, y
}

// ordered returns the comparison's outcome if x is less than, equal to or greater than y, by the sign.
func ordered(op token.Token, sign int) bool {
	return constant.Compare(constant.MakeInt64(int64(sign)), op, constant.MakeInt64(0))
}

func isNumber(v constant.Value) bool { return v.Kind() == constant.Int || v.Kind() == constant.Float }

func (m *machine) compare(op token.Token, x, y value) (bool, certainty) {
	equality := op == token.EQL || op == token.NEQ
	if u, ok := x.(*unknown); ok && u.injected && equality {
		return op == token.NEQ, certain
	}
	if _, computed := x.(*unknown); x == y && !computed {
		return ordered(op, 0), certain
	}
	switch y := y.(type) {
	case zero:
		return m.compareWithZero(op, x)
	case literal:
		return m.compareWithConstant(op, x, y.value)
	case named:
		if _, ok := x.(named); ok && equality {
			return op == token.NEQ, madeUp
		}
	case ref:
		if _, ok := x.(ref); ok && equality && !ssax.IsBasic(y.typ, types.IsBoolean) {
			return op == token.NEQ, madeUp
		}
	}
	return false, undecided
}

func (m *machine) compareWithZero(op token.Token, x value) (bool, certainty) {
	switch x := x.(type) {
	case literal:
		return ordered(op, sign(x.value)), certain
	case ref:
		if types.IsInterface(x.typ) && !m.isPartner(x) && !x.typ.Underlying().(*types.Interface).Empty() {
			return ordered(op, 0), madeUp // no value is made up for it
		}
		return ordered(op, 1), madeUp
	case size, position:
		return m.compareWithConstant(op, x, constant.MakeInt64(0))
	case *list:
		if x.element != nil {
			return m.compareWithConstant(op, size{x.over}, constant.MakeInt64(0))
		}
	case named, *pointer, *record, *function:
		return ordered(op, 1), certain
	case *unknown:
		if x.nonZero {
			return ordered(op, 1), certain
		}
	}
	return false, undecided
}

func sign(v constant.Value) int {
	if isNumber(v) {
		return constant.Sign(v)
	} else if text := v.ExactString(); text == `""` || text == "false" {
		return 0
	}
	return 1
}

func (m *machine) compareWithConstant(op token.Token, x value, y constant.Value) (bool, certainty) {
	if y.Kind() == constant.Bool {
		holds, sure := m.decide(x)
		return holds == (constant.BoolVal(y) == (op == token.EQL)), sure
	}
	switch x := x.(type) {
	case literal:
		if x.value.Kind() == y.Kind() || isNumber(x.value) && isNumber(y) {
			return constant.Compare(x.value, op, y), certain
		}
	case ref: // numbers are positive, and text is like no other
		if sign(y) <= 0 || y.Kind() == constant.String && (op == token.EQL || op == token.NEQ) {
			return ordered(op, 1), madeUp
		} else if op == token.EQL || op == token.NEQ {
			return op == token.NEQ, usual
		}
	case *unknown:
		if x.nonZero && sign(y) <= 0 {
			return ordered(op, 1), madeUp
		}
	case size:
		return compareAll(m.lengths(x.over), op, y, usual)
	case position:
		return compareAll([]int{0, 1, slices.Max(m.lengths(x.over)) - 1}, op, y, undecided)
	}
	return false, undecided
}

// compareAll goes by the last number.
func compareAll(numbers []int, op token.Token, y constant.Value, mixed certainty) (holds bool, sure certainty) {
	test := func(n int) bool { return constant.Compare(number(n).value, op, y) }
	if holds = test(numbers[len(numbers)-1]); slices.ContainsFunc(numbers, func(n int) bool { return test(n) != holds }) {
		return holds, mixed
	}
	return holds, madeUp
}

// lengths returns those that the rows may give the list, in rising order.
func (m *machine) lengths(over flow.Path) []int {
	for _, rule := range slices.Backward(m.given) {
		if rule.Counts != nil && rule.Target.Path.Shape() == over.Shape() {
			return slices.Sorted(slices.Values(rule.Counts))
		}
	}
	return []int{0, 1, flow.Longest, flow.Several}
}

// assume adds values to the draft that make the condition come out as wanted.
func (m *machine) assume(test value, want bool) bool {
	if holds, sure := m.decide(test); sure == certain || sure == madeUp && holds == want {
		return holds == want
	}
	switch v := m.stated(test).(type) {
	case ref:
		return m.choose(v.path, flow.Rule{Values: []string{truth(want).text}})
	case *condition:
		switch {
		case m.exhausted():
			return false
		case v.op == token.NOT:
			return m.assume(v.x, !want)
		case v.op == token.LAND && want || v.op == token.LOR && !want:
			first, second := m.assume(v.x, want), m.assume(v.y, want)
			return first && second
		case v.op == token.LAND || v.op == token.LOR:
			return m.assume(v.x, want) || m.assume(v.y, want)
		case want:
			return m.satisfy(m.arrange(v.op, v.x, v.y))
		}
		return m.satisfy(m.arrange(negated[v.op], v.x, v.y))
	}
	return false
}

func (m *machine) satisfy(op token.Token, x, y value) bool {
	switch x := x.(type) {
	case ref:
		return m.satisfyInput(op, x, y)
	case size:
		if other, ok := y.(size); ok {
			return ordered(op, 0) && m.equate(x.over, other.over)
		}
		bound, ok := y.(literal)
		if y == (zero{}) {
			bound, ok = number(0), true
		}
		if !ok {
			return false
		}
		fails := func(n int) bool { return !constant.Compare(number(n).value, op, bound.value) }
		counts := slices.DeleteFunc(slices.DeleteFunc(slices.Clone(m.lengths(x.over)), fails), func(n int) bool { return n == flow.Longest })
		for n := 2; n <= 2*flow.Longest && (len(counts) == 0 || slices.Max(counts) < 2); n++ {
			if !fails(n) {
				counts = append(counts, n)
			}
		}
		return len(counts) > 0 && m.choose(x.over, flow.Rule{Count: true, Counts: counts})
	}
	return false
}

func (m *machine) satisfyInput(op token.Token, x ref, y value) bool {
	text := ""
	switch y := y.(type) {
	case ref:
		if m.madeAt(x.path) < m.madeAt(y.path) {
			x, y = y, x
		}
		return ordered(op, 0) && flow.Fits(y.typ, x.typ) && m.choose(x.path, flow.Rule{Source: flow.Place{Path: y.path}})
	case size:
		return ordered(op, 0) && m.choose(x.path, flow.Rule{Source: flow.Place{Path: y.over}, Len: true})
	case named:
		if op == token.EQL {
			text = y.text
		}
	case zero:
		if op == token.EQL && !ssax.IsBasic(x.typ, ^0) && flow.ElementOf(x.typ) == nil {
			text = "nil"
		}
	case literal:
		switch {
		case ordered(op, 0):
			text = y.text
		case y.value.Kind() == constant.Bool:
			text = truth(!constant.BoolVal(y.value)).text
		case isNumber(y.value) && ordered(op, 1) && (op != token.NEQ || constant.Compare(y.value, token.LSS, number(math.MaxInt8).value)): // one more may overflow
			text = literalOf(constant.BinaryOp(y.value, token.ADD, number(1).value)).text
		case isNumber(y.value):
			text = literalOf(constant.BinaryOp(y.value, token.SUB, number(1).value)).text
		}
	}
	return text != "" && m.choose(x.path, flow.Rule{Values: []string{text}})
}

// madeAt returns the number of the call whose reply holds the input, or -1 for a parameter.
func (m *machine) madeAt(path flow.Path) int {
	return slices.IndexFunc(m.calls, func(c call) bool { return path.Under(c.site) })
}

// equate makes the later of two input lists as long as the other.
func (m *machine) equate(a, b flow.Path) bool {
	if m.madeAt(a) < m.madeAt(b) {
		a, b = b, a
	}
	return m.choose(a, flow.Rule{Count: true, Source: flow.Place{Path: b}, Len: true})
}

// choose adds a rule about an input to the draft.
func (m *machine) choose(target flow.Path, rule flow.Rule) (ok bool) {
	rule.Target.Path, rule.Source.Path, ok = flow.Rename(target, rule.Source.Path)
	if !ok || !m.choosing || strings.ContainsAny(strings.Join(rule.Values, ""), "\r\n") {
		return false
	}
	m.given = add(m.given, &rule)
	return true
}
