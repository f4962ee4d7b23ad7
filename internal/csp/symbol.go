package csp

import (
	"go/token"
	"math"
	"slices"
)

// A relation says how one value derives from a symbol. Below relEqual it is an
// arithmetic token.
type relation uint8

const (
	relEqual relation = 128 + iota
	relLess
	relMin
	relMax
	relLoad
	relField
	relFieldAddr
	relIndex
	relHas
	relKey
	relLen
	relCap
	relAssert
	relIsType
	relCall
	relCallSite
	relGlobal
	relContext
	relParameter
	relClosed
)

// A memo makes a repeated question about a symbol get the same answer.
type memo struct {
	op       relation
	key, val value
}

func (m *machine) fresh(f flags) value {
	return value{kind: unknown, ref: m.alloc(object{flags: symbol | f, lo: math.MinInt64, hi: math.MaxInt64})}
}

func (m *machine) recall(of value, op relation, key value) (value, bool) {
	for _, known := range m.heap[of.ref].memos {
		if known.op == op && known.key == key {
			return known.val, true
		}
	}
	return value{}, false
}

func (m *machine) remember(of value, op relation, key, val value) {
	o := m.edit(of.ref)
	for i, known := range o.memos {
		if known.op == op && known.key == key {
			o.memos[i].val = val
			return
		}
	}
	o.memos = m.mem.memos.append(o.memos, memo{op, key, val})
}

// derive returns the part of an unknown that op and key name.
func (m *machine) derive(of value, op relation, key value) value {
	if of.kind != unknown || key.kind == vague {
		return lost
	}
	v, ok := m.recall(of, op, key)
	if !ok {
		v = m.fresh(m.heap[of.ref].flags & inherited)
		m.remember(of, op, key, v)
	}
	return v
}

// resolve replaces a symbol by what the choices so far make of it.
func (m *machine) resolve(v value) value {
	if v.kind != unknown {
		return v
	}
	o := m.heap[v.ref]
	var is value
	switch {
	case o.has(pinned):
		is = m.resolve(o.is)
	case o.op != 0:
		var ok bool
		if is, ok = m.fold(o.op, m.resolve(o.cells[0]), m.resolve(o.cells[1])); !ok {
			return v
		}
	default:
		return v
	}
	if v.n == 1 {
		return not(is)
	}
	return is
}

func not(v value) value {
	if v.isKnown() {
		return boolean(v.kind == zero)
	}
	if v.kind == unknown {
		v.n ^= 1
	}
	return v
}

// span returns the range of a number or a symbol.
func (m *machine) span(v value) (lo, hi int64) {
	switch {
	case v.isNumber():
		return v.n, v.n
	case v.kind == unknown:
		return m.heap[v.ref].lo, m.heap[v.ref].hi
	}
	return math.MinInt64, math.MaxInt64
}

// fold computes op on resolved operands, if what is known of them is enough.
func (m *machine) fold(op relation, a, b value) (value, bool) {
	switch {
	case a.kind == vague || b.kind == vague:
		return lost, true
	case op == relEqual:
		return m.foldEqual(a, b)
	case op == relLess:
		return m.foldLess(a, b)
	case a.isNumber() && b.isNumber():
		return arithmetic(op, a.n, b.n), true
	}
	return value{}, false
}

func (m *machine) foldEqual(a, b value) (value, bool) {
	if a == b {
		return yes, true
	}
	if b.kind == unknown && a.kind != unknown {
		a, b = b, a
	}
	if a.kind != unknown {
		return m.sameContent(a, b), true
	}
	o := m.heap[a.ref]
	aLo, aHi := m.span(a)
	bLo, bHi := m.span(b)
	switch {
	case a.n == 1 || b.kind == unknown && b.n == 1:
		return value{}, false
	case aHi < bLo || bHi < aLo, b.kind == zero && o.has(notZero):
		return value{}, true
	case b.kind == unknown:
		apart := o.has(sentinel) && m.heap[b.ref].has(sentinel) || m.decided(a, relLess, b, yes) || m.decided(b, relLess, a, yes)
		return value{}, apart || m.scenario.mirrored || m.decided(a, relEqual, b, value{})
	case b.kind == boxed:
		return value{}, o.has(foreign) && m.isPrivate(b.n) || m.decided(a, relEqual, b, value{})
	case b.ref != 0 && b.kind != record:
		return value{}, !m.heap[b.ref].has(open)
	}
	return value{}, m.decided(a, relEqual, b, value{})
}

