package covering

import (
	"errors"
	"fmt"
	"strings"

	"github.com/seqvet/seqvet/internal/spell"
)

// Label names the event with one of its values, as in "water=10".
func (e Event) Label(value int) string {
	if len(e.Values) == 0 {
		return e.Name
	}
	return e.Name + "=" + e.Values[value]
}

// Labels names the row's events, in its order.
func (p *Problem) Labels(row Row) []string {
	labels := make([]string, len(row.Order))
	for i, event := range row.Order {
		labels[i] = p.Events[event].Label(row.Value(event))
	}
	return labels
}

type level struct{ event, value int }

// index maps the labels back, and refuses two that read alike.
func (p *Problem) index() error {
	p.labelled = map[string]level{}
	for i, event := range p.Events {
		for value := range p.levels(i) {
			if _, taken := p.labelled[event.Label(value)]; taken {
				return fmt.Errorf("%q names two events", event.Label(value))
			}
			p.labelled[event.Label(value)] = level{i, value}
		}
	}
	return nil
}

// Knows reports whether the label is one of the problem's.
func (p *Problem) Knows(label string) bool {
	_, known := p.labelled[label]
	return known
}

// An unknownLabel looks for the nearest name only if it is shown: a table may have thousands of faulty rows.
type unknownLabel struct {
	label   string
	problem *Problem
}

func (e unknownLabel) Error() string {
	return fmt.Sprintf("%q is no event%s", e.label, spell.Hint(e.label, e.problem.allLabels()))
}

// ParseRow is the inverse of Labels. With an error it returns what it could use
// of the labels, which is fit for Adapt.
func (p *Problem) ParseRow(labels []string) (row Row, err error) {
	row.Values = make([]int, p.n)
	seen := make([]bool, p.n)
	for _, label := range labels {
		found, known := p.labelled[label]
		switch {
		case !known && err == nil:
			err = unknownLabel{label, p}
		case known && seen[found.event] && err == nil:
			err = fmt.Errorf("%s occurs twice", p.Events[found.event].Name)
		case known && !seen[found.event]:
			row.Order, row.Values[found.event], seen[found.event] = append(row.Order, found.event), found.value, true
		}
	}
	if err != nil {
		return row, err
	}
	return row, p.CheckRow(row)
}

func (p *Problem) allLabels() (labels []string) {
	for i, event := range p.Events {
		for value := range p.levels(i) {
			labels = append(labels, event.Label(value))
		}
	}
	return labels
}

// ParseEvent reads "name" or "name=value,value". A backslash makes the next "="
// or "," text, and a name that begins with "=" is text throughout.
func ParseEvent(text string) (Event, error) {
	if strings.HasPrefix(text, "=") {
		return Event{Name: strings.TrimSpace(text)}, nil
	}
	name, values, found := cutUnescaped(text, '=')
	event := Event{Name: unescape(name)}
	if found {
		event.Values = SplitList(values)
	}
	for _, value := range event.Values {
		if value == "" {
			return event, errors.New("event " + event.Name + ` has an empty value; write \= for a plain equals sign`)
		}
	}
	return event, nil
}

// SplitList splits at the commas that have no backslash before them.
func SplitList(text string) (items []string) {
	for more := true; more; {
		var item string
		item, text, more = cutUnescaped(text, ',')
		items = append(items, unescape(item))
	}
	return items
}

func cutUnescaped(text string, separator byte) (before, after string, found bool) {
	for i := range len(text) {
		if text[i] == separator && (i == 0 || text[i-1] != '\\') {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

var unescaper = strings.NewReplacer(`\,`, ",", `\=`, "=")

func unescape(text string) string { return strings.TrimSpace(unescaper.Replace(text)) }
