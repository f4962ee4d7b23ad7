package ui

import (
	"go/token"
	"slices"

	"github.com/seqvet/seqvet/internal/ui/sketch"
)

// A list is immutable, so that the two sides of a branch share what came before it.
type list[T any] struct {
	head T
	tail *list[T]
	size int
}

func (l *list[T]) len() int {
	if l == nil {
		return 0
	}
	return l.size
}

func (l *list[T]) push(head T) *list[T] { return &list[T]{head, l, l.len() + 1} }

// all yields the newest item first.
func (l *list[T]) all(yield func(*T) bool) {
	for ; l != nil && yield(&l.head); l = l.tail {
	}
}

// until yields the items that are newer than the tail end.
func (l *list[T]) until(end *list[T]) func(func(*T) bool) {
	return func(yield func(*T) bool) {
		for node := l; node != end && yield(&node.head); node = node.tail {
		}
	}
}

func commonTail[T any](a, b *list[T]) *list[T] {
	for a != b {
		if a.len() < b.len() {
			a, b = b, a
		}
		a = a.tail
	}
	return a
}

// A state stands for one path, or for several that do not differ in anything that matters.
type state struct {
	binds    *list[bind] // of the current frame
	facts    *list[fact]
	writes   *list[write]
	launches *list[*launch]
	defers   *list[call] // of the current frame
	marks    marks
	doubt    doubt
	key      string    // the key that the input is known to be
	exit     token.Pos // the latest return that cut a function short
	polled   *datum    // the control that reported its activation
}

type bind struct {
	ref      sketch.Ref
	decisive bool
	value    datum
}

// A fact is the outcome of a comparison that the path has branched on.
type fact struct {
	symbol symbol
	text   string
	equal  bool
}

// A doubt lasts from a branch on an unsure value until its sides meet again.
type doubt struct {
	frame *frame
	join  int32
}

type marks uint16

const (
	triggered  marks = 1 << iota // the path is taken for input from the user
	failed                       // an error has occurred
	superseded                   // newer work has taken over
	escaped                      // something that the walk cannot follow may release the locks
	handed                       // a result was sent on a channel
	upToDate                     // the work has made sure that no newer work has taken over
	waited
	harmed
	reacting // an update function has been given the result
	guessed  // that function has taken shared state to have some value, for no better reason than that it is tested
	detached // the work has passed its harmful part to a goroutine that it has not waited for
)

type cell uint8

const (
	variable cell = iota
	disabledCell
	hiddenCell
	screenCell
	focusCell
	handlerCell
	contentCell
)

// The values of a screen cell, besides False.
const (
	covered = sketch.True
	left    = "2"
)

// A write is the newest value of a place.
type write struct {
	place  string
	value  datum
	cell   cell
	object *datum // whose cell it is
	pos    token.Pos
	in     *sketch.Func
	owner  *frame // the call whose copy it changes

	maybe     bool // only some of the merged paths made it
	absent    bool // an earlier write was undone
	lost      bool // it changed a copy that nobody kept
	local     bool // it ends with the action
	polled    bool // a control had reported its activation
	premature bool // the work had detached its harmful part
	grown     bool
	queued    bool // the handler left it to a later turn of the event loop
	inWork    bool
	late      bool // the work had waited before it
	notice    bool // it shows a message, or reacts to an error
}

func (s *state) bound(ref sketch.Ref) (datum, bool) {
	for node := s.binds; node != nil; node = node.tail {
		if node.head.ref == ref {
			return node.head.value, true
		}
	}
	return datum{}, false
}

func (s state) bind(fr *frame, ref sketch.Ref, value datum) state {
	if ref != 0 {
		s.binds = s.binds.push(bind{ref, fr.fn.Values[ref].Flags&sketch.Decisive != 0, value})
	}
	return s
}

// longPath is how much a path may remember before its look-ups count as steps.
const longPath = 1000

