package flow

import (
	"fmt"
	"slices"
	"strings"
)

// validate finds what is wrong between lines, and puts the rules in order.
func (p *reader) validate() {
	for _, r := range slices.Concat(p.Given, p.Want) {
		if err := p.missing(r); err != nil && !p.Blank { // a draft adds what the values lack
			p.fault(r.Line, err)
		}
	}
	for _, site := range p.Sites {
		if site.OnError == Skip && site.Depth != 1 {
			p.fault(site.OnLine, fmt.Errorf("skip is for a call in one loop, which %s is not; write continue or fallback", site.Name))
		}
		if p.Ignores(site.Op.Partner) {
			p.fault(site.Line, fmt.Errorf("%s is skipped or has a stated value, so its calls are not recorded", p.PartnerName(site.Op.Partner)))
		}
	}
	if p.faults != nil {
		return
	}
	given, cycle := sorted(p.Given, buildsOn)
	if cycle == nil {
		_, cycle = sorted(slices.Concat(p.Given, p.Want), waitsFor)
	}
	if cycle != nil {
		var steps []string
		for _, r := range cycle {
			steps = append(steps, fmt.Sprintf("%s needs %s", r.Target.Path, r.Right()))
		}
		p.fault(cycle[0].Line, fmt.Errorf("the contract has a cycle: %s", strings.Join(steps, ", and ")))
	}
	p.Given = given
	p.Want, _ = sorted(p.Want, isPartOf)
}

// Ignores reports whether the contract has taken the partner out of the test's hands.
func (c *Contract) Ignores(partner Path) bool {
	return slices.ContainsFunc(c.Skipped, func(skipped Place) bool { return skipped.Path == partner }) ||
		slices.ContainsFunc(c.Given, func(r *Rule) bool { return r.Target.Path == partner && r.Values != nil })
}

// missing names the first line that the rule relies on and the contract lacks.
func (c *Contract) missing(r *Rule) (err error) {
	for _, place := range []Place{r.Target, r.Source} {
		switch site := c.Site(place.Site); {
		case place.Op == nil:
		case site == nil:
			return fmt.Errorf("%s needs %s, but no line says that it is called; add //seqvet:call %[2]s", r.Target.Path, place.Site)
		case place.Depth > site.Depth || place.IsCall && place.Depth == site.Depth:
			return fmt.Errorf("no line says how often %s is called; add //seqvet:times %[1]s = len(LIST)", place.Site)
		case place.Depth < site.Depth && !place.IsCall:
			return fmt.Errorf("%s is called for each element of a list, so it needs an index, as in %[1]s[i]", place.Site)
		}
	}
	ranges := map[string]Path{}
	r.Target.Path.lists(func(list Path, index string) {
		ranges[index] = list
		isSite := r.Target.Op != nil && !strings.Contains(string(list[len(r.Target.Site):]), ".")
		if _, stated := c.lengthRule(list); !stated && isVariable(index) && (isSite || r.Target.Output) && err == nil {
			err = fmt.Errorf("no line says how many elements %s has; add //seqvet:times %[1]s = len(LIST)", list)
		}
	})
	r.Source.Path.lists(func(list Path, index string) {
		if isVariable(index) && c.Length(list) != c.Length(ranges[index]) && err == nil {
			err = fmt.Errorf("%s goes through both %s and %s, but no //seqvet:times line makes them equally long", index, ranges[index], list)
		}
	})
	return err
}

// lengthRule returns the list that gives this one its length, which is "" if a number does.
func (c *Contract) lengthRule(list Path) (from Path, stated bool) {
	for _, rules := range [][]*Rule{c.Given, c.Want} {
		for _, r := range rules {
			if !r.Count && (r.Target.Output || r.Source.Path == "") {
				continue
			}
			if values, rest, ok := list.Match(r.Target.Path); ok && r.Count && rest == "" {
				return r.Source.Path.Bind(values), true
			} else if ok && !r.Count {
				from, stated = r.Source.Path.Bind(values)+rest, true
			}
		}
	}
	return from, stated
}

// Length returns the list whose length this one has in the end.
func (c *Contract) Length(list Path) Path {
	for range len(c.Given) + len(c.Want) { // a cycle is reported elsewhere
		from, _ := c.lengthRule(list)
		if from == "" {
			break
		}
		list = from
	}
	return list
}

// isPartOf reports whether a's target lies within b's.
func isPartOf(a, b *Rule) bool {
	return a.Target.Path.Overlaps(b.Target.Path) && len(a.Target.Path.Steps()) > len(b.Target.Path.Steps())
}

// buildsOn reports whether a needs the value that b makes.
func buildsOn(a, b *Rule) bool {
	source := a.Source.Path
	onlyLength := a.Len && len(b.Target.Path.Steps()) > len(source.Steps())
	return isPartOf(a, b) || source != "" && source.Overlaps(b.Target.Path) && !onlyLength
}

// waitsFor reports whether a needs the reply of a call that cannot be made without b.
func waitsFor(a, b *Rule) bool {
	leadsToCall := func(r *Rule) bool { return r.Target.Output || r.Target.IsCall }
	if a.Source.Output {
		return a.Source.Path.Overlaps(b.Target.Path)
	}
	return leadsToCall(a) && leadsToCall(b) && a.Source.Op != nil && !a.Source.IsCall && a.Source.Site == b.Target.Site
}

// sorted puts each rule after those that it needs, and otherwise keeps their order, or returns a cycle.
func sorted(rules []*Rule, needs func(a, b *Rule) bool) (order, cycle []*Rule) {
	done := map[*Rule]bool{}
	var visit func(r *Rule, trail []*Rule)
	visit = func(r *Rule, trail []*Rule) {
		if done[r] || cycle != nil {
			return
		}
		if start := slices.Index(trail, r); start >= 0 {
			cycle = slices.Clone(trail[start:])
			return
		}
		for _, other := range rules {
			if !done[other] && needs(r, other) {
				visit(other, append(trail, r))
			}
		}
		done[r], order = true, append(order, r)
	}
	for _, r := range rules {
		visit(r, nil)
	}
	return order, cycle
}
