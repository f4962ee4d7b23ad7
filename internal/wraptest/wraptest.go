// Package wraptest reruns tests with counters that start just before their wrap.
//
// Every access of a counter, and of the variables that hold copies of it, is
// routed through package probe in an overlay, and each package's tests are
// compiled once. A first run of each test shows how far it advances each counter.
// Further runs put the wrap at the start, middle and end of that stretch, for all
// counters at once. A failure counts only if it repeats with one family shifted,
// and if the test passes from mid-range.
package wraptest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/counters"
)

// Options says which tests to run, and how.
type Options struct {
	Dir      string
	Tags     string
	Patterns []string
	Run      string // matches the names of top-level tests
	Short    bool
	Timeout  time.Duration // of one run of one test

	Progress func(line string)
	// Analyze returns the analyzer's result for each package and test package.
	Analyze func(patterns []string, analyzer *analysis.Analyzer) ([]any, error)
}

// An Outcome is what became of a counter.
type Outcome string

// The outcomes.
const (
	Passed       Outcome = "wrapped and passed"
	Fails        Outcome = "fails at the wrap"
	NeverWrapped Outcome = "never wrapped"
	Unjudged     Outcome = "cannot be judged"
)

// A Result is the outcome for one counter.
type Result struct {
	Counter *counters.Counter
	Outcome Outcome
	Detail  string

	Package, Test, Output string // of the test that fails

	family   int
	advanced bool     // some test advances it
	passed   []string // the tests that took it through its wrap
	excuses  []string // why other tests say nothing
}

type session struct {
	Options
	folder  string
	results []*Result // a counter's number is its index
	err     error     // trouble with the machine, which no test is blamed for
}

func (s *session) progress(format string, args ...any) { s.Progress(fmt.Sprintf(format, args...)) }

// Run tests the counters. It leaves no file or process behind, also when ctx is cancelled.
func Run(ctx context.Context, chosen []*counters.Counter, options Options) (results []*Result, err error) {
	s := &session{Options: options}
	targets := s.plan(chosen)
	if len(targets) == 0 {
		return s.results, nil
	}
	if s.folder, err = os.MkdirTemp("", "seqvet"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.folder)) }()

	programs, parts, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	flags, refused, err := s.writeOverlay(parts, targets)
	if err != nil {
		return nil, err
	}
	homes := map[string]bool{}
	for _, r := range s.open(nil) {
		if why := refused[targets[siteOf(r.Counter.Position)]]; why != "" {
			r.Outcome, r.Detail = Unjudged, "its start cannot be moved, because "+why
		} else {
			homes[r.Counter.Package] = true
		}
	}
	tests, err := s.buildTests(ctx, programs, homes, flags)
	if err != nil {
		return nil, err
	}
	if len(tests) == 0 && len(homes) > 0 && s.Run != "" {
		return nil, fmt.Errorf("no test that could reach a counter matches -run %s", s.Run)
	}
	for i, t := range tests {
		s.progress("[%d/%d] %s %s", i+1, len(tests), t.pkg, t.name)
		if s.try(ctx, t); ctx.Err() != nil || s.err != nil {
			return nil, cmp.Or(ctx.Err(), s.err)
		}
	}
	for _, r := range s.open(nil) {
		r.conclude()
	}
	return s.results, nil
}

// plan numbers the counters and their families, and returns what has to be rewritten.
func (s *session) plan(chosen []*counters.Counter) map[site]*target {
	targets := map[site]*target{}
	var families []*counters.Family
	for i, c := range chosen {
		r := &Result{Counter: c}
		if s.results = append(s.results, r); c.Unseedable != "" {
			r.Outcome, r.Detail = Unjudged, c.Unseedable
			continue
		}
		if r.family = slices.Index(families, c.Family); r.family < 0 {
			r.family, families = len(families), append(families, c.Family)
			// Copies of the time of day start at zero, far from their clock, and may stay so.
			for j := 0; (!c.IsClock || c.FromZero) && j < len(c.Family.Members); j++ {
				targets[siteOf(c.Family.Members[j].Position)] = &target{Member: c.Family.Members[j], counter: -1, family: r.family}
			}
			for _, clock := range c.Family.Clocks {
				targets[siteOf(clock.Position)] = &target{counter: -1, family: r.family, clock: clock}
			}
		}
		if t := targets[siteOf(c.Position)]; t != nil {
			t.counter = i
		} else {
			r.Outcome, r.Detail = Unjudged, "its declaration is outside the code that can be rewritten"
		}
	}
	return targets
}

// open returns the results that have no outcome yet and, if keep is not nil, that it accepts.
func (s *session) open(keep func(counter int, r *Result) bool) (open []*Result) {
	for i, r := range s.results {
		if r.Outcome == "" && (keep == nil || keep(i, r)) {
			open = append(open, r)
		}
	}
	return open
}

// try runs the test as it is, and then across the wrap of each family that it advances.
func (s *session) try(ctx context.Context, t *test) {
	if len(s.open(nil)) == 0 {
		return
	}
	survey := s.runTest(ctx, t, "")
	advanced := s.open(func(counter int, _ *Result) bool { return survey.reach[counter].highest > survey.reach[counter].lowest })
	for _, r := range advanced {
		r.advanced = true
	}
	if survey.failure != "" {
		s.progress("\tskipped: it %s with no counter shifted", survey.failure)
		excuse(advanced, "%s %s with no counter shifted", t.name, survey.failure)
		return
	}
	var families [][]*Result
	for _, r := range advanced {
		if i := slices.IndexFunc(families, func(family []*Result) bool { return family[0].family == r.family }); i >= 0 {
			families[i] = append(families[i], r)
		} else {
			families = append(families, []*Result{r})
		}
	}
	if len(families) > 1 && s.passTogether(ctx, t, families, survey.reach) {
		return
	}
	for i := 0; i < len(families) && ctx.Err() == nil; i++ {
		s.tryFamily(ctx, t, families[i], survey)
	}
}