// cost returns the steps that one op takes. It bounds the time of a walk, however long the function.
func (s *state) cost() int {
	return 1 + max(0, s.binds.len()+s.facts.len()+s.writes.len()-longPath)
}

func (s state) mark(m marks) state { s.marks |= m; return s }

func (s *state) has(m marks) bool { return s.marks&m != 0 }

// lookup returns the newest write to the place, or nil.
func lookup(writes *list[write], place string) *write {
	for node := writes; node != nil; node = node.tail {
		if w := &node.head; w.place == place && !w.lost {
			if w.absent {
				return nil
			}
			return w
		}
	}
	return nil
}

// newest returns the current write to each place, oldest first.
func newest(writes *list[write]) (current []*write) {
	for w := range writes.all {
		if lookup(writes, w.place) == w {
			current = append(current, w)
		}
	}
	slices.Reverse(current)
	return current
}

// decide returns the value of a test, if the path's facts settle it.
func (s *state) decide(test datum) (value, known bool) {
	if (test.symbol == symbol{}) {
		return false, false
	}
	for node := s.facts; node != nil; node = node.tail {
		if f := &node.head; f.symbol == test.symbol && (f.equal || f.text == test.equals) {
			return (f.equal && f.text == test.equals) != test.negated, true
		}
	}
	return false, false
}

// The limits on the states at one point. Past the first, paths with different
// locks are merged; past the second, paths with different launches too.
const (
	maxVariants = 4
	maxStates   = 400
)

// An outcome is a state with the result of the call that led to it.
type outcome struct {
	state
	result datum
}

// join adds an outcome to a set.
func (w *walk) join(set []outcome, next outcome) []outcome {
	variants, nearest := 0, -1
	for i := range set {
		if other := &set[i]; w.compatible(&other.state, &next.state) {
			if other.result.same(next.result) && w.alike(&other.state, &next.state) {
				nearest, variants = i, maxVariants
				break
			}
			if variants++; nearest < 0 || other.result.same(next.result) {
				nearest = i
			}
		}
	}
	if variants < maxVariants && len(set) < maxStates {
		return append(set, next)
	}
	if nearest < 0 {
		nearest = len(set) - 1
	}
	apart := next.writes.len() - commonTail(set[nearest].writes, next.writes).len()
	w.budget -= apart * max(0, apart-longPath/4) // each write that the paths do not share is looked up among the others
	set[nearest].state, set[nearest].result = merge(set[nearest].state, next.state), set[nearest].result.either(next.result)
	return set
}

// compatible reports whether the states may be merged. They must have begun with the same launch.
func (w *walk) compatible(s, other *state) bool {
	telling := triggered
	if w.mode == working {
		if telling = failed | superseded; len(w.locks) > 0 {
			telling |= escaped | handed
		}
	}
	if (s.launches == nil) != (other.launches == nil) || (s.marks^other.marks)&telling != 0 || s.defers.len() != other.defers.len() {
		return false
	}
	return s.launches == other.launches || oldest(s.launches).same(oldest(other.launches))
}

func oldest(launches *list[*launch]) *launch {
	for launches.tail != nil {
		launches = launches.tail
	}
	return launches.head
}

func (l *launch) same(other *launch) bool {
	return l.task == other.task && l.key == other.key && l.control() == other.control()
}

func sameLaunches(a, b *list[*launch]) bool {
	if a.len() != b.len() {
		return false
	}
	for ; a != b; a, b = a.tail, b.tail {
		if !a.head.same(b.head) {
			return false
		}
	}
	return true
}

// alike reports whether the states agree on all constants that they have written or may yet branch on.
func (w *walk) alike(s, other *state) bool {
	if !sameLaunches(s.launches, other.launches) {
		return false
	}
	tail := commonTail(s.writes, other.writes)
	for _, writes := range [2]*list[write]{s.writes, other.writes} {
		for written := range writes.until(tail) {
			if !w.minds(written) {
				continue
			}
			a, b := lookup(s.writes, written.place), lookup(other.writes, written.place)
			if a != b && (a == nil || b == nil || !a.value.same(b.value)) {
				return false
			}
		}
	}
	for b := range s.binds.until(commonTail(s.binds, other.binds)) {
		if value, ok := other.bound(b.ref); b.decisive && ok && !value.same(b.value) {
			return false
		}
	}
	return true
}

