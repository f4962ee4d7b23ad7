package csp

import "slices"

// A variable is an object of one cell. A struct or array in a cell is a record
// of its own, made when a part of it is first addressed.

func (m *machine) variable(f flags, v value) value {
	return value{kind: pointer, ref: m.alloc(object{flags: f, cells: m.cells(v)})}
}

// copyOf gives a record value semantics.
func (m *machine) copyOf(v value) value {
	if v.kind != record {
		return v
	}
	o := m.heap[v.ref]
	cells := m.cells(o.cells...)
	for i, cell := range cells {
		cells[i] = m.copyOf(cell)
		if cell.kind != record && o.has(open) && !o.has(input) && !keepsIdentity(cell) {
			cells[i] = lost
		}
	}
	m.work += len(cells) / 8
	return value{kind: record, ref: m.alloc(object{flags: o.flags & primitive, cells: cells})}
}

// keepsIdentity reports whether a cell that unknown code can write is still taken
// to hold v. What it refers to is open by then, so nothing rests on it but a name.
func keepsIdentity(v value) bool {
	return v.kind != slice && v.kind != unknown && (v.ref != 0 || v.kind == closure)
}

func (m *machine) load(address value) value {
	switch address.kind {
	case pointer:
		o := m.heap[address.ref]
		v := o.cells[address.n]
		if v.kind == unread {
			v = m.fresh(foreign | computed)
			m.edit(address.ref).cells[address.n] = v
		}
		if o.has(open) && !o.has(final) {
			m.assumed = true
			if !o.has(input) && !keepsIdentity(v) {
				return lost
			}
		}
		return m.copyOf(v)
	case unknown:
		m.assumed = true
		if v, ok := m.recall(address, relLoad, value{}); ok {
			return m.copyOf(v)
		}
		if o := m.heap[address.ref]; !o.has(partial) {
			v := m.derive(address, relLoad, value{})
			m.heap[v.ref].flags |= o.flags & sentinel
			if o.has(sentinel) {
				m.heap[v.ref].flags |= notZero
			}
			return v
		}
	case zero:
		m.end = exited
	}
	return lost
}

func (m *machine) store(address, v value) {
	switch address.kind {
	case pointer:
		if m.heap[address.ref].has(open) {
			m.escape(v)
		}
		m.storeCell(address.ref, int(address.n), v)
	case zero:
		m.end = exited
	case unknown:
		m.escape(v)
		o := m.edit(address.ref)
		o.memos = slices.DeleteFunc(o.memos, func(known memo) bool { return known.op == relFieldAddr })
		m.remember(address, relLoad, value{}, v)
	default:
		m.escape(v)
	}
}

// storeCell overwrites a record part by part, because its parts may have been addressed.
func (m *machine) storeCell(r ref, i int, v value) {
	if old := m.heap[r].cells[i]; old.kind == record {
		for j := range m.heap[old.ref].cells {
			m.storeCell(old.ref, j, m.part(v, j))
		}
		return
	}
	if v = m.copyOf(v); v.kind == record {
		m.heap[v.ref].flags |= m.heap[r].flags & primitive
		if m.heap[r].has(open) {
			m.escape(v)
		}
	}
	m.edit(r).cells[i] = v
}

// part returns a field of a struct, or an element of an array or tuple.
func (m *machine) part(v value, i int) value {
	switch v.kind {
	case zero:
		return v
	case record:
		if cells := m.heap[v.ref].cells; i < len(cells) && cells[i].kind == unread {
			m.edit(v.ref).cells[i] = m.fresh(foreign | computed)
		}
		if cells := m.heap[v.ref].cells; i < len(cells) {
			return cells[i]
		}
	}
	return m.derive(v, relField, number(int64(i)))
}

// aggregate returns the record of size cells that a known address holds.
func (m *machine) aggregate(address value, size int) ref {
	holder := m.heap[address.ref]
	v := m.resolve(holder.cells[address.n])
	if v.kind == record {
		if missing := size - len(m.heap[v.ref].cells); missing > 0 { // the prelude's view of a type can be the larger one
			o := m.edit(v.ref)
			o.cells = append(o.cells, make([]value, missing)...)
		}
		return v.ref
	}
	cells := m.mem.values.take(size)
	for i := range cells {
		if cells[i] = v; v.kind == unknown {
			cells[i] = m.part(v, i)
		}
	}
	r := m.alloc(object{flags: holder.flags & (open | primitive | input), cells: cells})
	m.edit(address.ref).cells[address.n] = value{kind: record, ref: r}
	m.work += size / 8
	return r
}

