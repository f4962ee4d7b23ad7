package serial

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

func before(a, b uint16) bool { return int16(a-b) < 0 }

type packet struct {
	seq  uint16
	size uint16
}

type Window struct {
	next, highest uint16
	largest       uint16
	held          []packet
	missing       []uint16
	pending       map[uint16][]byte
	laps          int
}

func (w *Window) Add(p packet) {
	if before(p.seq, w.next) {
		return
	}
	w.highest = max(w.highest, p.seq) // want `max\(w.highest, p.seq\) gives the wrong order.*before compares it modulo 2\^16`
	w.largest = max(w.largest, p.size)
	w.pending[p.seq] = nil
	for s := w.next; s < p.seq; s++ { // want `wrong order`
		w.missing = append(w.missing, s)
	}
	slices.Sort(w.missing)                                                              // want `wrong order`
	slices.SortFunc(w.held, func(a, b packet) int { return cmp.Compare(a.seq, b.seq) }) // want `wrong order`
	slices.SortFunc(w.held, func(a, b packet) int { return int(a.seq) - int(b.seq) })   // want `off by 2\^16`
	slices.SortFunc(w.held, func(a, b packet) int { return int(int16(a.seq - b.seq)) })
	slices.SortFunc(w.held, func(a, b packet) int { return cmp.Compare(a.size, b.size) })
	slices.SortFunc(w.held, func(a, b packet) int { return cmp.Compare(a.seq-w.next, b.seq-w.next) })
}

func (w *Window) Drop() {
	for seq := range w.pending {
		if seq < w.next { // want `wrong order`
			delete(w.pending, seq)
		}
	}
}

func (w *Window) Inside(p packet, size uint16) bool { return p.seq < w.next+size } // want `wrong order`
func (w *Window) Within(p packet, size uint16) bool { return p.seq-w.next < size }

func (w *Window) Gap(p packet) uint16 {
	if p.seq > w.next { // want `wrong order`
		return p.seq - w.next
	}
	return w.next - p.seq
}

func (w *Window) Lap(p packet) {
	if before(w.highest, p.seq) {
		if p.seq < w.highest {
			w.laps++
		}
		w.highest = p.seq
	}
}

func (w *Window) Count(p packet) {
	if p.seq < w.highest {
		w.laps++
	}
	w.highest = p.seq
}

func (w *Window) Unwrap(p packet) int {
	d := int(p.seq) - int(w.highest)
	if d < -1<<15 {
		d += 1 << 16
	}
	return d
}

func (w *Window) ByCases(p packet) bool {
	a, b := w.next, p.seq
	return a < b && b-a < 1<<15 || a > b && a-b > 1<<15
}

// One helper serves serial numbers and sizes, and must not mix them up.
func smaller[T cmp.Ordered](a, b T) T {
	if a < b {
		return a
	}
	return b
}

func (w *Window) Least(p packet) (uint16, uint16, bool) {
	return smaller(p.seq, w.next), smaller(p.size, w.largest), p.size < w.largest // want `smaller\(p.seq, w.next\) gives the wrong order`
}

type Seq uint32

func (s Seq) After(t Seq) bool { return (t-s)&(1<<31) != 0 }

type Stream struct{ acked, sent Seq }

func (s *Stream) Idle() bool { return s.acked >= s.sent } // want `After compares it modulo 2\^32`

type Ring[T ~uint16 | ~uint32] struct{ head, tail T }

func (r *Ring[T]) Push()       { r.head++ }
func (r *Ring[T]) Mark()       { r.tail = r.head }
func (r *Ring[T]) Moved() bool { return r.tail < r.head } // want `wrong order`

type Sender struct{ next, confirmed uint32 }

func NewSender() *Sender               { return &Sender{next: rand.Uint32()} }
func (s *Sender) Send() uint32         { s.next++; return s.next }
func (s *Sender) Confirm()             { s.confirmed = s.next }
func (s *Sender) Old(a, b Sender) bool { return a.confirmed < b.confirmed } // want `counts up from a random start`

