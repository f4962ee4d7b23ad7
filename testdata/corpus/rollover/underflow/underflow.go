package underflow

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
)

func Body(b []byte) []byte {
	size := binary.BigEndian.Uint16(b)
	return b[4:][:size-4] // want `size - 4 wraps to a huge number when size < 4, and the slice is out of range \(size comes from input\)`
}

func Option(b []byte) []byte { return make([]byte, b[1]-2) } // want `the allocation is huge`

func Padded(b []byte) []byte { return b[:uint32(len(b))-uint32(b[0])] } // want `b\[0\] comes from input`

type header struct{ Size, Count uint32 }

func Skip(r io.Reader) {
	var h header
	binary.Read(r, binary.BigEndian, &h)
	io.CopyN(io.Discard, r, int64(h.Size-8)) // want `the read has no useful limit`
	for range h.Count - 1 {                  // want `the loop runs far too long`
	}
}

func Checked(b []byte) []byte {
	size := uint32(b[0])<<8 | uint32(b[1])
	if size < 4 {
		return nil
	}
	return make([]byte, size-4)
}

func CheckedAfter(b []byte) []byte {
	size := binary.BigEndian.Uint32(b) - 4
	if size > 4096 {
		return nil
	}
	return make([]byte, size)
}

type frame struct{ length uint32 }

func ParseFrame(b []byte) (frame, error) {
	f := frame{binary.BigEndian.Uint32(b)}
	if f.length < 12 {
		return f, errors.New("short")
	}
	return f, nil
}

func (f frame) Buffer() []byte { return make([]byte, f.length-12) }

func Pages(from, to string) []int {
	first, _ := strconv.ParseUint(from, 10, 64)
	last, _ := strconv.ParseUint(to, 10, 64)
	return make([]int, last-first) // want `comes from input`
}

func Pairs(values []int) (n int) {
	for i := uint(0); i < uint(len(values))-1; i++ { // want `the length can be zero`
		n += values[i] * values[i+1]
	}
	return n
}

const confirmations = 6

type Chain struct {
	height, window uint64
	blocks         map[uint64]bool
}

func NewChain(window uint64) *Chain { return &Chain{window: window} }
func (c *Chain) Grow()              { c.height++; c.blocks[c.height] = true }
func (c *Chain) Final(n uint64) bool {
	return n <= c.height-confirmations // want `c.height counts up from zero`
}

func (c *Chain) Prune() { c.dropBelow(c.height - c.window) } // want `counts up from zero`

func (c *Chain) dropBelow(floor uint64) {
	for n := range c.blocks {
		if n < floor {
			delete(c.blocks, n)
		}
	}
}

func (c *Chain) Recent(n uint64) bool { return c.height-n < c.window }

type Tip interface{ Number() uint64 }

type Cache struct {
	tip   Tip
	depth uint64
	seen  map[uint64]bool
}

func (c *Cache) Forget() {
	if c.tip.Number() >= c.depth {
		delete(c.seen, c.tip.Number()-c.depth)
	}
}

func (c *Cache) Any() bool {
	for n := range c.seen {
		if n > c.tip.Number()-c.depth { // want `Forget guards the same subtraction`
			return true
		}
	}
	return false
}

type Account struct{ balance, reserve uint64 }

func (a *Account) covers(n uint64) bool { return a.balance >= n }

func (a *Account) Pay(n, fee uint64) {
	if a.covers(n) {
		a.balance = a.balance - n - fee // want `the guard covers only part`
	}
}

func (a *Account) PayFlat(n uint64) {
	if n <= a.balance {
		a.balance -= n + 25 // want `the guard covers only part`
	}
}

func (a *Account) PayAll(n, fee uint64) {
	if a.balance >= n && a.balance-n >= fee {
		a.balance -= n + fee
	}
}

func (a *Account) Room(used uint64) []byte { return make([]byte, a.reserve-used) } // lead `no guard is in sight`

// Each way of knowing a >= b keeps that lead away.
func Guards(a, b uint64, data []byte) (all [][]byte) {
	all = append(all, make([]byte, a-min(a, b)), make([]byte, max(a, b)-min(a, b)), make([]byte, max(a, 9)-9),
		make([]byte, a-a%8), make([]byte, 64-b&63), make([]byte, b-a%b), make([]byte, a-a/2), make([]byte, a-clamp(b, a)))
	if len(data) > 8 {
		all = append(all, make([]byte, uint(len(data))-4))
	}
	if ok := a > b+5 && b != 0; ok {
		all = append(all, make([]byte, a-b), rest(a, b))
	}
	return all
}

