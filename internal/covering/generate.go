package covering

import "slices"

// Budgets, in steps of about ten nanoseconds.
const (
	orderBudget  = 24 << 20 // for one start
	stepsPerGoal = 20000    // so that a small problem ends sooner
)

// Generate returns a small table that covers the problem.
func (p *Problem) Generate() []Row { return p.Extend(nil) }

// Extend returns few rows that complete the given ones, which must pass CheckRow.
func (p *Problem) Extend(given []Row) []Row {
	rand := new(random)
	rows := rowsOf(p.extendOrders(ordersOf(given), rand))
	if !p.HasValues() {
		return rows
	}
	rows = p.extendValues(given, rows, rand)
	if len(given) == 0 || len(rows) <= 1 {
		return rows
	}
	// Orders that were chosen without regard to values may not suit them.
	if other := p.extendJointly(given, rand); len(other) < len(rows) {
		rows = other
	}
	if len(rows) > len(given) { // so little was given that a whole table may be smaller
		if whole := p.Generate(); len(whole) < len(rows) {
			return whole
		}
	}
	return rows
}

// extendJointly lets the missing pairs choose the orders, and the missing tuples take what freedom is left.
func (p *Problem) extendJointly(given []Row, rand *random) []Row {
	var tuples []code
	if !p.Unordered {
		tuples = p.uncovered(ordersOf(given))
	}
	rows := p.greedyPairs(given, tuples[:min(len(tuples), 2000)], rand)
	for _, order := range p.extendOrders(ordersOf(slices.Concat(given, rows)), rand) {
		rows = append(rows, Row{order, p.randomValues(rand)})
	}
	return rows
}

func (p *Problem) extendOrders(given [][]int, rand *random) [][]int {
	if p.Unordered {
		return nil
	}
	if len(given) == 0 && !p.constrained() {
		return p.known()
	}
	missing := p.uncovered(given)
	if len(missing) == 0 {
		return nil
	}
	floor := p.floor(missing)
	// If nearly all orders are wanted, a short search will not beat the long one that found the known array.
	if 10*len(missing) >= 9*arrangements(p.n, p.t) {
		floor = max(floor, len(p.known()))
	}
	best := p.shrink(missing, p.fromKnown(given, rand), floor, rand)
	// A greedy start wins when little is missing. From much, it is slow and far behind.
	const greedyGoals = 200000
	if len(best) > floor && len(missing) <= greedyGoals {
		if other := p.shrink(missing, p.greedy(missing, rand), floor, rand); len(other) < len(best) {
			best = other
		}
	}
	return best
}

// fromKnown bends the unconstrained array to the constraints, and completes it.
func (p *Problem) fromKnown(given [][]int, rand *random) [][]int {
	orders, label := p.known(), p.Arrange(identity(p.n))
	for i, order := range orders {
		for j, event := range order {
			order[j] = label[event]
		}
		orders[i] = p.Arrange(order)
	}
	return append(orders, p.greedy(p.uncovered(slices.Concat(given, orders)), rand)...)
}

// floor returns a number of rows that the tuples certainly need: a row has only one order of any t events.
func (p *Problem) floor(missing []code) (floor int) {
	counts := make([]uint8, p.size())
	for _, c := range missing {
		events, set := p.decode(c), 0
		slices.Sort(events[:p.t])
		for _, event := range events[:p.t] {
			set = set*p.n + event
		}
		counts[set]++
		floor = max(floor, int(counts[set]))
	}
	return floor
}

// shrink returns as few orders as it can find that cover what the start does of the wanted tuples.
func (p *Problem) shrink(wanted []code, start [][]int, floor int, rand *random) [][]int {
	if len(start) <= floor || !p.searchable(start) {
		return start
	}
	return p.newSearch(wanted, start, rand).shrink(floor, budgetFor(len(wanted)))
}

// searchable reports whether a ledger of the orders fits in about 64 MB.
func (p *Problem) searchable(orders [][]int) bool { return len(orders)*p.n*p.n <= 16<<20 }

func budgetFor(goals int) int { return min(orderBudget/stepsPerGoal, goals+50) * stepsPerGoal }

func (p *Problem) newSearch(wanted []code, start [][]int, rand *random) *search {
	memory := 300
	if p.t > 3 {
		memory = 70
	}
	return &search{ledger: newLedger(p.space, wanted, start, nil), problem: p, rand: rand, memory: memory}
}

// Adapt completes a table that was made for an earlier form of the problem, and
// changes it little. Its rows may lack events and break constraints, but hold no event twice.
// The first rows of the result correspond to the old ones.
func (p *Problem) Adapt(old []Row) []Row {
	rand := new(random)
	rows, pinned := slices.Clone(old), slices.Repeat([]bool{true}, p.n)
	for i, row := range old {
		order, values := slices.Clone(row.Order), make([]int, p.n)
		copy(values, row.Values)
		for event := range p.n {
			if !slices.Contains(row.Order, event) {
				order, pinned[event] = slices.Insert(order, rand.below(len(order)+1), event), false
				values[event] = rand.below(p.levels(event))
			}
		}
		rows[i] = Row{p.Arrange(order), values}
	}
	// Moving only the new events leaves what the old ones covered as it was.
	if start := ordersOf(rows); slices.Contains(pinned, false) && p.searchable(start) {
		wanted := p.uncovered(nil)
		s := p.newSearch(wanted, start, rand)
		s.pinned = pinned
		s.repair(budgetFor(len(wanted)))
		for i, order := range s.orders() {
			rows[i].Order = order
		}
	}
	return append(rows, p.Extend(rows)...)
}

func ordersOf(rows []Row) (orders [][]int) {
	for _, row := range rows {
		orders = append(orders, row.Order)
	}
	return orders
}

func rowsOf(orders [][]int) (rows []Row) {
	for _, order := range orders {
		rows = append(rows, Row{Order: order})
	}
	return rows
}
