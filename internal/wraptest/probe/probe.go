// Package probe is compiled into the user's tests by "seqvet wraptest", and
// imports only the standard library.
//
// A counter's memory holds its raw value, the distance from its start. Each read
// adds the family's offset and each write takes it off again, so a zero value
// starts at the offset however it was made.
package probe

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unsafe"
)

// The environment of a test process.
const (
	PlanVariable = "SEQVET_WRAPTEST_PLAN" // "FAMILY OFFSET PIVOT" for each family that is shifted
	LogVariable  = "SEQVET_WRAPTEST_LOG"  // the file that gets lines of "COUNTER LOWEST HIGHEST CROSSED"
)

// Integer is any type that a counter can have.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// A shift moves a family, so that the wrap comes as a raw value reaches the pivot.
type shift struct {
	on            bool
	offset, pivot uint64
}

var (
	shifts []shift // by family

	mu     sync.Mutex
	tracks = map[int]*track{}
	firsts = map[int]uint64{} // the first reading of each family's time of day
	log    *os.File
)

// A track is what has been seen of one counter's raw values.
type track struct {
	lowest, highest, last, logged uint64
	crossed                       bool
}

func init() {
	for plan := strings.NewReader(os.Getenv(PlanVariable)); ; {
		family, s := 0, shift{on: true}
		if _, err := fmt.Fscan(plan, &family, &s.offset, &s.pivot); err != nil {
			break
		}
		for len(shifts) <= family {
			shifts = append(shifts, shift{})
		}
		shifts[family] = s
	}
	log, _ = os.OpenFile(os.Getenv(LogVariable), os.O_WRONLY|os.O_APPEND, 0)
}

func shiftOf(family int) shift {
	if family < len(shifts) {
		return shifts[family]
	}
	return shift{}
}

// Get returns the value that a raw one stands for.
func Get[T Integer](family int, raw T) T { return raw + T(shiftOf(family).offset) }

// Put returns the raw form of a value.
func Put[T Integer](family int, value T) T { return value - Get(family, T(0)) }

// Pin replaces a random start, in a run that shifts the family or none.
func Pin[T Integer](family int, value T) T {
	if shiftOf(family).on || len(shifts) == 0 {
		return 0
	}
	return value
}

// Update is "*raw op= n". counter is negative for a variable that is only a copy.
func Update[T Integer](counter, family int, raw *T, op string, n T) {
	before, value := *raw, Get(family, *raw)
	switch op {
	case "+":
		value += n
	case "-":
		value -= n
	case "*":
		value *= n
	case "/":
		value /= n
	case "%":
		value %= n
	case "&":
		value &= n
	case "|":
		value |= n
	case "^":
		value ^= n
	case "&^":
		value &^= n
	}
	if *raw = Put(family, value); op == "+" && counter >= 0 {
		mu.Lock()
		defer mu.Unlock()
		note(counter, family, bits(before), bits(*raw))
	}
}

// Advanced notes a counter's new raw value, and returns it.
func Advanced[T Integer](counter, family int, raw T) T {
	mu.Lock()
	defer mu.Unlock()
	before := bits(raw - 1)
	if t := tracks[counter]; t != nil && t.last < before {
		before = t.last
	}
	note(counter, family, before, bits(raw))
	return raw
}

// Clock shifts a reading. A clock that does not start at zero is counted from its first reading.
func Clock[T Integer](counter, family int, fromZero bool, reading T) T {
	mu.Lock()
	defer mu.Unlock()
	if _, ok := firsts[family]; !ok && !fromZero {
		firsts[family] = uint64(reading)
	}
	raw := reading - T(firsts[family])
	before := bits(raw)
	if t := tracks[counter]; t != nil && t.lowest < before {
		before = t.lowest
	} else if !fromZero {
		before = 0
	}
	if bits(raw) <= bits(^T(0))/2 { // not a time before the first
		note(counter, family, before, bits(raw))
	}
	if shiftOf(family).on {
		return Get(family, raw)
	}
	return reading
}

// bits returns v without the sign that a conversion would extend.
func bits[T Integer](v T) uint64 {
	unused := 64 - 8*unsafe.Sizeof(v)
	return uint64(v) << unused >> unused
}

// note writes at once, because the test may crash or hang. After the first steps
// it does so only when the range has doubled.
func note(counter, family int, before, after uint64) {
	if after < before {
		return
	}
	t := tracks[counter]
	if t == nil {
		t = &track{lowest: before, highest: after}
		tracks[counter] = t
	}
	s := shiftOf(family)
	crosses := s.on && !t.crossed && before < s.pivot && s.pivot <= after
	t.crossed, t.last = t.crossed || crosses, after
	if before < t.lowest {
		t.lowest = before
	}
	if after > t.highest {
		t.highest = after
	}
	const exact = 64
	if span := t.highest - t.lowest; crosses || span > t.logged && (span <= exact || span >= 2*t.logged) {
		t.logged = span
		fmt.Fprintln(log, counter, t.lowest, t.highest, t.crossed)
	}
}