// sameContent compares two known values that are not identical.
func (m *machine) sameContent(a, b value) value {
	if a.kind == zero {
		a, b = b, a
	}
	if a.kind != record && (a.kind != boxed || b.kind != boxed || a.n != b.n) {
		return value{}
	}
	result := yes
	for i, cell := range m.heap[a.ref].cells {
		var other value
		if b.ref != 0 && i < len(m.heap[b.ref].cells) {
			other = m.heap[b.ref].cells[i]
		}
		switch same, ok := m.fold(relEqual, m.resolve(cell), m.resolve(other)); {
		case !ok || same.kind == vague || cell.kind == unread || other.kind == unread:
			result = lost
		case same.kind == zero:
			return same
		}
	}
	return result
}

func (m *machine) foldLess(a, b value) (value, bool) {
	aLo, aHi := m.span(a)
	bLo, bHi := m.span(b)
	switch {
	case aHi < bLo:
		return yes, true
	case aLo >= bHi || a == b:
		return value{}, true
	case a.kind != unknown && b.kind != unknown:
		return m.lessLiteral(a, b), true
	case a.kind != unknown || b.kind != unknown:
		return value{}, false
	case m.decided(b, relLess, a, yes):
		return value{}, true
	}
	return yes, m.scenario.mirrored && m.decided(b, relLess, a, value{})
}

// decided reports whether the comparison of the symbol a with b was taken to be want.
func (m *machine) decided(a value, op relation, b, want value) bool {
	v, ok := m.recall(a, op, b)
	return ok && m.heap[v.ref].has(pinned) && m.heap[v.ref].is == want
}

func arithmetic(op relation, a, b int64) value {
	switch op {
	case relMin:
		return number(min(a, b))
	case relMax:
		return number(max(a, b))
	}
	switch token.Token(op) {
	case token.ADD:
		return number(a + b)
	case token.SUB:
		return number(a - b)
	case token.MUL:
		return number(a * b)
	case token.AND:
		return number(a & b)
	case token.OR:
		return number(a | b)
	case token.XOR:
		return number(a ^ b)
	case token.AND_NOT:
		return number(a &^ b)
	}
	switch op := token.Token(op); {
	case op == token.QUO && b != 0:
		return number(a / b)
	case op == token.REM && b != 0:
		return number(a % b)
	case op == token.SHL && b >= 0:
		return number(a << b)
	case op == token.SHR && b >= 0:
		return number(a >> b)
	}
	return lost
}

// combine computes op, or makes the symbol that stands for the result.
func (m *machine) combine(op relation, a, b value) value {
	if v, ok := m.fold(op, a, b); ok {
		return v
	}
	if a.kind != unknown && b.kind != unknown {
		return lost
	}
	if op == relEqual && a.kind != unknown {
		a, b = b, a
	}
	// A comparison with a constant ends up in the symbol's range, and needs no memo.
	ranged := op == relLess && (a.isNumber() || b.isNumber()) || op == relEqual && b.kind == zero
	if !ranged {
		if v, ok := m.recallTerm(op, a, b); ok {
			return m.resolve(v)
		}
	}
	if op != relEqual && op != relLess && max(m.depth(a), m.depth(b)) >= maxTermDepth {
		return lost
	}
	v := m.fresh(computed)
	o := m.heap[v.ref]
	o.op, o.cells = op, m.cells(a, b)
	if !ranged {
		if a.kind == unknown {
			m.remember(a, op, b, v)
		}
		if b.kind == unknown {
			m.remember(b, mirror(op), a, v)
		}
	}
	return v
}

// mirror is the relation under which the second operand remembers a term.
func mirror(op relation) relation {
	if op == relEqual {
		return op
	}
	return op ^ 64
}

func (m *machine) recallTerm(op relation, a, b value) (value, bool) {
	if a.kind == unknown {
		return m.recall(a, op, b)
	}
	return m.recall(b, mirror(op), a)
}

