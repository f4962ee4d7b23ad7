package covering

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	testing.Init()
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "30")
}

type failer interface{ Fatal(...any) }

func problem(t failer, spec Spec) *Problem {
	p, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func numbered(n int) []Event { return factors(0, n) }

// factors takes pairs of a number of values and a number of events.
func factors(sizes ...int) (events []Event) {
	for size := range slices.Chunk(sizes, 2) {
		for range size[1] {
			event := Event{Name: fmt.Sprint("e", len(events))}
			for value := range size[0] {
				event.Values = append(event.Values, strconv.Itoa(value))
			}
			events = append(events, event)
		}
	}
	return events
}

func labelled(p *Problem, rows []Row) (labels [][]string) {
	for _, row := range rows {
		labels = append(labels, p.Labels(row))
	}
	return labels
}

func drawProblem(t *rapid.T) *Problem {
	n := rapid.IntRange(2, 6).Draw(t, "events")
	spec := Spec{Strength: rapid.IntRange(2, min(n, MaxStrength)).Draw(t, "strength"), Events: numbered(n)}
	if rapid.Bool().Draw(t, "values") {
		for i := range spec.Events {
			spec.Events[i].Values = []string{"x", "y", "z"}[:rapid.IntRange(1, 3).Draw(t, "count")]
		}
		if len(spec.Events[0].Values) > 1 && rapid.IntRange(0, 3).Draw(t, "unordered") == 0 {
			spec.Unordered = true
			return problem(t, spec)
		}
	}
	hidden := rapid.Permutation(identity(n)).Draw(t, "a legal order")
	for range rapid.IntRange(0, 4).Draw(t, "constraints") {
		i := rapid.IntRange(0, n-2).Draw(t, "earlier")
		spec.Before = append(spec.Before, [2]int{hidden[i], hidden[rapid.IntRange(i+1, n-1).Draw(t, "later")]})
	}
	return problem(t, spec)
}

func drawRows(t *rapid.T, p *Problem) (rows []Row) {
	for range rapid.SampledFrom([]int{1, 2, 3, 5, 70}).Draw(t, "rows") { // 64 are counted at once
		rand := random(rapid.Uint64().Draw(t, "values"))
		rows = append(rows, Row{p.Arrange(rapid.Permutation(identity(p.n)).Draw(t, "order")), p.randomValues(&rand)})
	}
	return rows
}

// complete fails unless brute force finds nothing missing, and returns its count of each order.
func complete(t failer, p *Problem, rows []Row) map[string]int {
	orders, pairs, err := occurrences(p.Spec, labelled(p, rows))
	if missing := lacking(orders, pairs); err != nil || missing != nil {
		t.Fatal(err, " missing: ", missing)
	}
	return orders
}

func TestGenerateCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		rows := p.Generate()
		complete(t, p, rows)
		if again := p.Generate(); !reflect.DeepEqual(rows, again) {
			t.Fatalf("first %v, then %v", rows, again)
		}
		lost := rapid.IntRange(0, len(rows)-1).Draw(t, "lost row")
		rows = slices.Delete(rows, lost, lost+1)
		added := p.Extend(rows)
		if complete(t, p, slices.Concat(rows, added)); len(added) > 1 {
			t.Fatalf("%d rows replace one", len(added))
		}
	})
}

func TestExtendAndBalanceCover(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		given := drawRows(t, p)
		rows := slices.Concat(given, p.Extend(given))
		if complete(t, p, rows); len(p.Extend(rows)) > 0 {
			t.Fatal("a complete table was extended")
		}
		if p.Unordered {
			return
		}
		rows, err := p.Balance(rows, len(given), 0)
		if err != nil || !reflect.DeepEqual(rows[:len(given)], given) {
			t.Fatalf("the given rows changed: %v", err)
		}
		counts := slices.Collect(maps.Values(complete(t, p, rows)))
		if c := p.Measure(rows, 0); c.Least != slices.Min(counts) || c.Most != slices.Max(counts) {
			t.Fatalf("measured %d to %d, but the counts are %v", c.Least, c.Most, counts)
		}
	})
}

func TestAdaptCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		old, added := drawRows(t, p), rapid.IntRange(0, p.n-1).Draw(t, "new event")
		without := func(order []int) []int {
			return slices.DeleteFunc(slices.Clone(order), func(event int) bool { return event == added })
		}
		for i := range old {
			old[i].Order = without(old[i].Order)
		}
		rows := p.Adapt(old)
		complete(t, p, rows)
		for i := range old {
			if !p.constrained() && !slices.Equal(without(rows[i].Order), old[i].Order) {
				t.Fatalf("%v became %v", old[i].Order, rows[i].Order)
			}
		}
	})
}

func TestMeasureAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		rows := drawRows(t, p)
		orders, pairs, err := occurrences(p.Spec, labelled(p, rows))
		c := p.Measure(rows, 1<<20)
		if err != nil || !slices.Equal(gaps(c), lacking(orders, pairs)) || c.Orders.Required != len(orders) || c.Pairs.Required != len(pairs) {
			t.Fatalf("%v: measured %+v; brute force lacks %v of %d and %d", err, c, lacking(orders, pairs), len(orders), len(pairs))
		}
	})
}

func gaps(c Coverage) (joined []string) {
	for _, gap := range c.Gaps {
		joined = append(joined, strings.Join(gap, " "))
	}
	slices.Sort(joined)
	return joined
}

func TestKnownAnswer(t *testing.T) {
	p := problem(t, Spec{Strength: 3, Events: []Event{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}}})
	var rows []Row
	for text := range strings.FieldsSeq("abcde edcba baedc ceabd deabc cdbae aecdb bdcea") {
		row, err := p.ParseRow(strings.Split(text, ""))
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(complete(t, p, rows)) != 60 || !p.Measure(rows, 0).Complete() {
		t.Error("the eight rows do not cover 60 triples")
	}
	want := []string{"b c a", "b d a", "b e a", "d c e"}
	orders, _, _ := occurrences(p.Spec, labelled(p, rows[:7]))
	if measured := gaps(p.Measure(rows[:7], 60)); !slices.Equal(lacking(orders), want) || !slices.Equal(measured, want) {
		t.Errorf("seven rows lack %v by brute force and %v by Measure, want %v", lacking(orders), measured, want)
	}
}

// distinctTuples counts by a method of its own, which is quick enough for the largest arrays.
func distinctTuples(rows []Row, n, t int) (count int) {
	seen := make([]bool, power(n, t))
	var walk func(rest []int, length, key int)
	walk = func(rest []int, length, key int) {
		for i, event := range rest {
			if next := key*n + event; length > 1 {
				walk(rest[i+1:], length-1, next)
			} else if !seen[next] {
				seen[next] = true
				count++
			}
		}
	}
	for _, row := range rows {
		walk(row.Order, t, 0)
	}
	return count
}

func TestEmbeddedAndConstructedArrays(t *testing.T) {
	check := func(strength, n int, rows []Row) {
		p := problem(t, Spec{Strength: strength, Events: numbered(n)})
		for _, row := range rows {
			if err := p.CheckRow(row); err != nil {
				t.Errorf("strength %d, %d events: %v", strength, n, err)
			}
		}
		if got, want := distinctTuples(rows, n, strength), arrangements(n, strength); got != want {
			t.Errorf("strength %d, %d events: %d of %d orders are covered", strength, n, got, want)
		}
	}
	for block := range arrayBlocks() {
		var strength, n, size int
		if _, err := fmt.Sscanf(block, headingFormat, &strength, &n, &size); err != nil || size != len(parseOrders(block)) {
			t.Fatalf("bad block (%v): %.60s", err, block)
		}
		check(strength, n, rowsOf(parseOrders(block)))
	}
	for strength := MinStrength; strength <= MaxStrength; strength++ {
		for _, n := range []int{strength, strength + 1, strength + 2, 11, MaxEvents(strength) - 1, MaxEvents(strength)} {
			check(strength, n, problem(t, Spec{Strength: strength, Events: numbered(n)}).Generate())
		}
	}
}

