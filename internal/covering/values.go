package covering

import "slices"

// A level is an event with one of its values. Levels are numbered through all
// events, and a pair is two levels in the order in which they occur.

func (p *Problem) levels(event int) int { return p.first[event+1] - p.first[event] }

func (p *Problem) pairCode(a, valueA, b, valueB int) int {
	return (p.first[a]+valueA)*p.first[p.n] + p.first[b] + valueB
}

type pair struct{ a, valueA, b, valueB int }

// requiredPairs calls visit for each pair that the constraints allow and in which some event has a choice.
func (p *Problem) requiredPairs(visit func(pair, int)) {
	for a := range p.n {
		for b := range p.n {
			if a == b || p.precedes.has(b, a) || p.levels(a)*p.levels(b) == 1 {
				continue
			}
			for valueA := range p.levels(a) {
				for valueB := range p.levels(b) {
					visit(pair{a, valueA, b, valueB}, p.pairCode(a, valueA, b, valueB))
				}
			}
		}
	}
}

func (p *Problem) pairsOf(row Row, visit func(int)) {
	for i, a := range row.Order {
		for _, b := range row.Order[i+1:] {
			visit(p.pairCode(a, row.Value(a), b, row.Value(b)))
		}
	}
}

func (p *Problem) countPairs(rows []Row) []int32 {
	counts := make([]int32, p.first[p.n]*p.first[p.n])
	for _, row := range rows {
		p.pairsOf(row, func(c int) { counts[c]++ })
	}
	return counts
}

// extendValues gives values to the needed rows, whose orders complete the given
// ones, and adds rows until every pair is covered too.
func (p *Problem) extendValues(given, needed []Row, rand *random) []Row {
	rows := slices.Clone(needed)
	for i := range rows {
		rows[i].Values = p.randomValues(rand)
	}
	if len(given) == 0 && !p.Unordered {
		rows = p.bothWays(rows, rand)
	}
	rows = append(rows, p.greedyPairs(slices.Concat(given, rows), nil, rand)...)
	if p.Unordered {
		if constructed := p.orthogonal(len(rows)); constructed != nil {
			rows = constructed
		}
	}
	return newValueSearch(p, given, rows, rand).shrink(len(needed))
}

// bothWays runs each row of a pairwise table forward and in reverse, which
// without constraints covers every pair. The given rows serve as the first forward ones.
func (p *Problem) bothWays(rows []Row, rand *random) []Row {
	pairwise, err := New(Spec{Events: p.Events, Unordered: true})
	if err != nil {
		panic(err) // the same events were accepted
	}
	needed := len(rows)
	for i, chosen := range pairwise.Generate() {
		var forward []int
		if i < needed {
			forward, rows[i].Values = rows[i].Order, chosen.Values
		} else {
			forward = p.Arrange(shuffled(rand, identity(p.n)))
			rows = append(rows, Row{forward, chosen.Values})
		}
		rows = append(rows, Row{p.Arrange(reversed(forward)), slices.Clone(chosen.Values)})
	}
	return rows
}

func (p *Problem) randomValues(rand *random) []int {
	values := make([]int, p.n)
	for event := range values {
		values[event] = rand.below(p.levels(event))
	}
	return values
}

// greedyPairs returns rows that cover the pairs that the given ones lack, and those of the tuples that fit in.
func (p *Problem) greedyPairs(given []Row, tuples []code, rand *random) (rows []Row) {
	counts := p.countPairs(given)
	var missing []pair
	p.requiredPairs(func(q pair, c int) {
		if counts[c] == 0 {
			missing = append(missing, q)
		}
	})
	covered := func(q pair) bool { return counts[p.pairCode(q.a, q.valueA, q.b, q.valueB)] > 0 }
	if shuffled(rand, missing); len(missing) > manyPairs {
		rows = p.thinPairs(missing, counts, rand)
	}
	for missing = slices.DeleteFunc(missing, covered); len(missing) > 0; missing = slices.DeleteFunc(missing, covered) {
		chosen, values, fixed := p.precedes.clone(), p.randomValues(rand), make([]bool, p.n)
		for _, q := range missing {
			if (!fixed[q.a] || values[q.a] == q.valueA) && (!fixed[q.b] || values[q.b] == q.valueB) && !chosen.has(q.b, q.a) {
				values[q.a], values[q.b], fixed[q.a], fixed[q.b] = q.valueA, q.valueB, true, true
				chosen.add(q.a, q.b)
			}
		}
		tuples = slices.DeleteFunc(tuples, func(c code) bool { return p.fit(chosen, c) })
		row := Row{chosen.sort(shuffled(rand, identity(p.n))), values}
		rows = append(rows, row)
		p.pairsOf(row, func(c int) { counts[c]++ })
	}
	return rows
}
