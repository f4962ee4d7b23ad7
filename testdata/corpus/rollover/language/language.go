// Package language has counters in the less common forms of Go.
package language

import "iter"

type Tick = uint32

type Timer[T any] struct {
	now, last Tick
	value     T
}

type Alias[T any] = Timer[T]

func (t *Timer[T]) Step()  { t.now++ }
func (t *Timer[T]) Reset() { t.last = t.now }

func Due(t *Alias[string]) bool { return t.now > t.last } // want `Timer.now only ever counts up`

type Link struct{ next, acked uint16 }

func (l *Link) Ahead() bool { return int16(l.next-l.acked) > 0 }

func (l *Link) Stale(seqs iter.Seq[uint16]) (n int) {
	for seq := range seqs {
		if seq == l.next {
			break
		}
		if seq < l.acked { // want `wrong order`
			n++
		}
	}
	return n
}

func Room(sizes iter.Seq[uint64], limit uint64) []byte {
	for size := range sizes {
		if limit-size < 0 { // want `never true`
			return nil
		}
	}
	return nil
}

func (l *Link) Drain(skip bool) {
	if skip {
		goto step
	}
again:
	if l.acked >= l.next { // want `wrong order`
		return
	}
step:
	l.acked++
	goto again
}

// cycles is written in assembly.
func cycles() uint32

func Spin(from uint32) bool { return cycles()-from > 5 }

// The directive finds its field after a line directive too.
//
//line language.go:66
type Frame struct {
	id uint16 //seqvet:counter wraps
}

func Newer(a, b Frame) bool { return a.id > b.id } // want `declared //seqvet:counter wraps`
