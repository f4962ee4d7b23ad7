package ui

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
)

// A datum is what a walk knows of a value.
type datum struct {
	text  string // its constant, or ""
	place string // the state that it addresses or was loaded from, or the name of the object
	class string
	label string
	typ   string // its dynamic type
	fn    *sketch.Func
	parts []datum // a closure's variables, a literal's fields, or a call's results
	names []string

	// An unknown value is a symbol. An unknown condition says that the symbol equals a constant, or does not.
	symbol  symbol
	equals  string
	negated bool

	copyOf *frame // the call whose own copy of a struct this is part of
	flags  flags
}

type symbol struct {
	name  string
	frame *frame
	ref   sketch.Ref
}

type flags uint32

const (
	held      flags = 1 << iota // it is what the first activation left there
	unsure                      // it depends on something that the first activation changed, in a way that is not known
	input                       // it is part of the user's input
	cancelled                   // it tells whether newer work has taken over
	renewed                     // the handler has changed it, so that older work can tell
	stored                      // it was loaded from shared state
	fresh                       // this action allocated it
	private                     // this action got it from a call, so that it may be its own
	made
	porous
	literal
	passed  // a function that came in as an argument
	trigger // a condition that holds for input from the user
	failure // a condition on an error
	anError // its dynamic type is one of errors
	muted   // a context that delivers no events

	inherited = held | unsure | input | cancelled
)

func (d datum) is(f flags) bool { return d.flags&f != 0 }

func (d datum) with(f flags) datum { d.flags |= f; return d }

func constant(text string) datum { return datum{text: text} }

func truth(b bool) datum {
	if b {
		return constant(sketch.True)
	}
	return constant(sketch.False)
}

// isSet reports whether d is known not to be zero.
func (d datum) isSet() bool {
	return d.text != "" && d.text != sketch.False || d.fn != nil || d.typ != ""
}

// asTest returns d as a comparison with a constant.
func (d datum) asTest() datum {
	if d.equals == "" {
		d.equals, d.negated = sketch.False, true
	}
	return d
}

func (d datum) not() datum {
	if d.text != "" {
		d.text = truth(d.text == sketch.False).text
		return d
	}
	d = d.asTest()
	d.negated = !d.negated
	return d
}

// same reports whether a branch or a call would do the same with d as with other.
func (d datum) same(other datum) bool {
	return d.text == other.text && d.typ == other.typ && d.fn == other.fn && d.flags&(unsure|muted) == other.flags&(unsure|muted) &&
		slices.EqualFunc(d.parts, other.parts, datum.same)
}

// either returns what is known of a value that is d or other.
func (d datum) either(other datum) datum {
	flags := (d.flags | other.flags) & inherited
	switch {
	case d.same(other) && (d.text != "" || d.place == other.place && d.symbol == other.symbol):
		return d.with(flags)
	case d.same(other):
		if d.is(fresh|private) && other.is(fresh|private) {
			flags |= private
		}
		d.place, d.symbol, d.equals, d.flags = "", symbol{}, "", d.flags&other.flags|flags
		return d
	case d.fn == nil && d.typ == "" && !d.is(literal) && len(d.parts) == len(other.parts) && len(d.parts) > 0:
		parts := make([]datum, len(d.parts))
		for i := range parts {
			parts[i] = d.parts[i].either(other.parts[i])
		}
		return datum{parts: parts}
	}
	return datum{flags: taint(flags | (d.flags|other.flags)&(fresh|private))}
}

// taint returns the flags of an unknown value that was computed from one with these.
func taint(f flags) flags {
	if f&held != 0 {
		f = f&^held | unsure
	}
	return f
}