func Validated(a, b uint64) []byte {
	if err := validate(a, b); err != nil {
		return nil
	}
	return make([]byte, a-b)
}

func Raised(a uint64) []byte {
	if a < 100 {
		a = 100
	}
	return make([]byte, a-10)
}

func clamp(v, most uint64) uint64 {
	if v > most {
		return most
	}
	return v
}

func rest(a, b uint64) []byte { return make([]byte, a-b) }

func validate(a, b uint64) error {
	if b > a {
		return errors.New("backwards")
	}
	return nil
}

func Drain(b []byte, step func()) {
	size := uint32(b[0])<<8 | uint32(b[1])
	for left := size - 8; left > 0; left-- { // want `the loop runs far too long`
		step()
	}
}

func Unpad(size, padding uint32) []byte {
	if size < 8 {
		return nil
	}
	return make([]byte, size-8-padding) // want `the guard covers only part`
}

func Settled(tip Tip, n uint64) bool { return n <= tip.Number()-12 } // lead `nothing here keeps tip.Number\(\) from being small`

type Log struct{ lines []string }

func (l *Log) Add(line string)      { l.lines = append(l.lines, line) }
func (l *Log) Tail(n uint) []string { return l.lines[uint(len(l.lines))-n:] } // want `the length can be zero`

type record struct{ size uint32 }

func (r record) payload() uint32 { return r.size - 16 } // want `the allocation is huge`

func Record(b []byte) []byte { return make([]byte, record{binary.LittleEndian.Uint32(b)}.payload()) }

func Value(b []byte) []byte { return b[2 : 2+int(b[1]-2)] } // want `the slice is out of range`

func (a *Account) PayTwice(n, fee uint64) {
	if a.balance >= n {
		a.balance -= n
		a.balance -= fee // want `the guard covers only part`
	}
}

type Budget struct{ limit, used uint64 }

func (b *Budget) Resize(limit uint64) { b.limit = limit }

func (b *Budget) Take(n uint64) {
	if n <= b.limit-b.used { // want `Resize can set b.limit to anything`
		b.used += n
	}
}

func (c *Chain) Old(visit func(uint64)) {
	for n := uint64(0); n < c.height-c.window; n++ { // want `the loop runs far too long \(c.height counts up from zero\)`
		visit(n)
	}
}

func Chunk(b []byte) []byte {
	size := int(binary.BigEndian.Uint16(b) - 4)
	if left := len(b) - (4 + size); left < 0 {
		return nil
	}
	return b[4 : 4+size]
}

type Message struct {
	size, left uint32
	data       []byte
}

func (m *Message) Begin(b []byte) { m.size = binary.BigEndian.Uint32(b); m.left = m.size }
func (m *Message) Add(b []byte)   { m.left -= uint32(copy(m.data[m.size-m.left:], b)) }

func Records(b []byte) {
	size := binary.BigEndian.Uint16(b) - 16
	for i := 0; i < int(size) && len(b) > 0; i++ {
		b = b[1:]
	}
}

const batch = 2000

type Headers struct{ stored uint32 }

func (h *Headers) Load(b []byte) (first uint32) {
	if h.stored = uint32(len(b)) / batch * batch; h.stored >= batch {
		first = h.stored - batch
	}
	return first
}

func (h *Headers) InLastBatch(i uint32) bool { return i < h.stored && i >= h.stored-batch } // lead `no guard is in sight`

func Slot(at, start, length uint64) uint64 {
	if at <= start || (at-start)%length != 0 {
		return 0
	}
	return (at - start - length) / length
}

func Entries(r io.Reader, b []byte) error {
	for i := uint32(0); i < binary.BigEndian.Uint32(b)-8; i++ {
		if _, err := r.Read(b[4:]); err != nil {
			return err
		}
	}
	return nil
}

type peer struct{ id uint64 }

// Distances around a ring of ids wrap on purpose.
func Nearer(id uint64, a, b peer) bool { return id-a.id < id-b.id }

type Entry struct{ amount uint64 }

func (e *Entry) Record(before, after, fee uint64) {
	if before > after {
		e.amount = before - after - fee // lead `the guard covers only part`
	}
}
