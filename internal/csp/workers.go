package csp

import (
	"runtime"
	"slices"
	"sync"
)

// An agenda shares scenarios out among workers, with the result that one worker would get.
// Some scenarios are needless once an earlier one is done. A worker may begin one before
// that is known, so results are accepted in order, and are dropped then.
type agenda struct {
	scenarios []*scenario
	leads     bool

	mu        sync.Mutex
	taken     int
	accepted  int
	results   []*result
	unreached map[stage]bool // where a function does not nest its two locks after all
	faults    []Fault
	efforts   []Effort
	failure   any // the panic of a worker
}

type result struct {
	faults []Fault
	effort Effort
	nested int
}

// spareCores bounds the workers that all packages together have beyond their first.
var spareCores = make(chan struct{}, runtime.GOMAXPROCS(0)-1)

func (p *Program) exploreAll(scenarios []*scenario, leads bool) ([]Fault, []Effort) {
	a := &agenda{scenarios: scenarios, leads: leads, results: make([]*result, len(scenarios)), unreached: map[stage]bool{}}
	var helpers sync.WaitGroup
	for range min(cap(spareCores), len(scenarios)/minShare) {
		select {
		case spareCores <- struct{}{}:
			helpers.Go(func() {
				a.work(p)
				<-spareCores
			})
		default:
		}
	}
	if len(scenarios) > 0 {
		a.work(p)
	}
	if helpers.Wait(); a.failure != nil {
		panic(a.failure)
	}
	return a.faults, a.efforts
}

func (a *agenda) work(shared *Program) {
	defer func() {
		if cause := recover(); cause != nil {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.failure = cause
		}
	}()
	p := &Program{survey: shared.survey, workspace: shared.newWorkspace(arenas.Get().(*arena))}
	for first, end := a.take(); first < end; first, end = a.take() {
		for i := first; i < end; i++ {
			r := new(result)
			if a.isNeeded(i) {
				r = p.explore(a.scenarios[i], a.leads)
			}
			a.finish(i, r)
		}
	}
	p.forgetCode()
	arenas.Put(p.arena)
}

// explore searches a scenario. A panic in a function whose locks were not followed must show again when they are.
func (p *Program) explore(s *scenario, leads bool) *result {
	r := p.search(s, leads)
	careful := *s
	for _, f := range r.faults {
		careful.focus = careful.focus.or(f.guards)
	}
	if s.concurrent && careful.focus != s.focus {
		confirmed := p.search(&careful, leads).faults
		r.faults = slices.DeleteFunc(r.faults, func(f Fault) bool {
			return !f.guards.empty() && !slices.ContainsFunc(confirmed, func(other Fault) bool { return other.Pos == f.Pos })
		})
	}
	return r
}

func (p *Program) search(s *scenario, leads bool) *result {
	if p.instrs-p.forgotten > maxCompiled {
		p.forgetCode()
	}
	mem := &p.arena.states
	defer mem.reset()
	search := &search{machine: p.newMachine(s), budget: s.budget(), leads: leads, seen: mem.seen, variants: mem.variants}
	search.explore()
	return &result{nested: search.nested, faults: search.faults(), effort: search.effort()}
}

// take returns the next scenarios that start in one function, so that it is compiled once.
func (a *agenda) take() (first, end int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	first = a.taken
	for a.taken < len(a.scenarios) && a.scenarios[a.taken].root() == a.scenarios[first].root() {
		a.taken++
	}
	return first, a.taken
}

func (a *agenda) isNeeded(i int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.isSettled(a.scenarios[i])
}

// isSettled reports whether a lock-order scenario has a stage that leads nowhere, or is about a cycle that has its witness.
func (a *agenda) isSettled(s *scenario) bool {
	explains := func(f Fault) bool {
		return f.Kind == LockOrder && f.Caveat == Certain &&
			slices.EqualFunc(f.scenario.stages, s.stages, func(a, b stage) bool { return a.holds == b.holds })
	}
	return s.isCycle() && (slices.ContainsFunc(s.stages, func(st stage) bool { return a.unreached[st] }) || slices.ContainsFunc(a.faults, explains))
}

func (a *agenda) finish(i int, r *result) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.results[i] = r; a.accepted < len(a.results) && a.results[a.accepted] != nil; a.accepted++ {
		s, r := a.scenarios[a.accepted], a.results[a.accepted]
		if a.isSettled(s) {
			continue
		}
		if s.isCycle() && r.nested < len(s.stages) {
			a.unreached[s.stages[r.nested]] = true
		}
		a.faults, a.efforts = append(a.faults, r.faults...), append(a.efforts, r.effort)
	}
}
