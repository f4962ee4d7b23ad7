package sign

import "math"

type Quota struct{ limit, used, left uint64 }

func (q *Quota) room() uint64 { return q.limit - q.used }

func (q *Quota) Over() bool { return q.room() < 0 }        // want `never true, because the unsigned q.limit - q.used wraps`
func (q *Quota) Full() bool { return q.limit-q.used <= 0 } // want `only tells whether q.limit and q.used are equal`

func (q *Quota) Fits(n uint64) bool { return q.limit-n >= 0 } // want `always true`
func (q *Quota) Some(n uint64) bool { return q.limit-n > 0 }  // want `only tells whether`

func (q *Quota) Take(n uint64) {
	q.left -= n
	if q.left < 0 { // want `never true`
		q.left = 0
	}
}

func Widened(a, b uint32) bool       { return int64(a-b) < 0 }            // want `never true`
func Clamp(a, b uint) uint           { return max(0, a-b) }               // want `comes too late`
func Start(page, around uint) uint   { return larger(1, page-around) }    // want `comes too late`
func Distance(a, b uint32) float64   { return math.Abs(float64(a - b)) }  // want `comes too late`
func Floor(a, b uint64) float64      { return math.Max(0, float64(a-b)) } // want `comes too late`
func Signed(a, b uint64) bool        { return int64(a-b) < 0 }
func Divisor(n, a, b uint64) uint64  { return n / max(1, a-b) }
func Range(off, base, n uint32) bool { d := off - base; return d < 0 || d >= n }

func Guarded(a, b uint64) bool { return a >= b && a-b > 0 }

func larger(a, b uint) uint {
	if a > b {
		return a
	}
	return b
}

type Queue struct{ head, tail uint64 }

func (q *Queue) Push()       { q.tail++ }
func (q *Queue) Pop()        { q.head++ }
func (q *Queue) Ready() bool { return q.tail-q.head > 0 }

// Here an invariant keeps done <= sent, and the test means "not equal".
type Work struct{ sent, done uint64 }

func (w *Work) Set(all []uint64) { w.sent, w.done = all[0]|all[1], all[0]&all[1] }
func (w *Work) Busy() bool       { return w.sent-w.done > 0 } // lead `only tells whether`

func (w *Work) Rest() uint64 {
	if w.sent-w.done > 0 { // want `only tells whether`
		return w.sent - w.done
	}
	return 0
}

func HasBody(b []byte) bool { return uint(len(b))-4 > 0 } // want `only tells whether`

func (q *Queue) Check() {
	if q.tail-q.head < 0 { // lead `never true`
		panic("broken queue")
	}
}

func (q *Quota) Spend(n uint64) {
	if q.left-n < 0 { // want `never true`
		panic("over quota")
	}
}

func Send(count uint32, batch func(uint32) []string) {
	for {
		count -= uint32(len(batch(count)))
		if count <= 0 { // lead `only tells whether`
			break
		}
	}
	println("sent")
}

func Timely(now, sent uint32) bool {
	if d := now - sent; d <= 0 || d >= 1000 {
		return false
	}
	return true
}

func Length(declared uint32) int {
	n := int(declared - 8)
	if n < 0 {
		return -1
	}
	if n > 1<<20 {
		return -2
	}
	return n
}
