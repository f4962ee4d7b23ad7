package csp

import "math/bits"

// A value is the content of a register or a memory cell. It carries no type:
// the zero value stands for 0, false, "", nil and an all-zero struct alike.
type value struct {
	kind kind
	ref  ref
	n    int64
}

type kind uint8

const (
	zero     kind = iota
	integer       // n; true is 1
	literal       // a string or float constant, interned as n
	pointer       // to cell n of ref
	record        // a struct, array or tuple, in the cells of ref
	slice         // of ref; n packs the bounds
	table         // a map: the cells of ref alternate keys and values
	channel       // ref
	contextV      // a context, whose Done channel is ref, if it has one
	readLock      // the RLocker of the mutex in ref
	closure       // function n, with its bindings in ref
	boxed         // an interface of dynamic type n, with its value in ref
	unknown       // the symbol ref; n is 1 for the negation of a boolean
	vague         // lost track of
	unread        // in a cell only: foreign code has written an input here
	global        // in an operand only: the address of variable n
)

var (
	yes  = value{kind: integer, n: 1}
	lost = value{kind: vague}
)

func number(n int64) value {
	if n == 0 {
		return value{}
	}
	return value{kind: integer, n: n}
}

func boolean(b bool) value {
	if b {
		return yes
	}
	return value{}
}

func (v value) isNumber() bool { return v.kind <= integer }
func (v value) isKnown() bool  { return v.kind != unknown && v.kind != vague }

func sliceOf(backing ref, offset, length, capacity int) value {
	return value{slice, backing, int64(offset)<<32 | int64(length)<<16 | int64(capacity)}
}

func (v value) bounds() (offset, length, capacity int) {
	return int(v.n >> 32), int(v.n >> 16 & 0xffff), int(v.n & 0xffff)
}

// A ref is an index into a state's heap. 0 is no object.
type ref int32

// globals is the symbol whose memos are the package-level variables.
const globals ref = 1

// An object is a variable, an aggregate, a channel or a symbol. States share
// objects, and copy one before they change it.
type object struct {
	owner    uint32 // the epoch of the state that may change it in place
	flags    flags
	op       relation // of a symbol that was computed from its two cells
	class    class    // of the field that a symbol is the address of
	lo, hi   int64    // a symbol's range; hi is a channel's capacity
	is       value    // what a pinned symbol stands for; the parent of a context
	cells    []value  // a channel's are its buffer
	memos    []memo
	born     *instr // where a channel was made
	closedBy *instr
}

type flags uint32

const (
	open      flags = 1 << iota // unknown code can reach it
	primitive                   // it is or holds something to wait on
	final                       // a variable that is assigned once
	input                       // foreign code fills it

	closed   // a closed channel, or a cancelled context
	isCtx    // the Done channel of a context
	isTimer  // the channel of a timer or ticker
	armed    // time or the caller may make it ready
	periodic // a ticker

	symbol
	pinned
	notZero
	computed // the result of a call, which may repeat another value
	foreign  // it came from another package's code
	partial  // memory that the model made but does not track: what was not stored is vague
	knob     // a count that is independent of the sizes of the input
	sentinel // a package-level error
	isLength
	newborn // a constructor has just made it, so no other goroutine knows it

	inherited = computed | foreign | partial | newborn
)

func (o *object) has(f flags) bool { return o.flags&f != 0 }

// A class is a variable or field that holds a primitive, across all of its instances.
type class int32

// A classSet may hold more than was added: classes share bits beyond its size.
type classSet [4]uint64

func (s *classSet) add(c class)     { s[c>>6&3] |= 1 << (c & 63) }
func (s classSet) has(c class) bool { return s[c>>6&3]&(1<<(c&63)) != 0 }
func (s classSet) empty() bool      { return s == classSet{} }

func (s classSet) meets(t classSet) bool { return !s.and(t).empty() }

func (s classSet) or(t classSet) classSet {
	return classSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s classSet) and(t classSet) classSet {
	return classSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s classSet) minus(t classSet) classSet {
	return classSet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

func (s classSet) all(yield func(class) bool) {
	for i := range bitset(s[:]).all {
		if !yield(class(i)) {
			return
		}
	}
}

func setOf(classes ...class) (s classSet) {
	for _, c := range classes {
		s.add(c)
	}
	return s
}

var everyClass = classSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// A bitset holds register numbers.
type bitset []uint64

func (b bitset) add(i int32)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int32)   { b[i>>6] &^= 1 << (i & 63) }
func (b bitset) has(i int32) bool { return b[i>>6]&(1<<(i&63)) != 0 }

func (b bitset) addAll(c bitset) {
	for i, word := range c {
		b[i] |= word
	}
}

func (b bitset) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b bitset) meets(c bitset) bool {
	for i, word := range c {
		if b[i]&word != 0 {
			return true
		}
	}
	return false
}

func (b bitset) all(yield func(int32) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(int32(i<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
