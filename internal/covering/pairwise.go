package covering

import "slices"

// manyPairs is the number of missing pairs above which it is too slow to go through them all for each row.
const manyPairs = 20000

// orthogonal returns q² rows that hold each pair of values, for the least prime q
// that has room: event e of row (x, y) has the value x + e·y, modulo q. It returns
// nil unless they are fewer than the given number.
func (p *Problem) orthogonal(fewerThan int) (rows []Row) {
	q := max(2, p.n-1)
	for event := range p.n {
		q = max(q, p.levels(event))
	}
	for divisor := 2; divisor*divisor <= q; divisor++ {
		if q%divisor == 0 {
			q, divisor = q+1, 1
		}
	}
	if q*q >= fewerThan {
		return nil
	}
	for x := range q {
		for y := range q {
			values := make([]int, p.n)
			for event := range values {
				if values[event] = (x + event*y) % q; event == q {
					values[event] = y
				}
				values[event] %= p.levels(event)
			}
			rows = append(rows, Row{identity(p.n), values})
		}
	}
	return rows
}

// thinPairs returns rows that leave at most manyPairs of the missing ones, and counts their pairs.
// A row begins with one missing pair, and each further event takes the value that covers most.
func (p *Problem) thinPairs(missing []pair, counts []int32, rand *random) (rows []Row) {
	levels := p.first[p.n]
	// lacks[a*levels+b] is 1 while the pair of a and then b is missing, and lacked is its transpose.
	lacks, lacked := make([]uint8, len(counts)), make([]uint8, len(counts))
	for _, q := range missing {
		lacks[p.pairCode(q.a, q.valueA, q.b, q.valueB)], lacked[p.pairCode(q.b, q.valueB, q.a, q.valueA)] = 1, 1
	}
	left := len(missing)
	for _, q := range missing {
		if left <= manyPairs {
			break
		} else if counts[p.pairCode(q.a, q.valueA, q.b, q.valueB)] > 0 {
			continue
		}
		chosen := p.precedes.clone()
		chosen.add(q.a, q.b)
		row := Row{chosen.sort(shuffled(rand, identity(p.n))), make([]int, p.n)}
		row.Values[q.a], row.Values[q.b] = q.valueA, q.valueB
		place, gains := places(row.Order), make([]int, levels)
		others := slices.DeleteFunc(shuffled(rand, identity(p.n)), func(event int) bool { return event == q.a || event == q.b })
		for i, event := range append([]int{q.a, q.b}, others...) {
			if i >= 2 {
				row.Values[event] = greatest(gains[p.first[event]:p.first[event+1]], rand)
			}
			for _, other := range others[max(0, i-1):] {
				from := lacks
				if place[other] < place[event] {
					from = lacked
				}
				sums := gains[p.first[other]:p.first[other+1]]
				for value, gain := range from[p.pairCode(event, row.Values[event], other, 0):][:len(sums)] {
					sums[value] += int(gain)
				}
			}
		}
		p.pairsOf(row, func(c int) {
			if counts[c]++; lacks[c] == 1 {
				left, lacks[c], lacked[c%levels*levels+c/levels] = left-1, 0, 0
			}
		})
		rows = append(rows, row)
	}
	return rows
}

// greatest returns the index of one of the greatest numbers.
func greatest(numbers []int, rand *random) int {
	best := rand.below(len(numbers))
	for i, at := 0, best; i < len(numbers); i, at = i+1, at+1 {
		if at == len(numbers) {
			at = 0
		}
		if numbers[at] > numbers[best] {
			best = at
		}
	}
	return best
}