// minds reports whether a write is worth a state of its own.
func (w *walk) minds(written *write) bool {
	switch value := written.value; {
	case w.mode == working && slices.ContainsFunc(w.locks, func(lock *write) bool { return lock.place == written.place }):
		return true
	case value.text == "" && value.typ == "" && !value.is(muted), written.cell == contentCell, written.cell == focusCell, written.absent:
		return false
	case written.local || value.is(muted) || w.mode == handling:
		return true
	}
	// The work may take a lock late, or leave the screen in place of a release.
	return w.mode == working && (written.cell == screenCell && !written.notice || len(w.locks) == 0 && written.value.text == sketch.True &&
		(written.cell == disabledCell || busyWords.In(lastName(written.place))))
}

func merge(a, b state) state {
	merged := a
	merged.marks = (a.marks|b.marks)&^(triggered|failed) | a.marks&b.marks
	merged.writes = mergeWrites(a.writes, b.writes)
	merged.facts = commonTail(a.facts, b.facts)
	for f := range a.facts.until(merged.facts) {
		if value, known := b.decide(datum{symbol: f.symbol, equals: f.text}); known && value == f.equal {
			merged.facts = merged.facts.push(*f)
		}
	}
	tail := commonTail(a.binds, b.binds)
	merged.binds = tail
	for bound := range a.binds.until(tail) {
		value, _ := b.bound(bound.ref)
		merged.binds = merged.binds.push(bind{bound.ref, bound.decisive, bound.value.either(value)})
	}
	for bound := range b.binds.until(tail) {
		if _, ok := a.bound(bound.ref); !ok {
			merged.binds = merged.binds.push(bind{bound.ref, bound.decisive, bound.value.either(datum{})})
		}
	}
	if !sameLaunches(a.launches, b.launches) {
		merged.marks |= escaped
		for l := range b.launches.until(commonTail(a.launches, b.launches)) {
			if !launched(merged.launches, (*l).task) {
				merged.launches = merged.launches.push(*l)
			}
		}
	}
	if !b.exit.IsValid() {
		merged.exit = token.NoPos
	}
	if b.doubt.frame == nil {
		merged.doubt = doubt{}
	}
	if a.key != b.key && (b.key == "" || a.key != "" && b.key < a.key) {
		merged.key = b.key
	}
	if a.polled != nil && (b.polled == nil || a.polled.place != b.polled.place) {
		merged.polled = b.polled
	}
	return merged
}

func mergeWrites(a, b *list[write]) *list[write] {
	tail := commonTail(a, b)
	merged := tail
	for side, writes := range [2]*list[write]{a, b} {
		for w := range writes.until(tail) {
			if w.lost {
				merged = merged.push(*w)
				continue
			}
			if lookup(merged, w.place) != lookup(tail, w.place) {
				continue // a newer write has been merged
			}
			mine, theirs := lookup(writes, w.place), lookup([2]*list[write]{b, a}[side], w.place)
			switch {
			case mine != w:
			case theirs == nil:
				both := *w
				both.value, both.maybe = w.value.either(datum{}), true
				merged = merged.push(both)
			default:
				both := *w
				both.maybe = w.maybe || theirs.maybe
				both.value, both.grown = w.value.either(theirs.value), w.grown && (theirs.grown || !theirs.inWork)
				merged = merged.push(both)
			}
		}
	}
	return merged
}

func launched(launches *list[*launch], t task) bool {
	for l := range launches.all {
		if (*l).task == t {
			return true
		}
	}
	return false
}
