package csp

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

const (
	maxCycle      = 4 // locks in a cycle
	maxCandidates = 3 // functions tried for each of its edges
)

// A lockGraph has an edge for each pair of locks that some function may nest.
type lockGraph struct {
	*Program
	next  map[class]classSet
	sites map[[2]class][]orderSite
}

type orderSite struct {
	fn    *function
	gates classSet // the other locks that it may hold then
}

// orderScenarios runs against each other the functions that take locks in opposite orders.
func (p *Program) orderScenarios(funcs []*function) (list []*scenario) {
	graph := lockGraph{p, map[class]classSet{}, map[[2]class][]orderSite{}}
	for _, f := range funcs {
		for _, n := range f.nestings {
			graph.add(p, f, n)
		}
		if !f.relocks.empty() && hasTwins(f) {
			list = append(list, mirrorScenarios(f)...)
		}
	}
	for _, sites := range graph.sites {
		slices.SortStableFunc(sites, func(a, b orderSite) int { return cmp.Compare(a.fn.weight, b.fn.weight) })
	}
	for first := range class(len(p.lockClasses.first)) {
		graph.cycles([]class{first}, func(cycle []class) { list = append(list, graph.scenarios(cycle)...) })
	}
	return list
}

func (g lockGraph) add(p *Program, f *function, n nesting) {
	for held := range n.held.all {
		for wanted := range n.wanted.all {
			if held == wanted || p.onces.has(held) || p.onces.has(wanted) || !p.lockClasses.isSingle(held) || !p.lockClasses.isSingle(wanted) {
				continue
			}
			key := [2]class{held, wanted}
			if sites := g.sites[key]; len(sites) > 0 && sites[len(sites)-1].fn == f {
				sites[len(sites)-1].gates = sites[len(sites)-1].gates.or(n.held)
			} else {
				g.sites[key], g.next[held] = append(sites, orderSite{f, n.held}), g.next[held].or(setOf(wanted))
			}
		}
	}
}

// cycles visits the cycles that extend the path, begin at their least lock, and have no shortcut.
func (g lockGraph) cycles(path []class, visit func([]class)) {
	last := path[len(path)-1]
	for _, earlier := range path[:len(path)-1] {
		if g.next[last].has(earlier) {
			if earlier == path[0] && !slices.ContainsFunc(path[1:len(path)-1], g.next[last].has) {
				visit(path)
			}
			return
		}
	}
	for next := range g.next[last].all {
		shortcut := slices.ContainsFunc(path[:len(path)-1], func(c class) bool { return g.next[c].has(next) })
		if next > path[0] && len(path) < maxCycle && !shortcut {
			g.cycles(append(slices.Clip(path), next), visit)
		}
	}
}

// scenarios picks a function for each edge of the cycle, in a few ways.
func (g lockGraph) scenarios(cycle []class) (list []*scenario) {
	var extend func(s scenario, guards []classSet)
	extend = func(s scenario, guards []classSet) {
		i := len(s.stages)
		if i == len(cycle) {
			if !g.canShare(&s) {
				s.byClass = s.focus
			}
			list = append(list, &s)
			return
		}
		held, wanted := cycle[i], cycle[(i+1)%len(cycle)]
		sites := g.sites[[2]class{held, wanted}]
		for _, site := range sites[:min(len(sites), max(1, maxCandidates+2-len(cycle)))] {
			if len(cycle) > 2 && site.fn.weight > lightFunction {
				break
			}
			guard := site.fn.guards(3)
			if slices.ContainsFunc(guards, guard.meets) || guard.meets(s.focus.minus(setOf(cycle...))) || slices.ContainsFunc(guards, site.gates.meets) {
				continue // their callers keep them apart
			}
			next := s
			next.stages, next.focus = append(slices.Clip(s.stages), stage{site.fn, held, wanted}), s.focus.or(site.gates)
			extend(next, append(slices.Clip(guards), guard))
		}
	}
	extend(scenario{focus: setOf(cycle...)}, nil)
	return list
}

// canShare reports whether the stages can be given the same objects. If not, as when a
// parent locks its children and a child its parent, each field is taken to be one lock.
func (g lockGraph) canShare(s *scenario) bool {
	for i, stage := range s.stages {
		next := s.stages[(i+1)%len(s.stages)].fn
		shares := func(param *ssa.Parameter) bool {
			name := ssax.TypeName(param.Type())
			return name != "" && slices.ContainsFunc(next.Params, func(other *ssa.Parameter) bool { return ssax.TypeName(other.Type()) == name })
		}
		if !g.globalLocks.has(stage.wants) && (!stage.fn.nearby.has(stage.wants) || !slices.ContainsFunc(stage.fn.Params, shares)) {
			return false
		}
	}
	return true
}

// hasTwins reports whether f takes two pointers of one type, as Transfer(from, to) does.
func hasTwins(f *function) bool {
	var seen []string
	for _, param := range f.Params {
		if _, ok := param.Type().(*types.Pointer); ok && ssax.TypeName(param.Type()) != "" {
			if slices.Contains(seen, ssax.TypeName(param.Type())) {
				return true
			}
			seen = append(seen, ssax.TypeName(param.Type()))
		}
	}
	return false
}

func mirrorScenarios(f *function) (list []*scenario) {
	for c := range f.relocks.all {
		if f.guards(3).empty() {
			list = append(list, &scenario{stages: []stage{{f, c, c}, {f, c, c}}, mirrored: true, focus: f.touches})
		}
	}
	return list
}

// staged keeps the moves of the stage that began last, and lets the next one begin at the right moment.
func (m *machine) staged(moves []move) []move {
	stages := m.scenario.stages
	if len(m.goroutines) < len(stages) {
		return nil
	}
	next := slices.IndexFunc(m.goroutines, func(g *goroutine) bool { return g.op.kind == opStart })
	if next < 0 {
		next = len(stages)
	}
	ready := next == 0
	if !ready {
		g, stage := m.goroutines[next-1], stages[next-1]
		ready = (g.op.kind == opLock || g.op.kind == opRLock) && g.op.site.class == stage.wants &&
			slices.ContainsFunc(m.held, func(h hold) bool { return h.by == g.id && h.class == stage.holds })
	}
	if ready {
		m.nested = max(m.nested, next)
	}
	if next == len(stages) && !slices.ContainsFunc(moves, func(mv move) bool { return int(mv.g) == next-1 }) {
		// The last one is blocked. A writer among the others may still have to announce itself.
		return slices.DeleteFunc(moves, func(mv move) bool {
			g := m.goroutines[mv.g]
			return g.op.kind != opLock || !slices.ContainsFunc(m.held, func(h hold) bool { return h.on == g.op.on })
		})
	}
	return slices.DeleteFunc(moves, func(mv move) bool { return int(mv.g) != next-1 && (int(mv.g) != next || !ready) })
}