type Codec struct{ next, newest uint32 }

func (c *Codec) Write(b []byte) { binary.BigEndian.PutUint32(b[2:], c.next); c.next++ }

func (c *Codec) Read(b []byte) {
	if id := binary.BigEndian.Uint32(b[2:]); id > c.newest { // want `Codec.next numbers the messages that Read reads`
		c.newest = id
	}
}

func decode(b []byte, into *uint16) []byte { *into = binary.BigEndian.Uint16(b); return b[2:] }

func (w *Window) Parse(b []byte) bool {
	var seq, size uint16
	decode(decode(b, &seq), &size)
	return before(seq, w.next) && size < w.largest
}

type Tracker struct{ last uint16 }

func (t *Tracker) See(seq uint16, lost func(uint16)) int {
	for s := t.last + 1; s != seq; s++ {
		lost(s)
	}
	return int(seq) - int(t.last) // want `See walks it across the wrap`
}

type Receiver struct{ expected uint16 }

func (r *Receiver) Fresh(b []byte) bool {
	seq := binary.BigEndian.Uint16(b)
	if seq < r.expected { // want `Fresh expects each 16-bit number to follow the last`
		return false
	}
	r.expected = seq + 1
	return true
}

type Credit struct{ sent, acked uint32 }

func (c *Credit) Send()           { c.sent++ }
func (c *Credit) Ack()            { c.acked++ }
func (c *Credit) Backlog() uint32 { return c.sent - c.acked }
func (c *Credit) Full() bool      { return c.sent >= c.acked+64 } // want `Credit.sent and Credit.acked only ever count up`

func (w *Window) Holds(p packet) bool {
	if w.next <= w.highest {
		return w.next <= p.seq && p.seq < w.highest
	}
	return w.next <= p.seq || p.seq < w.highest
}

func (w *Window) Jumped(p packet) bool { return int(p.seq)-int(w.highest) < -4000 }

// Bytes are converted to Seq to be printed, and stay a quantity.
type Bytes uint32

type Pipe struct{ room, queued Bytes }

func show(s Seq) { println(s) }

func (p *Pipe) Full() bool {
	show(Seq(p.room))
	return p.queued > p.room
}

type Assembler struct {
	next  uint16
	floor int64
}

func (a *Assembler) Start(b []byte) {
	seq := binary.BigEndian.Uint16(b)
	a.next, a.floor = seq+1, int64(seq)+int64(len(b))
	a.floor += 4
}

func (a *Assembler) Stale() bool  { return int64(a.next) < a.floor } // want `wrong order`
func (a *Assembler) Skip() uint16 { return (a.next + 2) % 0xFFFF }   // want `wraps at 2\^16-1`

func straddle(low, high uint16) bool { return low < 0x1000 && high > 0xF000 }

func (w *Window) Later(p packet) bool {
	if p.seq > w.highest {
		if straddle(w.highest, p.seq) {
			return false
		}
		return true
	}
	return straddle(p.seq, w.highest)
}

func (w *Window) SameHalf(p packet) bool {
	return p.seq&0x8000 == w.next&0x8000 && p.seq > w.next
}

type Extended struct{ cycles, base uint32 }

func (e *Extended) Start(w *Window) { e.base = uint32(w.next) }
func (e *Extended) Lap()            { e.cycles += 1 << 16 }

func (e *Extended) Expected(w *Window) (uint32, uint32) {
	return e.cycles + uint32(w.highest) - e.base, uint32(w.laps)<<16 + uint32(w.highest) - e.base
}

func (w *Window) Transit(p packet, elapsed float64) int {
	return int(w.next+uint16(elapsed)) - int(p.seq) // want `off by 2\^16`
}

func (w *Window) Overlap(p packet) (n uint16) {
	if before(p.seq, w.next) {
		if n = w.next - p.seq; n < 0 {
			n += 0xFFFF
		}
	}
	return n
}

func (w *Window) Newer(p packet) bool {
	d := int(p.seq) - int(w.highest) // want `off by 2\^16`
	return d > 0 || d < -4000
}
