package testgen

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/seqvet/seqvet/internal/covering"
	"github.com/seqvet/seqvet/internal/directive"
	"github.com/seqvet/seqvet/internal/spell"
)

// A chain is one //seqvet:before: each event of a group precedes those of the later groups.
type chain struct {
	groups [][]string
	source directive.Directive
}

// demands is what a block asks of its rows.
type demands struct {
	strength int // 0 for the default
	before   []chain
}

func (d *demands) setStrength(text string) (err error) {
	if d.strength, err = strconv.Atoi(text); err != nil || d.strength < covering.MinStrength || d.strength > covering.MaxStrength {
		return fmt.Errorf("strength=%s is not supported; choose %d to %d", text, covering.MinStrength, covering.MaxStrength)
	}
	return nil
}

// groups returns a group for each name in the directive: itself, or for "*" all events that it does not name.
func groups(d directive.Directive, events []string) (found [][]string, err error) {
	words := names(d)
	if len(words) < 2 {
		return nil, fmt.Errorf("//seqvet:%s needs two or more names", d.Name)
	}
	for i, word := range words {
		switch {
		case slices.Contains(words[:i], word):
			return nil, fmt.Errorf("//seqvet:%s names %s twice", d.Name, word)
		case word == "*":
			found = append(found, slices.DeleteFunc(slices.Clone(events), func(name string) bool { return slices.Contains(words, name) }))
		case slices.Contains(events, word):
			found = append(found, []string{word})
		default:
			return nil, unknownEvent(d, word, events)
		}
	}
	return found, nil
}

func unknownEvent(d directive.Directive, word string, events []string) error {
	return fmt.Errorf("//seqvet:%s names %s, which is no event of this table%s", d.Name, word, spell.Hint(word, events))
}

func (d *demands) addBefore(source directive.Directive, events []string) error {
	found, err := groups(source, events)
	d.before = append(d.before, chain{found, source})
	return err
}

// links joins each group to the next that has an event in the table, and leaves the rest to transitivity.
func (c chain) links(copies map[string][]int) (pairs [][2]int) {
	var earlier []int
	for _, group := range c.groups {
		var later []int
		for _, name := range group {
			later = append(later, copies[name]...)
		}
		for _, second := range later {
			for _, first := range earlier {
				pairs = append(pairs, [2]int{first, second})
			}
		}
		if later != nil {
			earlier = later
		}
	}
	return pairs
}

// problem returns what rows of the events must cover, or the fault of the directive that is to blame.
func (d *demands) problem(head directive.Directive, events []covering.Event) (*covering.Problem, *Fault) {
	const usual = 3
	spec := covering.Spec{Events: events, Strength: d.strength}
	if d.strength == 0 {
		if spec.Strength = usual; len(events) < usual || len(events) > covering.MaxEvents(usual) {
			spec.Strength = covering.MinStrength
		}
	}
	copies := map[string][]int{}
	var sources []directive.Directive
	for i, event := range events {
		name := declared(event.Name)
		if earlier := copies[name]; earlier != nil && name != event.Name {
			spec.Before, sources = append(spec.Before, [2]int{earlier[0], i}), append(sources, head)
		}
		copies[name] = append(copies[name], i)
	}
	for _, c := range d.before {
		for _, pair := range c.links(copies) {
			spec.Before, sources = append(spec.Before, pair), append(sources, c.source)
		}
	}
	problem, err := covering.New(spec)
	if err == nil {
		return problem, nil
	}
	if cycle, ok := errors.AsType[*covering.CycleError](err); ok {
		head = sources[cycle.Constraint]
	}
	return nil, new(faultf(BadDirective, head, "%v", err))
}
