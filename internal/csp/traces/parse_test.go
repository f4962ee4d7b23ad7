package traces

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func noChannels(string) bool { return false }

func expression(t *rapid.T, depth int) string {
	kind := 0
	if depth > 0 {
		kind = rapid.IntRange(0, 3).Draw(t, "kind")
	}
	switch kind {
	case 0:
		return rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "event")
	case 1:
		return expression(t, depth-1) + " " + expression(t, depth-1)
	case 2:
		return expression(t, depth-1) + "|" + expression(t, depth-1)
	}
	return "(" + expression(t, depth-1) + ")" + rapid.SampledFrom([]string{"", "?", "*", "+"}).Draw(t, "operator")
}

func TestAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := expression(t, 4)
		automaton, events, err := Parse(text, noChannels)
		if err != nil {
			t.Fatal(err)
		}
		reference := regexp.MustCompile("^(" + strings.ReplaceAll(text, " ", "") + ")$")
		monitor := NewMonitor(automaton)
		var try func(word string, state int)
		try = func(word string, state int) {
			if accepts := state != Refused && monitor.Accepts(state); accepts != reference.MatchString(word) {
				t.Fatalf("%s on %q: accepts is %t", text, word, accepts)
			}
			for label, e := range events {
				if len(word) < 4 && state == Refused {
					try(word+e.Name, Refused)
				} else if len(word) < 4 {
					try(word+e.Name, monitor.Step(state, label))
				}
			}
		}
		try("", 0)
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a (b c)? | d*", "close( ch ) ch! ch? Pay:ok Pay : ERR", "((a)+)*?", "a |", ")", "a\u00a0b", "\va", "\xff", "a:", "pkg.T.M,x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		isChannel := func(name string) bool { return strings.HasPrefix(name, "c") }
		automaton, events, err := Parse(text, isChannel)
		if list, listErr := ParseList(text); listErr == nil && err == nil && len(list) == 0 {
			t.Error("it is an empty list, and yet an expression")
		}
		if err != nil {
			return
		}
		monitor := NewMonitor(automaton)
		begins := false
		for label, e := range events {
			begins = begins || monitor.Step(0, label) != Refused
			if _, again, err := Parse(e.String(), isChannel); err != nil || len(again) != 1 || again[0] != e {
				t.Errorf("%v is read back as %v, %v", e, again, err)
			}
		}
		if !begins {
			t.Error("no event can come first")
		}
	})
}

func TestEvents(t *testing.T) {
	for text, want := range map[string][]string{
		"jobs! jobs? close( w.jobs ) Run?": {"jobs!", "jobs?", "close(w.jobs)", "Run"},
		"jobs??\tDB.Put : OK DB.Put":       {"jobs?", "DB.Put:ok", "DB.Put:err"},
		"größe (closer)":                   {"größe", "closer"},
	} {
		_, events, err := Parse(text, func(name string) bool { return name == "jobs" })
		var got []string
		for _, e := range events {
			got = append(got, e.String())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q has the events %q and the error %v; want %q", text, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a )":                           `unexpected ")"`,
		"a -> b":                        `unexpected "-"`,
		"* a":                           "where an event should be",
		"(a; b)":                        `unexpected ";"`,
		strings.Repeat("(", 500) + "a":  "levels of parentheses",
		strings.Repeat("a ", 1_000_000): "more than 2000",
	} {
		if _, _, err := Parse(text, noChannels); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v; want %q", text, err, want)
		}
	}
}
