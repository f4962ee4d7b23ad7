package covering

import (
	"fmt"
	"slices"
)

// The budget is spent in rounds, and two in a row that bring nothing end the search.
const balanceBudget, rounds = 24 << 20, 8

// Balance adds rows to a complete table until it has the size, and evens out
// how often the orders occur without uncovering anything. The first fixed rows
// stay as they are. Size 0 asks for the next multiple of t!, since only then
// can all counts be equal.
func (p *Problem) Balance(rows []Row, fixed, size int) ([]Row, error) {
	if unit := arrangements(p.t, p.t); size == 0 {
		size = (len(rows) + unit - 1) / unit * unit
	} else if size < len(rows) {
		return nil, fmt.Errorf("%d rows are too few; the smallest complete table found has %d", size, len(rows))
	} else if size > MaxRows {
		return nil, fmt.Errorf("%d rows are too many; the limit is %d", size, MaxRows)
	}
	b := &balancer{Problem: p, swapper: swapper{space: p.space}}
	for i := range size {
		var row Row
		if i < len(rows) {
			row = rows[i]
		} else if (i-len(rows))%2 == 0 {
			row = Row{p.Arrange(shuffled(&b.rand, identity(p.n))), p.randomValues(&b.rand)}
		} else {
			row = Row{p.Arrange(reversed(b.rows[i-1].Order)), p.randomValues(&b.rand)}
		}
		b.rows = append(b.rows, Row{slices.Clone(row.Order), row.Values})
	}
	if fixed == size {
		return b.rows, nil
	}
	b.counts = p.count(ordersOf(b.rows))
	if p.HasValues() {
		b.pairs = p.countPairs(b.rows)
	}
	return b.anneal(fixed), nil
}

// A balancer lowers the sum of the squared counts. The counts of each set of
// events add up to the number of rows, so that sum is least when they are equal.
type balancer struct {
	*Problem
	swapper swapper
	rand    random
	rows    []Row
	counts  []uint16
	pairs   []int32
}

func (b *balancer) anneal(fixed int) []Row {
	perSwap := arrangements(b.n-2, b.t-2) / arrangements(b.t-2, b.t-2)
	budget := min(balanceBudget, b.size()*len(b.rows)*stepsPerGoal/8) / (perSwap + 4)
	excess := b.excess()
	best, least, patience := b.copyRows(), excess, 2*budget/rounds
	for step, improved := 0, 0; step < min(budget, improved+patience) && least > 0; step++ {
		row := b.rows[fixed+b.rand.below(len(b.rows)-fixed)]
		i := b.rand.below(b.n - 1)
		if b.precedes.has(row.Order[i], row.Order[i+1]) || !b.keepsPairs(row, i) {
			continue
		}
		trades := b.swapper.tradesAt(row.Order, i)
		rise, covers := b.rise(trades)
		if !covers || !b.accepts(rise, step, budget) {
			continue
		}
		b.swap(row, i, trades)
		// Copying is put off in a large table, where most steps improve.
		if excess += rise; excess < least && (excess == 0 || step%(1+len(b.rows)*b.n/256) == 0) {
			best, least, improved = b.copyRows(), excess, step
		}
	}
	if excess < least {
		return b.rows
	}
	return best
}

// rise returns what the trades add to the excess, unless they leave a tuple uncovered.
func (b *balancer) rise(trades []trade) (rise int, covers bool) {
	for _, trade := range trades {
		if b.counts[trade.lost] == 1 {
			return 0, false
		}
		rise += int(b.counts[trade.gained]) - int(b.counts[trade.lost]) + 1
	}
	return rise, true
}

// accepts takes a rise of r with the chance p^r, where p falls to 0 over each round.
func (b *balancer) accepts(rise, step, budget int) bool {
	const hottest = 600 // the chance is in thousandths
	round := budget/rounds + 1
	chance := hottest * (round - step%round) / round
	for range rise {
		if b.rand.below(1000) >= chance {
			return false
		}
	}
	return true
}

// excess returns half the amount by which the sum of squares is above its lower bound.
func (b *balancer) excess() int {
	sum := 0
	for _, count := range b.counts {
		sum += int(count) * int(count)
	}
	orders := arrangements(b.t, b.t)
	each, over := len(b.rows)/orders, len(b.rows)%orders
	return (sum - arrangements(b.n, b.t)/orders*(orders*each*each+over*(2*each+1))) / 2
}

func (b *balancer) pairAt(row Row, i int) int {
	first, second := row.Order[i], row.Order[i+1]
	return b.pairCode(first, row.Value(first), second, row.Value(second))
}

func (b *balancer) keepsPairs(row Row, i int) bool {
	return b.pairs == nil || b.pairs[b.pairAt(row, i)] > 1
}

func (b *balancer) swap(row Row, i int, trades []trade) {
	for _, trade := range trades {
		b.counts[trade.lost]--
		b.counts[trade.gained]++
	}
	lost := b.pairAt(row, i)
	row.Order[i], row.Order[i+1] = row.Order[i+1], row.Order[i]
	if b.pairs != nil {
		b.pairs[lost]--
		b.pairs[b.pairAt(row, i)]++
	}
}

func (b *balancer) copyRows() (rows []Row) {
	for _, row := range b.rows {
		rows = append(rows, Row{slices.Clone(row.Order), row.Values})
	}
	return rows
}