// eval computes a value of the frame's function.
func (w *walk) eval(fr *frame, st *state, ref sketch.Ref) datum {
	if w.budget--; ref == 0 || w.budget < 0 {
		return datum{}
	}
	v := &fr.fn.Values[ref]
	if v.Kind == sketch.Object || v.Kind == sketch.Loaded || v.Kind == sketch.Phi {
		if d, ok := st.bound(ref); ok {
			if d.symbol == (symbol{}) && d.equals == "" {
				d.symbol = symbol{frame: fr, ref: ref}
			}
			return d
		}
	}
	arg := func(i int) datum { return w.eval(fr, st, v.Args[i]) }
	switch v.Kind {
	case sketch.Const:
		return constant(v.Text)
	case sketch.Param:
		return fr.param(ref)
	case sketch.Free:
		if int(v.Index) < len(fr.env) {
			return fr.env[v.Index]
		}
		return datum{}
	case sketch.Object, sketch.Phi:
		return fr.object(ref)
	case sketch.Field, sketch.Member:
		return field(arg(0), v)
	case sketch.Loaded:
		return fr.loaded(arg(0), ref)
	case sketch.Closure:
		return datum{fn: v.Func, parts: w.evalAll(fr, st, v.Args)}
	case sketch.Struct:
		return datum{parts: w.evalAll(fr, st, v.Args), names: v.Names, flags: literal | private}
	case sketch.Boxed:
		d := arg(0)
		if d.typ = v.Text; v.Flags&sketch.Error != 0 {
			d.flags |= anError
		}
		return d
	case sketch.Is:
		return hasType(arg(0), v)
	case sketch.Part:
		whole := arg(0)
		if int(v.Index) < len(whole.parts) {
			return whole.parts[v.Index]
		}
		return fr.object(ref).with(whole.flags & (inherited | private))
	case sketch.Not:
		return arg(0).not()
	case sketch.Equal:
		return equal(arg(0), arg(1), v, symbol{frame: fr, ref: ref})
	}
	d := datum{symbol: symbol{frame: fr, ref: ref}}
	for i := range v.Args {
		d.flags |= taint(arg(i).flags & inherited)
	}
	return d
}

func (w *walk) evalAll(fr *frame, st *state, refs []sketch.Ref) []datum {
	if len(refs) == 0 {
		return nil
	}
	data := make([]datum, len(refs))
	for i, ref := range refs {
		data[i] = w.eval(fr, st, ref)
	}
	return data
}

// object returns a value of which only its name and type are known.
func (fr *frame) object(ref sketch.Ref) datum {
	v := &fr.fn.Values[ref]
	d := datum{place: v.Text, class: v.Class, label: v.Label, symbol: symbol{frame: fr, ref: ref}}
	if v.Flags&sketch.Made != 0 {
		d.flags |= made
	}
	if v.Flags&sketch.Porous != 0 {
		d.flags |= porous
	}
	switch {
	case fr.ghost || fr.lasting || v.Kind == sketch.Param:
	case v.Flags&sketch.Local != 0:
		d.flags |= fresh
	case d.is(made) || strings.HasSuffix(v.Text, "@"):
		d.flags |= private
	}
	return d
}

func (fr *frame) param(ref sketch.Ref) datum {
	v := &fr.fn.Values[ref]
	var d datum
	switch given := int(v.Index) < len(fr.args); {
	case given:
		if d = fr.args[v.Index]; d.class == "" && d.fn == nil {
			d.class = v.Class
		}
		if d.fn != nil {
			d.flags |= passed
		}
	case !fr.ghost && v.Flags&sketch.Input != 0 && fr.message != nil:
		return *fr.message
	case !fr.ghost && (v.Flags&sketch.Input != 0 || fr.takesInput):
		return datum{place: v.Text, symbol: symbol{name: v.Text}, flags: input}
	default:
		d = fr.object(ref)
	}
	if v.Flags&sketch.Copy != 0 && !fr.ghost {
		if d.copyOf != fr {
			fr.heir = d.copyOf
		}
		d.copyOf, d.flags = fr, d.flags&^fresh
	}
	return d
}