func TestSizes(t *testing.T) {
	for strength, most := range map[int]map[int]int{ // rows, by events
		2: {1000: 2},
		3: {4: 6, 5: 7, 6: 8, 7: 8, 8: 8, 10: 9, 16: 10, 20: 11, 30: 12, 40: 13, 60: 15, 100: 17, 126: 18},
		4: {5: 24, 6: 24, 7: 32, 8: 39, 10: 48, 15: 64, 20: 76, 30: 95, 40: 108},
		5: {6: 120, 12: 358},
	} {
		for events, rows := range most {
			for n := max(strength, events-10); n <= events; n++ {
				if got := len(space{n, strength}.known()); got > rows {
					t.Errorf("strength %d, %d events: %d rows, want at most %d", strength, n, got, rows)
				}
			}
		}
	}
}

func TestPairwiseSizes(t *testing.T) {
	for most, sizes := range map[int][]int{
		9: {3, 4}, 15: {3, 13}, 29: {4, 15, 3, 17, 2, 29}, 21: {4, 1, 3, 39, 2, 35}, 10: {2, 100}, 199: {10, 20},
	} {
		for copies, unordered := range []bool{true, false} {
			p := problem(t, Spec{Events: factors(sizes...), Strength: 2, Unordered: unordered})
			if rows := p.Generate(); len(rows) > most*(copies+1) || !p.Measure(rows, 0).Complete() {
				t.Errorf("%v, unordered %t: %d rows, %s", sizes, unordered, len(rows), p.Describe(p.Measure(rows, 0)))
			}
		}
	}
}

func TestPerfectBalance(t *testing.T) {
	for n := 4; n <= 7; n++ {
		p := problem(t, Spec{Strength: 3, Events: numbered(n)})
		rows, err := p.Balance(p.Generate(), 0, 12)
		if counts := slices.Collect(maps.Values(complete(t, p, rows))); err != nil || slices.Max(counts) != 2 {
			t.Errorf("%d events: %v, counts up to %d", n, err, slices.Max(counts))
		}
	}
}

func constrainedSpec() Spec {
	spec := Spec{Strength: 3, Events: numbered(30)}
	for i := range 10 {
		spec.Before = append(spec.Before, [2]int{i * 7 % 15, 15 + i*4%15})
	}
	return spec
}

func TestThirtyConstrainedEvents(t *testing.T) {
	p := problem(t, constrainedSpec())
	rows := p.Generate()
	for _, row := range labelled(p, rows) {
		if !legal(p.Spec, row) {
			t.Errorf("row %v is not legal", row)
		}
	}
	if got, want := distinctTuples(rows, 30, 3), p.Demands().Orders.Required; got != want || len(rows) > 16 {
		t.Errorf("%d rows cover %d of %d orders", len(rows), got, want)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for name, spec := range map[string]Spec{
		"unconstrained": {Strength: 4, Events: numbered(40)},
		"constrained":   constrainedSpec(),
		"values":        {Strength: 3, Events: factors(3, 13)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				problem(b, spec).Generate()
			}
		})
	}
}

// Large tables take other ways than the small ones that brute force can check.
func TestManyValues(t *testing.T) {
	for most, spec := range map[int]Spec{
		961:  {Events: factors(30, 20), Unordered: true},
		49:   {Events: factors(7, 7, 2, 1), Unordered: true},
		1000: {Events: factors(30, 2, 3, 70), Unordered: true},
		900:  {Events: factors(16, 12), Strength: 2, Before: [][2]int{{3, 1}}},
	} {
		p := problem(t, spec)
		rows := p.Generate()
		for _, row := range rows {
			if err := p.CheckRow(row); err != nil {
				t.Fatal(err)
			}
		}
		if c := p.Measure(rows, 0); !c.Complete() || len(rows) > most {
			t.Errorf("%d rows, want at most %d: %s", len(rows), most, p.Describe(c))
		}
	}
}
