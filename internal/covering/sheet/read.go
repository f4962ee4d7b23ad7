package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqvet/seqvet/internal/covering"
)

const (
	maxBytes = 16 << 20
	maxLines = covering.MaxRows + 100 // some may be titles and notes
)

var errRows = fmt.Errorf("the file has more than the limit of %d rows", covering.MaxRows)

// A Table is what a file holds.
type Table struct {
	Events  []covering.Event
	Rows    []Line
	Skipped []int // the lines that are titles, headings or notes
}

// A Line is a record of the file, without its empty cells.
type Line struct {
	Number int
	Cells  []string
}

// Read reads a table as people save one: with any common separator, and perhaps
// a title, a heading and a first column that numbers the tests. Without events,
// it takes those on which most rows agree.
func Read(r io.Reader, events []covering.Event) (*Table, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d MB", maxBytes>>20)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New(`the file is not UTF-8 text; save it as "CSV UTF-8"`)
	}
	text := strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n").Replace(string(data))

	var best reading
	for _, separator := range ",;\t|" {
		if best.agree > 0 && best.agree == len(best.lines) {
			break
		}
		lines, err := split(text, separator)
		if err != nil {
			return nil, err
		}
		for _, numbered := range []bool{false, true} {
			if next := read(lines, numbered, events); next.agree > best.agree || best.lines == nil {
				best = next
			}
		}
	}
	return best.table(events)
}

func split(text string, separator rune) (lines []Line, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, true
	for len(lines) <= maxLines {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		var line Line
		line.Number, _ = reader.FieldPos(0)
		for _, cell := range record {
			if cell = strings.TrimSpace(cell); formula.MatchString(cell) {
				cell = strings.TrimPrefix(cell, "'")
			}
			if cell != "" {
				line.Cells = append(line.Cells, cell)
			}
		}
		if most := covering.MaxEvents(covering.MinStrength); len(line.Cells) > most+1 { // one may number the test
			return nil, fmt.Errorf("line %d has more than the limit of %d events", line.Number, most)
		}
		if line.Cells != nil {
			lines = append(lines, line)
		}
	}
	return nil, errRows
}

// A reading is one guess at the file's layout.
type reading struct {
	lines  []Line
	labels []string        // by line: the cell that numbers it, if there is such a column
	names  []string        // of the events, sorted
	agree  int             // how many lines hold just those
	lower  map[string]bool // the names in lower case
}

func read(lines []Line, numbered bool, events []covering.Event) (r reading) {
	for _, event := range events {
		r.names = append(r.names, nameOf(event.Label(0)))
	}
	slices.Sort(r.names)
	votes, seen := map[string]int{}, map[string]bool{}
	for _, line := range lines {
		line.Cells = words(line.Cells)
		label := ""
		if numbered && len(line.Cells) > 1 {
			label, line.Cells = line.Cells[0], words(line.Cells[1:])
		}
		r.lines, r.labels = append(r.lines, line), append(r.labels, label)
		names := each(line.Cells, nameOf)
		slices.Sort(names)
		if len(names) < 2 || events != nil && !slices.Equal(names, r.names) || events == nil && len(slices.Compact(names)) < len(names) {
			continue
		}
		if numbered && seen[label] {
			return reading{} // the first column holds events after all
		}
		seen[label] = true
		key := strings.Join(names, "\x00")
		if votes[key]++; votes[key] > r.agree || votes[key] == r.agree && len(names) >= len(r.names) {
			r.names, r.agree = names, votes[key]
		}
	}
	return r
}

// words splits a row that is written in one cell.
func words(cells []string) []string {
	if len(cells) == 1 {
		return strings.Fields(cells[0])
	}
	return cells
}

func nameOf(label string) string {
	if name, _, _ := strings.Cut(label, "="); name != "" {
		return name
	}
	return label
}

func (r reading) table(events []covering.Event) (*Table, error) {
	table := &Table{Events: events}
	r.lower = map[string]bool{}
	for _, name := range r.names {
		r.lower[strings.ToLower(name)] = true
	}
	for i, line := range r.lines {
		if r.isRow(i, len(table.Rows) > 0) {
			table.Rows = append(table.Rows, line)
		} else {
			table.Skipped = append(table.Skipped, line.Number)
		}
	}
	if len(table.Rows) > covering.MaxRows {
		return nil, errRows
	}
	if len(table.Rows) == 0 && events != nil && len(r.lines) > 0 {
		return nil, fmt.Errorf("no line holds the given events; line %d has %.80q", r.lines[0].Number, strings.Join(r.lines[0].Cells, ", "))
	}
	if len(table.Rows) == 0 && events == nil {
		return nil, errors.New("no line holds an order of two or more different events")
	}
	if events == nil {
		table.Events = r.infer(table.Rows)
	}
	return table, nil
}

// isRow tells a row from a title or a note. A faulty row is still a row, so that its fault is reported.
func (r reading) isRow(i int, begun bool) bool {
	known := 0
	for _, cell := range r.lines[i].Cells {
		// A cell in another case may be a heading or an event, so it must be reported.
		if r.lower[strings.ToLower(nameOf(cell))] {
			known++
		}
	}
	if begun {
		return known > 1 || known == len(r.lines[i].Cells)
	}
	// In "Test,1,2,3" above numbered rows, the numbers are headings even if they name events too.
	const digits = "0123456789"
	if i+1 < len(r.lines) && !strings.ContainsAny(r.labels[i], digits) && strings.ContainsAny(r.labels[len(r.lines)-1], digits) && r.counts(i) {
		return false
	}
	return 2*known > len(r.names) || known > 1 && known == len(r.lines[i].Cells)
}

// counts reports whether the line's cells are 1, 2, 3 and so on.
func (r reading) counts(i int) bool {
	for j, cell := range r.lines[i].Cells {
		if cell != fmt.Sprint(j+1) {
			return false
		}
	}
	return true
}

func (r reading) knows(cell string) bool {
	_, found := slices.BinarySearch(r.names, nameOf(cell))
	return found
}

// infer returns the events and their values, in the order in which they first occur.
func (r reading) infer(rows []Line) (events []covering.Event) {
	index, seen := map[string]int{}, map[string]bool{}
	for _, row := range rows {
		for _, cell := range row.Cells {
			if seen[cell] || !r.knows(cell) {
				continue
			}
			seen[cell] = true
			name := nameOf(cell)
			if _, ok := index[name]; !ok {
				index[name], events = len(events), append(events, covering.Event{Name: name})
			}
			if event := &events[index[name]]; cell != name {
				event.Values = append(event.Values, cell[len(name)+1:])
			}
		}
	}
	return events
}
