package csp

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Outcomes tries every order of fn's goroutines, with no reduction, and lists how the runs
// end: "blocked [lines]", which is empty for a clean end, "panic line: text", or "race".
func (p *Program) Outcomes(fn *ssa.Function) (map[string]bool, error) {
	simulator, err := p.Simulate(p.Start(fn))
	if err != nil {
		return nil, err
	}
	outcomes := map[string]bool{}
	err = simulator.transitions(maxProjected, func(m *machine, _ transition) {
		for _, c := range m.crashes {
			if c.kind == AddRace {
				outcomes["race"] = true
			} else {
				outcomes[fmt.Sprintf("panic %d: %s", m.fset().Position(c.position()).Line, c.what)] = true
			}
		}
		if m.crashes = nil; m.end == running && len(m.moves(nil)) == 0 {
			lines := []int{}
			for _, g := range m.goroutines {
				lines = append(lines, m.fset().Position(g.op.position(-1)).Line)
			}
			slices.Sort(lines)
			outcomes[fmt.Sprint("blocked ", lines)] = true
		} else if m.end == abandoned {
			outcomes["abandoned: "+m.limit] = true
		}
	})
	return outcomes, err
}

// WithWorkers runs f as if the machine had that many cores. No other test may be running.
func WithWorkers(n int, f func()) {
	defer func(usual chan struct{}) { spareCores = usual }(spareCores)
	spareCores = make(chan struct{}, n-1)
	f()
}