func (m *machine) fieldAddress(address value, field, fields int, c class) value {
	switch address.kind {
	case pointer:
		return value{pointer, m.aggregate(address, fields), int64(field)}
	case unknown:
		key := number(int64(field))
		if v, ok := m.recall(address, relFieldAddr, key); ok {
			return v
		}
		v := m.derive(address, relFieldAddr, key)
		m.heap[v.ref].class = c
		m.heap[v.ref].flags |= notZero
		m.edit(address.ref).flags |= notZero
		if whole, ok := m.recall(address, relLoad, value{}); ok {
			m.remember(v, relLoad, value{}, m.part(m.resolve(whole), field))
		}
		return v
	case zero:
		m.end = exited
	}
	return lost
}

// escape opens all that v reaches.
func (m *machine) escape(v value) {
	if v.kind == closure {
		m.escapeFunc(m.functions[v.n])
	}
	if v.ref == 0 || v.kind == unknown || v.kind == contextV || m.heap[v.ref].has(open) {
		return
	}
	if m.watch != nil && m.isWatched(v) {
		m.undecided(m.current, "a value on which events happen is handed to code outside the model")
	}
	if v.kind == boxed && m.scenario.ownsGlobals && m.hasMethods(v.n) {
		m.escapeGlobals()
	}
	o := m.edit(v.ref)
	o.flags |= open
	for _, cell := range o.cells {
		m.escape(cell)
	}
	if v.kind == closure {
		m.releaseHanded()
	}
}

// escapeFunc notes that unknown code may call fn at any time.
func (m *machine) escapeFunc(fn *function) {
	if len(m.held) > 0 && !fn.drops.empty() {
		m.release(func(h hold) bool { return fn.drops.has(h.class) })
	}
	if fn.does&usesGlobals != 0 {
		m.escapeGlobals()
	}
	if m.watch != nil && m.watch.reaches(fn) {
		m.undecided(m.current, "%s is handed to code outside the model, and can cause events there", fn.title())
	}
}

func (m *machine) escapeGlobals() {
	for _, known := range m.heap[globals].memos {
		m.escape(known.val)
	}
}

// lend passes v to another package's function, which may fill plain data with input.
func (m *machine) lend(v value) {
	switch v.kind {
	case boxed:
		if !m.hasMethods(v.n) {
			m.lend(m.heap[v.ref].cells[0])
			return
		}
	case pointer, slice, record:
		if o := m.heap[v.ref]; o.flags&(primitive|final) == 0 && (o.has(input) || !o.has(open)) && (v.kind != pointer || len(o.cells) == 1) {
			o = m.edit(v.ref)
			o.flags |= open | input
			for i, cell := range o.cells {
				if o.cells[i] = (value{kind: unread}); cell.kind == record {
					o.cells[i] = cell
				}
				m.lend(cell)
			}
			return
		}
	}
	m.escape(v)
}

// clobber forgets what is known of the fields that code outside the model has written.
func (m *machine) clobber(written classSet) {
	if written.empty() {
		return
	}
	m.work += len(m.heap) / 16
	for r, o := range m.heap {
		if o != nil && o.class != 0 && written.has(o.class) {
			address := value{kind: unknown, ref: ref(r)}
			if old, ok := m.recall(address, relLoad, value{}); ok && m.isInformative(old) {
				m.remember(address, relLoad, value{}, lost)
			}
		}
	}
}

// isInformative reports whether a branch on v could be decided already.
func (m *machine) isInformative(v value) bool {
	if v.kind != unknown {
		return v.kind != vague
	}
	o := m.heap[v.ref]
	return o.has(pinned) || o.lo > 0 || slices.ContainsFunc(o.memos, func(known memo) bool { return known.op != relFieldAddr })
}

// reachesPrimitive reports whether code that is given the values can affect the scenario.
func (m *machine) reachesPrimitive(values ...value) bool {
	m.walk.reset(len(m.heap))
	return slices.ContainsFunc(values, m.findPrimitive)
}

func (m *machine) findPrimitive(v value) bool {
	if v.kind == closure && m.matters(m.functions[v.n]) {
		return true
	}
	if m.watch != nil && m.isWatched(v) {
		return true
	}
	if v.ref == 0 || v.kind == unknown || !m.walk.visit(v.ref) {
		return false
	}
	m.work++
	o := m.heap[v.ref]
	if o.has(open) && v.kind != closure {
		return false
	}
	if v.kind == contextV {
		return m.scenario.concurrent && m.trigger(v.ref) == 0
	}
	return o.has(primitive) && m.scenario.concurrent || slices.ContainsFunc(o.cells, m.findPrimitive)
}

// A walk marks objects, and is reset in constant time.
type walk struct {
	stamp uint32
	seen  []uint32
}

func (w *walk) reset(size int) {
	w.stamp++
	if size > len(w.seen) {
		w.seen = make([]uint32, 2*size)
	}
}

func (w *walk) has(r ref) bool { return w.seen[r] == w.stamp }

func (w *walk) visit(r ref) (first bool) {
	first, w.seen[r] = !w.has(r), w.stamp
	return first
}