// field returns the address of a field or an element, which carries the value if that is known.
func field(object datum, v *sketch.Value) datum {
	d := datum{place: v.Text, class: v.Class, copyOf: object.copyOf, flags: object.flags & (inherited | fresh | private)}
	d.flags = taint(d.flags)
	if v.Kind == sketch.Member {
		d.place = object.place + v.Text
	} else if object.is(unsure) && !object.is(literal) {
		d.flags &^= unsure // the field has a name of its own, whatever the object
	}
	if v.Flags&sketch.Made != 0 {
		d.flags |= made
	}
	if v.Flags&sketch.Porous != 0 {
		d.flags |= porous
	}
	if object.is(literal) {
		d.parts = []datum{constant(sketch.False)}
		if i := slices.Index(object.names, lastName(v.Text)); i >= 0 {
			d.parts = object.parts[i : i+1]
		}
	}
	return d
}

// loaded returns what is at an address that the action has not written to.
func (fr *frame) loaded(address datum, ref sketch.Ref) datum {
	if len(address.parts) == 1 && address.fn == nil && !address.is(literal) {
		return address.parts[0]
	}
	d := datum{place: address.place, class: fr.fn.Values[ref].Class, symbol: symbol{name: address.place}}
	if d.flags = address.flags & (inherited | private | made | porous); address.is(fresh) {
		d.flags |= private
	}
	if !d.is(private | input) {
		d.flags |= stored
	}
	if d.is(private) || address.place == "" || strings.HasSuffix(address.place, "[]") && !d.is(input) {
		d.symbol = symbol{frame: fr, ref: ref}
	}
	return d
}

// anyError stands for the type of an error of which no more is known.
const anyError = "error"

func hasType(d datum, v *sketch.Value) datum {
	isInput, loose := v.Flags&sketch.Input != 0, v.Flags&sketch.Loose != 0
	switch {
	case d.typ == anyError && (loose || v.Flags&sketch.Error == 0), d.typ != "" && loose && v.Flags&sketch.Error != 0:
		return truth(d.is(anError) && v.Flags&sketch.Error != 0)
	case d.typ == anyError:
		return datum{}
	case d.typ != "" && !loose:
		return truth(d.typ == v.Text)
	case d.is(input) && isInput && loose:
		return datum{symbol: symbol{name: v.Text}, flags: trigger}
	case d.is(input) && isInput:
		return datum{symbol: symbol{name: "type"}, equals: v.Text, flags: trigger}
	case d.is(input) && d.symbol.name == d.place, isInput && d.typ != "", d.text == sketch.False && d.typ == "":
		return truth(false)
	}
	return datum{flags: taint(d.flags & (held | unsure))}
}

func equal(a, b datum, v *sketch.Value, self symbol) datum {
	if b.text == "" || b.text == sketch.NonZero {
		a, b = b, a
	}
	flags := (a.flags | b.flags) & inherited
	switch {
	case b.text == sketch.False && a.isSet() && (a.typ == "" || a.text == "" || v.Flags&sketch.Error != 0):
		return datum{text: sketch.False, place: a.place, flags: flags}
	case b.text == "" || b.text == sketch.NonZero:
		// Two unknowns, one of them shared: a test whether this is still the newest request.
		if (a.is(stored|held) || b.is(stored|held)) && v.Flags&sketch.Error == 0 {
			return datum{symbol: self, equals: sketch.False, flags: taint(flags) | cancelled | (a.flags|b.flags)&renewed}
		}
		return datum{symbol: self, flags: taint(flags)}
	case a.text != "" && a.text != sketch.NonZero:
		if b.is(held) {
			a.place = b.place
		}
		return datum{text: truth(a.text == b.text).text, place: a.place, flags: flags}
	case a.equals != "" || a.symbol == symbol{}:
		a.symbol = self
	}
	test := datum{place: a.place, symbol: a.symbol, equals: b.text, flags: taint(flags) | a.flags&(stored|renewed)}
	if v.Flags&sketch.Error != 0 {
		test.flags |= failure
	}
	return test
}

// lastName returns the name that a place has in the source, or "".
func lastName(place string) string {
	place, _, _ = strings.Cut(place, "#")
	for strings.HasSuffix(place, "[]") {
		place = strings.TrimSuffix(place, "[]")
	}
	name := place[strings.LastIndexAny(place, ".:")+1:]
	if strings.Contains(name, "@") || name == "complit" || name == "new" || name == "slicelit" {
		return ""
	}
	return name
}
