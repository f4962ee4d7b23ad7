package covering

import (
	"math/bits"
	"slices"
)

// A space numbers the tuples of t events out of n: a tuple's code has its
// events as digits in base n.
type space struct{ n, t int }

type code = uint32

type tuple = [MaxStrength]int

func (s space) size() int { return power(s.n, s.t) }

func power(base, exponent int) int {
	result := 1
	for range exponent {
		result *= base
	}
	return result
}

// arrangements counts the ordered choices of k things out of n.
func arrangements(n, k int) int {
	result := 1
	for i := range k {
		result *= n - i
	}
	return result
}

func (s space) decode(c code) (events tuple) {
	for i := s.t - 1; i >= 0; i-- {
		c, events[i] = c/code(s.n), int(c%code(s.n))
	}
	return events
}

// appendCodes appends, for each subsequence of k events, the prefix followed by those.
func (s space) appendCodes(codes []code, prefix code, order []int, k int) []code {
	switch prefix *= code(s.n); k {
	case 0:
		return append(codes, prefix/code(s.n))
	case 1:
		for _, event := range order {
			codes = append(codes, prefix+code(event))
		}
	default:
		for i := 0; i+k <= len(order); i++ {
			codes = s.appendCodes(codes, prefix+code(order[i]), order[i+1:], k-1)
		}
	}
	return codes
}

// tuplesOf returns the tuples that the order covers, in the buffer.
func (s space) tuplesOf(order []int, buffer []code) []code {
	return s.appendCodes(buffer[:0], 0, order, s.t)
}

// A swapper lists what changes when two neighbours in a row trade places.
type swapper struct {
	space
	left, right []code
	trades      []trade
}

// A trade is a tuple that a swap takes from a row, and the one that it gives.
type trade struct{ lost, gained code }

// tradesAt returns the trades of swapping order[i] and order[i+1]. The result lasts until the next call.
func (s *swapper) tradesAt(order []int, i int) []trade {
	n, a, b := code(s.n), code(order[i]), code(order[i+1])
	trades := s.trades[:0]
	for before := 0; before <= s.t-2; before++ {
		s.left = s.appendCodes(s.left[:0], 0, order[:i], before)
		s.right = s.appendCodes(s.right[:0], 0, order[i+2:], s.t-2-before)
		shift := code(power(s.n, s.t-2-before))
		for _, left := range s.left {
			lost, gained := ((left*n+a)*n+b)*shift, ((left*n+b)*n+a)*shift
			for _, right := range s.right {
				trades = append(trades, trade{lost + right, gained + right})
			}
		}
	}
	s.trades = trades
	return trades
}

// required calls visit for each tuple that the constraints allow, in the order of their codes.
func (p *Problem) required(visit func(code)) {
	var chain tuple
	var extend func(length int, prefix code)
	extend = func(length int, prefix code) {
	events:
		for event := range p.n {
			for _, earlier := range chain[:length] {
				if earlier == event || p.precedes.has(event, earlier) {
					continue events
				}
			}
			if chain[length] = event; length+1 == p.t {
				visit(prefix + code(event))
			} else {
				extend(length+1, (prefix+code(event))*code(p.n))
			}
		}
	}
	extend(0, 0)
}

// count returns how many of the orders cover each tuple.
func (s space) count(orders [][]int) []uint16 {
	counts := make([]uint16, s.size())
	// A pass over all tuples serves 64 orders at once, and each order has a t!-th of the tuples.
	for batch := range slices.Chunk(orders, 64) {
		if len(batch) > arrangements(s.t, s.t)/2 {
			s.countAtOnce(batch, counts)
			continue
		}
		var codes []code
		for _, order := range batch {
			codes = s.tuplesOf(order, codes)
			for _, c := range codes {
				counts[c]++
			}
		}
	}
	return counts
}

// countAtOnce gives each order a bit. Those that cover a tuple have each of its events before the next.
func (s space) countAtOnce(orders [][]int, counts []uint16) {
	before := make([]uint64, s.n*s.n)
	for r, order := range orders {
		for i, a := range order {
			for _, b := range order[i+1:] {
				before[a*s.n+b] |= 1 << r
			}
		}
	}
	var extend func(prefix, last, length int, covering uint64)
	extend = func(prefix, last, length int, covering uint64) {
		next := before[last*s.n:][:s.n]
		if length+1 == s.t {
			ends := counts[prefix*s.n:][:s.n]
			for event, rows := range next {
				ends[event] += uint16(bits.OnesCount64(covering & rows))
			}
			return
		}
		for event, rows := range next {
			if covering&rows != 0 {
				extend(prefix*s.n+event, event, length+1, covering&rows)
			}
		}
	}
	for event := range s.n {
		extend(event, event, 1, ^uint64(0))
	}
}

// uncovered returns the required tuples that none of the orders covers.
func (p *Problem) uncovered(orders [][]int) (missing []code) {
	counts := p.count(orders)
	p.required(func(c code) {
		if counts[c] == 0 {
			missing = append(missing, c)
		}
	})
	return missing
}
