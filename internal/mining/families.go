package mining

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/paths"
	"github.com/seqvet/seqvet/internal/mining/rule"
	"github.com/seqvet/seqvet/internal/ssax"
)

var receiver = rule.Subject{Role: rule.Receiver}

// minePairs mines the families that relate two methods of one object. It follows mineReleases.
func (m *miner) minePairs(links []link) {
	confirmed := m.eased(2, 0.8)
	opens := map[string]*rule.Rule{}
	for _, r := range m.Rules {
		opens[r.Call] = r
	}
	before := map[string]*rule.Rule{} // by family and call
	need := func(family rule.Family, l link, why string) {
		key := l.second.Name + " " + string(family)
		if before[key] == nil {
			before[key] = &rule.Rule{Family: family, Call: l.second.Name, On: l.on, Why: why}
		}
		before[key].Needs = append(before[key].Needs, l.first.Name)
	}
	for _, l := range links {
		if l.on != receiver && l.on.Role != rule.Nothing || l.on == receiver && !l.second.Method || m.links[l].functions < 2 {
			continue
		}
		first, second, often := l.first.Callee, l.second.Callee, m.links[l].functions >= confirmed.Support
		opened := opens[first.Name]
		if p := m.prepares(first, second); p.strength == proved && (opened == nil || !opened.MetBy(second, false) || !paths.IsReleaseName(second.Short) && !l.second.deferred && m.crashes(second)) {
			need(rule.Before, l, p.why)
		} else if opened != nil && opened.On == l.on && !opened.MetBy(second, false) && m.links[l].functions >= m.Support && m.isOpaque(first) && paths.IsAcquireName(first.Short) {
			need(rule.Before, l, fmt.Sprintf("%s is used between %s and %s", second.Short, first.Short, rule.Spoken(opened.Needs[0])))
		}
		if p := m.guards(first, second); p.strength == proved && l.on == receiver && isTest(l.first) {
			need(rule.Guard, l, p.why)
		}
		if often {
			m.mineOrder(l, confirmed)
		}
		if l.on == receiver {
			m.mineLoop(l)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		r, t := before[key], confirmed
		if m.isOpaque(m.calls[r.Needs[0]].Callee) && r.Family == rule.Before {
			t = m.Thresholds
		} else if r.Family == rule.Guard {
			t.Support = m.Support // there are many ways to know what a guard would say
		}
		m.propose(r, m.calls[r.Call], t)
	}
}

func (r *reader) crashes(callee *outline.Callee) bool {
	return hasKind(r.effects(callee, 0), outline.Panics)
}

// isTest reports whether the call's result mostly decides a branch.
func isTest(c *call) bool {
	tests := 0
	for _, site := range c.sites {
		cond, result := site.Bodies[site.Body].Blocks[site.Block].Cond, site.Event().Result
		if result != outline.Nothing && (cond.Key == result || cond.X == result || cond.Y == result) {
			tests++
		}
	}
	return 2*tests > len(c.sites)
}

// isOpaque reports whether the callee's code shows nothing: it is an interface, a dependency or a stub.
func (r *reader) isOpaque(callee *outline.Callee) bool {
	return !changes(r.effects(callee, helperDepth))
}

func (m *miner) mineOrder(l link, confirmed Thresholds) {
	use, last := l.first.Callee, l.second.Callee
	if paths.IsReleaseName(use.Short) && paths.IsReleaseName(last.Short) && use.Short != "Flush" {
		return
	}
	r := &rule.Rule{Family: rule.Order, On: l.on, Needs: []string{use.Name}}
	if p := m.ends(use, last); p.strength == proved {
		r.Why = p.why
		m.propose(r, l.second, confirmed)
	} else if last.Short == "Close" && m.isOpaque(last) && !paths.IsAcquireName(use.Short) && (len(use.Results) != 1 || returnsError(use) || use.Short == "Read") && !isErrGetter(use) {
		r.Why = "Close ends the use of an object"
		m.propose(r, l.second, m.Thresholds)
	}
}

func isErrGetter(callee *outline.Callee) bool {
	return len(callee.Params) == 1 && len(callee.Results) == 1 && returnsError(callee) && strings.Contains(callee.Short, "Err")
}

// drivesLoop reports whether the callee says when to go on, or returns an iterator.
func drivesLoop(callee *outline.Callee) bool {
	last := len(callee.Results) - 1
	return last >= 0 && callee.Results[last].Class == outline.Bool || last == 0 && callee.Results[0].Class == outline.Function
}

func (m *miner) mineLoop(l link) {
	next, err := l.first.Callee, l.second.Callee
	if !drivesLoop(next) || len(err.Params) != 1 || len(err.Results) != 1 || !returnsError(err) {
		return
	}
	r := &rule.Rule{Family: rule.Loop, On: receiver, Needs: []string{err.Name}}
	if p := m.keepsError(next, err); p.strength == proved && !paths.IsReleaseName(err.Short) {
		r.Why = p.why
		m.propose(r, l.first, m.eased(3, 0.6))
	} else if isErrGetter(err) {
		r.Why = fmt.Sprintf("%s tells why %s stopped, by its name", err.Short, next.Short)
		m.propose(r, l.first, m.eased(2, 1))
	}
}

// mineChecked finds the calls that may do nothing, and say so only through their result.
func (m *miner) mineChecked(c *call) {
	if len(c.Results) == 0 || len(c.sites) == 0 || c.deferred || paths.IsReleaseName(c.Short) {
		return
	}
	effects := m.effects(c.Callee, 1)
	r := &rule.Rule{Family: rule.Checked, Why: fmt.Sprintf("%s can refuse, and only its result says so", c.Short)}
	switch refuses, class := hasKind(effects, outline.Refuses) && changes(effects), c.Results[len(c.Results)-1].Class; {
	case len(c.Results) > 1 && class == outline.Bool, len(c.Results) == 1 && class.Refers():
		// Callers often know that a mere look-up will succeed.
		if own := m.effects(c.Callee, 0); hasKind(own, outline.Refuses) {
			r.Optional = !slices.ContainsFunc(own, func(e outline.Effect) bool {
				return e.Kind.Changes() && e.IsField() && !outline.Has(own, e.State, outline.Initializes)
			})
			m.propose(r, c, m.Thresholds)
		}
	case len(c.Results) > 1:
	case class == outline.Bool && refuses && hasKind(effects, outline.Accepts):
		m.propose(r, c, m.eased(2, 1))
	case class == outline.Bool && strings.HasPrefix(c.Short, "Try"), class == outline.Error && refuses && !ssax.IsStandard(c.Pkg):
		m.propose(r, c, m.Thresholds)
	}
}

// mineRanges finds the integer arguments that callers compare before they pass them.
func (m *miner) mineRanges(c *call) {
	if len(c.sites) == 0 {
		return
	}
	effects := m.effects(c.Callee, 0)
	for i, param := range c.Params {
		state := outline.ParamState(i)
		if param.Class != outline.Integer || !outline.Has(effects, state, outline.Bounds) || outline.Has(effects, state, outline.Tests) {
			continue
		}
		on := rule.Subject{Role: rule.Argument, Index: i}
		if c.Method {
			on.Index--
		}
		why := fmt.Sprintf("%s indexes by it, divides by it or narrows it, and does not check it", c.Short)
		m.propose(&rule.Rule{Family: rule.Guard, On: on, Needs: []string{outline.Comparison}, Why: why}, c, m.eased(2, 1))
	}
}
