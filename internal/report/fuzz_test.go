package report

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/seqvet/seqvet/internal/directive"
)

// FuzzParseIgnore checks that an ignore hides only known kinds that it names, and only with a reason.
func FuzzParseIgnore(f *testing.F) {
	for _, args := range []string{
		"seqdirective why", "SeqDirective/Unused , seqdirective: why", "seqdirective // why", "seqdirective", "seqdirective, why", ", why", "",
		"seqdirective ,", "seqdirective,",
	} {
		f.Add(args)
	}
	f.Fuzz(func(t *testing.T, args string) {
		d, _ := directive.Parse(&ast.Comment{Slash: 1, Text: "//seqvet:ignore " + args})
		names, err := ParseIgnore(d)
		if (err == nil) == (names == nil) {
			t.Fatalf("got %q and %v", names, err)
		}
		rest := strings.ToLower(d.Args)
		for _, name := range names {
			var written bool
			if _, rest, written = strings.Cut(rest, name); !written || !slices.Contains(Names(), name) {
				t.Fatalf("it hides %q", name)
			}
		}
		if err == nil && !d.Remark && strings.Trim(rest, " \t,:") == "" {
			t.Fatal("it needs no reason")
		}
	})
}
