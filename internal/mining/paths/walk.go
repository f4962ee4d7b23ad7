package paths

import (
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

// An Outcome sums up all paths from a call.
type Outcome struct {
	Met      bool           // some path makes a needed call
	MetAt    *outline.Event // one such call, if it is in this function
	Returned bool           // some path returns the object
	Kept     bool           // some path stores it, sends it, or gives it to a goroutine
	Lost     bool           // some path gives it to unknown code, or is too long to follow
	Leaks    []*outline.Event
	Excuse   string // why leaks were not counted
	Steps    int    // the blocks that were read
}

// Handed reports whether some path passes the duty on.
func (o Outcome) Handed() bool { return o.Returned || o.Kept || o.Lost }

// Limits of one walk.
const (
	statesPerBlock = 8
	mostSteps      = 20000
	deepestHelper  = 4
	farthest       = 256 // branches above a call, and other calls that one is compared with
)

// A walk follows an object through one body.
type walk struct {
	Outcome
	scope *Scope
	rule  *rule.Rule
	fn    Function
	body  int32
	start *outline.Point // the call that raised the duty, if it is in this body
	stop  *outline.Event // reaching this is the leak, and returning is none

	subject outline.Place
	global  bool // the rule has no object
	owned   bool // whoever holds the object has the duty
	shallow bool // helpers are not looked into
	level   int  // of helpers and closures

	pinned     []outline.Cond // the equalities that hold at the start
	seen       map[int32][]state
	block      int32             // the one being read
	earlier    *[]*outline.Event // the calls deferred before the start, once they are known
	guesses    []*outline.Event  // leaks on paths that rest on a guess
	loans      []*outline.Event  // leaks on paths where a callee may have kept the object
	takenBack  bool              // the need is met on such a path
	metOutside bool              // the need is met where the start does not dominate
}

func (w *walk) blocks() []outline.Block { return w.fn.Bodies[w.body].Blocks }

func (w *walk) dominated(block int32) bool {
	return w.start == nil || w.fn.Bodies[w.body].Dominates(w.start.Block, block)
}

// run follows the paths from an event on.
func (w *walk) run(block, index int32, s state) {
	b := &w.blocks()[block]
	for i := int(index); i < len(b.Events); i++ {
		var goesOn bool
		met := w.Met
		w.Met, w.block = false, block
		s, goesOn = w.event(outline.Point{Body: w.body, Block: block, Index: int32(i)}, &b.Events[i], s)
		w.metOutside = w.metOutside || w.Met && !w.dominated(block)
		if w.Met = w.Met || met; !goesOn {
			return
		}
	}
	if w.Steps++; w.Steps > mostSteps {
		w.Lost = true
		return
	}
	if len(b.Edges) != 2 {
		for _, edge := range b.Edges {
			w.follow(block, edge, s)
		}
		return
	}
	w.branch(block, s)
}

func (w *walk) branch(block int32, s state) {
	b := &w.blocks()[block]
	cond := b.Cond
	truth, known := w.decide(cond, &s)
	reused := w.fn.Places[cond.Key].Reused
	if !known && !w.dominated(block) && (reused || !w.owned) {
		s.guessed = true
	}
	for i, edge := range b.Edges {
		taken := (i == 0) != cond.Negated
		next := s
		switch {
		case known && taken != truth:
			continue
		case !taken && s.more != outline.Nothing && (s.more == cond.Key || s.more == cond.Y):
			w.Met = true
			continue
		case !known && reused:
			next = s.with(cond.Key, taken, true)
		}
		w.follow(block, edge, next)
	}
}

// decide returns the truth of a condition's key, where the path settles it.
func (w *walk) decide(cond outline.Cond, s *state) (truth, known bool) {
	if cond.Form == outline.Plain && cond.Y != outline.Nothing {
		if truth, known = s.truth(cond.Y); known {
			return truth, true
		}
	}
	if truth, known = s.truth(cond.Key); known {
		return truth, true
	}
	isNil := func(ref outline.Ref) bool { truth, known := s.truth(ref); return known && !truth }
	switch cond.Form {
	case outline.Plain:
		// The object exists, and so does whatever holds it.
		_, ok := s.inside(w.fn.Places[cond.Key])
		return ok, ok
	case outline.Judges:
		s.doubt = s.doubt || isNil(cond.X)
	case outline.Matches:
		if w.is(cond.X, *s) {
			return true, w.owned && w.level == 0
		}
		return false, isNil(cond.X)
	case outline.Equals, outline.Orders:
		if cond.Form == outline.Equals && slices.ContainsFunc(w.pinned, func(pin outline.Cond) bool { return w.excludes(pin, cond) }) {
			return false, true
		}
		if w.owned && (w.is(cond.X, *s) || w.is(cond.Y, *s)) {
			s.doubt = true // "fd < 0", "f != os.Stdout"
		}
		return false, cond.Form == outline.Equals && isNil(cond.X) != isNil(cond.Y)
	}
	return false, false
}

// excludes reports whether two conditions compare one value with different constants.
func (w *walk) excludes(a, b outline.Cond) bool {
	split := func(c outline.Cond) (value, constant outline.Ref) {
		if w.fn.Places[c.X].Origin == outline.Constant {
			return c.Y, c.X
		}
		return c.X, c.Y
	}
	x, first := split(a)
	y, second := split(b)
	return x == y && first != second && w.fn.Places[x].Origin == outline.Param &&
		w.fn.Places[first].Origin == outline.Constant && w.fn.Places[second].Origin == outline.Constant
}

// is reports whether ref is the object itself.
func (w *walk) is(ref outline.Ref, s state) bool {
	steps, ok := s.inside(w.fn.Places[ref])
	return ok && steps == ""
}

func (w *walk) follow(from int32, edge outline.Edge, s state) {
	next := s
	for _, move := range edge.Moves {
		truth, known := s.truth(move.From)
		next = next.with(move.To, truth, known).withoutRoot(move.To)
	}
	for _, move := range edge.Moves {
		if steps, ok := s.inside(w.fn.Places[move.From]); ok {
			next = next.withAlias(w.fn.Places[move.To], steps)
		} else if w.closureActs(move.From, s) {
			return
		}
	}
	if w.start != nil && (len(next.aliases) == 0 && !w.global || w.leavesElement(from, edge.To)) {
		w.leak(w.fn.At(*w.start), s)
		return
	}
	if w.blocks()[edge.To].Entries > 1 {
		states := w.seen[edge.To]
		if len(states) == statesPerBlock || slices.ContainsFunc(states, next.equal) {
			return
		}
		if w.seen == nil {
			w.seen = map[int32][]state{}
		}
		w.seen[edge.To] = append(states, next)
	}
	w.run(edge.To, 0, next)
}

// leavesElement reports whether the edge starts the next turn of a loop around
// the start, after which a path through a collection names another element.
func (w *walk) leavesElement(from, to int32) bool {
	body := &w.fn.Bodies[w.body]
	return w.rule.Lock && strings.Contains(w.subject.Steps, outline.Element) && body.Dominates(to, from) && body.Dominates(to, w.start.Block)
}

func (w *walk) leak(at *outline.Event, s state) {
	switch {
	case s.doubt:
	case w.stop == nil && w.start != nil && w.deferredEarlier(s):
		w.Met = true
	case s.lent:
		w.loans = append(w.loans, at)
	case s.guessed:
		w.guesses = append(w.guesses, at)
	default:
		w.Leaks = append(w.Leaks, at)
	}
}

// finish counts the guessed leaks, unless the release is as conditional as the
// acquisition: the two conditions are then likely to be one.
func (w *walk) finish() Outcome {
	for _, at := range w.guesses {
		if !w.metOutside {
			w.Leaks = append(w.Leaks, at)
		}
	}
	// A callee only borrows what the function goes on to release whenever it succeeds.
	if w.takenBack && !slices.ContainsFunc(w.loans, func(at *outline.Event) bool { return !at.Fails }) {
		w.Leaks = append(w.Leaks, w.loans...)
	}
	if w.Steps > mostSteps {
		w.Leaks = nil
	}
	slices.SortFunc(w.Leaks, func(a, b *outline.Event) int { return int(a.Pos - b.Pos) })
	w.Leaks = slices.Compact(w.Leaks)
	if w.start != nil {
		// A leak that is reached by a jump back is hard to make sense of, so it comes last.
		below, _ := slices.BinarySearchFunc(w.Leaks, w.fn.At(*w.start).Pos, func(e *outline.Event, pos token.Pos) int { return int(e.Pos - pos) })
		w.Leaks = slices.Concat(w.Leaks[below:], w.Leaks[:below])
	}
	return w.Outcome
}

// known returns what the branches that lead to a block have settled.
func (w *walk) known(block int32, s state) state {
	blocks := w.blocks()
	for n := 0; n < farthest && blocks[block].Dominator >= 0; n, block = n+1, blocks[block].Dominator {
		above := &blocks[blocks[block].Dominator]
		if blocks[block].Entries != 1 || len(above.Edges) != 2 {
			continue
		}
		key, holds := above.Cond.Key, (above.Edges[0].To == block) != above.Cond.Negated
		if above.Cond.Form == outline.Equals && holds {
			w.pinned = append(w.pinned, above.Cond)
		}
		if _, settled := s.truth(key); !settled && w.fn.Places[key].Reused {
			s = s.with(key, holds, true)
		}
	}
	return s
}
