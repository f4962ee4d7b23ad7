package sheet

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/seqvet/seqvet/internal/covering"
)

// FuzzRead checks that a file is refused, or has rows that can be judged and measured.
func FuzzRead(f *testing.F) {
	for _, text := range []string{"a,b\nb,a\n", "Test;1;2\n1;a=1;b\n2;b;a=2\n", "| 1 | a b |\n", "\"a\nb\",'=c\n", "a,a=\n", "a\tb\n\nnote"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read(strings.NewReader(text), nil)
		if err != nil {
			return
		}
		problem, err := covering.New(covering.Spec{Events: table.Events, Strength: 2})
		if err != nil {
			return
		}
		for _, line := range table.Rows {
			if row, err := problem.ParseRow(line.Cells); err == nil && problem.Measure([]covering.Row{row}, 1).Most != 1 {
				t.Fatalf("line %d covers nothing", line.Number)
			}
		}
	})
}

// FuzzEvents checks that -verify reads what seqvet array prints, whatever the events are called.
func FuzzEvents(f *testing.F) {
	for _, names := range [][2]string{{"open", "close"}, {"water=10,20", `a\=b`}, {"=SUM(A1)", "'-x"}, {`say "hi", twice`, "a|b;c\td"}, {"1", "2"}} {
		f.Add(names[0], names[1])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		a, errA := covering.ParseEvent(first)
		b, errB := covering.ParseEvent(second)
		problem, err := covering.New(covering.Spec{Events: []covering.Event{a, b}, Strength: 2})
		if errA != nil || errB != nil || err != nil || strings.ContainsAny(first+second, "\x00\r\uFEFF") { // reading takes those for the file's own
			return
		}
		var written, read [][]string
		for _, row := range problem.Generate() {
			written = append(written, problem.Labels(row))
		}
		table, err := Read(bytes.NewReader(CSV(written)), problem.Events)
		if err != nil {
			t.Fatalf("%q: %v", written, err)
		}
		for _, line := range table.Rows {
			read = append(read, line.Cells)
		}
		if !reflect.DeepEqual(read, written) {
			t.Fatalf("wrote %q, read %q", written, read)
		}
	})
}