// passTogether takes all families through their wraps in the same runs. Most
// tests pass, and only a failure has to be traced to one family.
func (s *session) passTogether(ctx context.Context, t *test, families [][]*Result, reaches map[int]reach) bool {
	var plans []string
	for _, family := range families {
		for i, pivot := range s.pivots(family, reaches) {
			if i == len(plans) {
				plans = append(plans, "")
			}
			plans[i] += shiftTo(family, wrapOf(family[0].Counter), pivot)
		}
	}
	s.progress("\t%s and %d more wrap together", families[0][0].Counter.Name, len(families)-1)
	crossed := map[*Result]bool{}
	for _, plan := range plans {
		attempt := s.runTest(ctx, t, plan)
		if attempt.failure != "" {
			s.progress("\tit %s; trying one at a time", attempt.failure)
			return false
		}
		for _, r := range s.open(func(counter int, _ *Result) bool { return attempt.reach[counter].crossed }) {
			crossed[r] = true
		}
	}
	for r := range crossed {
		r.passed = append(r.passed, t.name)
	}
	return true
}

// shiftTo returns the plan under which the family's value is point when its raw value is the pivot.
func shiftTo(family []*Result, point, pivot uint64) string {
	return fmt.Sprintln(family[0].family, point-pivot, pivot)
}

// wrapOf returns the first value past the counter's largest.
func wrapOf(c *counters.Counter) uint64 {
	if c.Signed {
		return 1 << (c.Bits - 1)
	}
	return 1 << c.Bits
}

func excuse(results []*Result, format string, args ...any) {
	for _, r := range results {
		r.excuses = append(r.excuses, fmt.Sprintf(format, args...))
	}
}

// pivots returns the raw values at which to put the wrap: after the first step,
// half-way, and at the last step of each counter.
func (s *session) pivots(family []*Result, reaches map[int]reach) (pivots []uint64) {
	for _, r := range family {
		seen := reaches[slices.Index(s.results, r)]
		// A control run must not get to the wrap itself.
		span := min(seen.highest-seen.lowest, uint64(1)<<(r.Counter.Bits-3))
		pivots = append(pivots, seen.lowest+(span+1)/2, seen.lowest+1)
		if !r.Counter.IsClock { // no two runs take equally long
			pivots = append(pivots, seen.lowest+span)
		}
	}
	slices.Sort(pivots)
	return slices.Compact(pivots)
}

func (s *session) tryFamily(ctx context.Context, t *test, family []*Result, survey run) {
	c := family[0].Counter
	quarter := uint64(1) << (c.Bits - 2)
	// Controls differ from the wrap in their top bits alone, so that alignment is the same.
	wrap, controls := wrapOf(c), []uint64{quarter, 3 * quarter}
	if c.Signed {
		controls = controls[:1]
	}
	crossed := map[*Result]bool{}
	pivots := s.pivots(family, survey.reach)
	for _, pivot := range pivots {
		step := pivot - pivots[0] + 1
		s.progress("\t%s wraps at step %d", c.Name, step)
		runAt := func(point uint64) run { return s.runTest(ctx, t, shiftTo(family, point, pivot)) }
		attempt := runAt(wrap)
		wrapped := s.open(func(counter int, r *Result) bool { return slices.Contains(family, r) && attempt.reach[counter].crossed })
		if attempt.failure == "" {
			for _, r := range wrapped {
				crossed[r] = true
			}
			continue
		}
		if attempt.hung && survey.took > s.Timeout/4 {
			excuse(family, "%s ran out of time, but is slow anyway; raise -timeout", t.name)
			return
		}
		s.progress("\tit %s; trying from mid-range", attempt.failure)
		switch {
		case slices.ContainsFunc(controls, func(point uint64) bool { return runAt(point).failure != "" }):
			excuse(family, "%s also fails from mid-range, so it expects the usual start", t.name)
		case !attempt.hung && runAt(wrap).failure == "":
			excuse(family, "%s failed at the wrap once, but not again", t.name)
		default:
			if len(wrapped) == 0 { // a sum such as last+5 gets there before the counter does
				wrapped = family
			}
			for _, r := range wrapped {
				r.Outcome, r.Package, r.Test, r.Output = Fails, t.pkg, t.name, excerpt(attempt.output)
				r.Detail = fmt.Sprintf("%s %s when the wrap comes at step %d, and passes from mid-range", t.name, attempt.failure, step)
			}
			excuse(family, "%s fails at the wrap of %s first", t.name, wrapped[0].Counter.Name)
		}
		return
	}
	for r := range crossed {
		r.passed = append(r.passed, t.name)
	}
}

func (r *Result) conclude() {
	switch {
	case len(r.passed) > 0:
		r.Outcome, r.Detail = Passed, r.passed[0]+more(len(r.passed)-1, " and %d more")+more(len(r.excuses), "; %d could not be judged")
	case len(r.excuses) > 0:
		r.Outcome, r.Detail = Unjudged, r.excuses[0]+more(len(r.excuses)-1, " (and %d more)")
	case r.advanced:
		r.Outcome, r.Detail = NeverWrapped, "tests advance it, but none got through the wrap when it was shifted"
	default:
		r.Outcome, r.Detail = NeverWrapped, "no test advances it"
	}
}

func more(n int, format string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}
