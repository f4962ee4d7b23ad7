package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
)

func (w *walk) branch(fr *frame, block *sketch.Block, st state, pending [][]outcome) {
	if len(block.Next) == 1 {
		w.jump(fr, block.Next[0], st, pending)
	}
	if len(block.Next) != 2 {
		return
	}
	cond := w.eval(fr, &st, block.Cond)
	if cond.is(unsure) && st.doubt.frame == nil {
		st.doubt = doubt{fr, block.Join}
	}
	test := cond.asTest()
	value, known := st.decide(test)
	switch {
	case cond.text != "":
		if value, known = cond.text != sketch.False, true; cond.is(held) && !slices.Contains(w.decided, cond.place) {
			w.decided = append(w.decided, cond.place)
		}
	case !known && block.Skip != 0 && !cond.is(unsure|trigger):
		value, known = block.Skip == 2, true // a loop over controls locks or releases them
	}
	for i, edge := range block.Next {
		if !known {
			w.jump(fr, edge, w.assume(st, test, i == 0), pending)
		} else if value == (i == 0) {
			w.jump(fr, edge, st, pending)
		}
	}
}

// gone names the flags by which work learns that nobody wants its result.
var gone = sketch.NewVocabulary(`closed cancelled canceled stopped dismissed destroyed disposed stale quitting aborted`)

// assume notes that the test has the value.
func (w *walk) assume(st state, test datum, value bool) state {
	equal := value != test.negated
	if (test.symbol != symbol{}) {
		st.facts = st.facts.push(fact{test.symbol, test.equals, equal})
	}
	holds := equal != (test.equals == sketch.False) // the value is the constant, or is set
	if test.is(cancelled) && test.is(renewed) {
		st.marks |= upToDate
	}
	switch {
	case test.is(trigger) && holds:
		if st.marks |= triggered; strings.Contains(test.equals+test.symbol.name, "Mouse") {
			st.key = mouseKey
		}
	case test.is(input) && holds && w.mode != working:
		st.key = keyName(test, st.key)
	case w.mode != working:
	case holds && (test.is(cancelled) || test.is(stored) && test.equals == sketch.False && gone.In(lastName(test.place))):
		st.marks |= superseded
	case holds && test.is(failure):
		st.marks |= failed
	case holds && test.is(stored) && st.has(reacting) && st.has(waited):
		st.marks |= guessed
	}
	return st
}

// mouseKey stands in for the key of a mouse message.
const mouseKey = "#mouse"

// keyName returns the name of the key that a test of the input stands for, or else the one so far.
func keyName(test datum, sofar string) string {
	name := test.symbol.name
	if text, err := strconv.Unquote(test.equals); err == nil {
		return strconv.Quote(text)
	}
	code, err := strconv.Atoi(test.equals)
	switch isRune := strings.Contains(name, "Rune") || strings.HasSuffix(name, "Code"); {
	case strings.Contains(name, "Matches("):
		return lastName(strings.TrimSuffix(name, ",)"))
	case err != nil || code == 0 || !isRune && !strings.Contains(name, "Key") && !strings.HasSuffix(name, "Type"):
	case code == '\r':
		return "Enter"
	case isRune && ' ' <= code && code <= '~':
		return strconv.Quote(string(rune(code)))
	case 0 < code && code <= 26 && code != '\t' && code != '\b':
		return "Ctrl+" + string(rune('A'+code-1))
	case sofar == "":
		return "#" + test.equals
	}
	return sofar
}

func (w *walk) jump(fr *frame, edge sketch.Edge, st state, pending [][]outcome) {
	if edge.To == sketch.Nowhere || fr.live != nil && !fr.live[edge.To] {
		return
	}
	settled := st.doubt == doubt{fr, edge.To}
	before := st
	for _, phi := range fr.fn.Blocks[edge.To].Phis {
		value := w.eval(fr, &before, fr.fn.Values[phi].Args[edge.From])
		if st.doubt.frame == fr {
			value.flags |= unsure
		}
		st = st.bind(fr, phi, value)
	}
	if settled {
		st.doubt = doubt{}
	}
	w.budget -= len(pending[edge.To])
	pending[edge.To] = w.join(pending[edge.To], outcome{state: st})
}