func (m *machine) depth(v value) int {
	if v.kind != unknown || m.heap[v.ref].op == 0 {
		return 0
	}
	cells := m.heap[v.ref].cells
	return 1 + max(m.depth(cells[0]), m.depth(cells[1]))
}

// assume takes a condition to be true or false, and reports whether it can be.
func (m *machine) assume(cond value, truth bool) bool {
	if cond = m.resolve(cond); cond.kind != unknown {
		return cond.kind == vague || truth == (cond.kind != zero)
	}
	truth = truth != (cond.n == 1)
	o := m.heap[cond.ref]
	if o.op != relEqual && o.op != relLess {
		return m.pin(cond, boolean(truth))
	}
	a, b := m.resolve(o.cells[0]), m.resolve(o.cells[1])
	o = m.edit(cond.ref)
	o.flags, o.is = o.flags|pinned, boolean(truth)
	if o.op == relLess {
		return m.assumeLess(a, b, truth)
	}
	if a.kind != unknown {
		a, b = b, a
	}
	if truth {
		return m.pin(a, b)
	}
	if b.kind == zero {
		m.edit(a.ref).flags |= notZero
	}
	switch lo, hi := m.span(a); {
	case b.isNumber() && b.n == lo:
		return m.narrow(a, lo+1, hi)
	case b.isNumber() && b.n == hi:
		return m.narrow(a, lo, hi-1)
	}
	return true
}

func (m *machine) assumeLess(a, b value, truth bool) bool {
	aLo, aHi := m.span(a)
	bLo, bHi := m.span(b)
	if !truth {
		return m.narrow(a, bLo, aHi) && m.narrow(b, bLo, aHi)
	}
	if bHi != math.MaxInt64 {
		bHi--
	}
	if aLo != math.MinInt64 {
		aLo++
	}
	return m.narrow(a, math.MinInt64, bHi) && m.narrow(b, aLo, math.MaxInt64)
}

func (m *machine) narrow(v value, lo, hi int64) bool {
	if v.kind != unknown {
		return true
	}
	o := m.heap[v.ref]
	if lo <= o.lo && hi >= o.hi {
		return true
	}
	o = m.edit(v.ref)
	o.lo, o.hi = max(o.lo, lo), min(o.hi, hi)
	if o.lo == o.hi {
		return m.pin(v, number(o.lo))
	}
	return o.lo < o.hi
}

// pin makes a symbol stand for a value, and reports whether earlier choices allow that.
func (m *machine) pin(v, is value) bool {
	if v.n == 1 {
		is = not(is)
	}
	if m.mentions(is, v.ref) {
		return true
	}
	o := m.edit(v.ref)
	o.flags, o.is = o.flags|pinned, is
	if is.kind == unknown && is.n == 0 {
		m.edit(is.ref).flags |= o.flags & notZero
		return m.narrow(is, o.lo, o.hi)
	}
	return m.allows(o, is)
}

func (m *machine) mentions(v value, r ref) bool {
	if v.kind != unknown {
		return false
	}
	o := m.heap[v.ref]
	return v.ref == r || m.mentions(o.is, r) || slices.ContainsFunc(o.cells, func(cell value) bool { return m.mentions(cell, r) })
}

// allows checks a symbol's value against its range, and against the terms that it is part of.
func (m *machine) allows(o *object, is value) bool {
	if is.kind == zero && o.has(notZero) || is.isNumber() && (is.n < o.lo || is.n > o.hi) {
		return false
	}
	for _, known := range o.memos {
		if known.val.kind != unknown || relLoad <= known.op && known.op <= relClosed {
			continue
		}
		term := m.heap[known.val.ref]
		result, ok := m.fold(term.op, m.resolve(term.cells[0]), m.resolve(term.cells[1]))
		if !ok || !result.isNumber() {
			continue
		}
		if term.has(pinned) && term.is.isNumber() && term.is != result || !m.allows(term, result) {
			return false
		}
	}
	return true
}

// leaf returns the first symbol that must be chosen before v is a number.
func (m *machine) leaf(v value) value {
	if v = m.resolve(v); v.kind != unknown || m.heap[v.ref].op == 0 {
		return v
	}
	for _, cell := range m.heap[v.ref].cells {
		if first := m.leaf(cell); first.kind == unknown {
			return first
		}
	}
	return lost
}
