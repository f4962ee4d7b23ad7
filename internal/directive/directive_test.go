package directive

import (
	"go/ast"
	"strings"
	"testing"
)

// FuzzParse checks that the arguments stand at their position, and that the usual spelling reads the same.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"//seqvet:order New", "// SeqVet :\tIgnore  callpattern // why", "//seqvet:", "//seqvet:ignor x", "// seqvet: is a linter",
		"//seqvet:values WithURL \"a://b\" //", "/*seqvet:order*/", "//ſeqvet:skip\u00a0\u00a0A",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := Parse(&ast.Comment{Slash: 1, Text: text})
		if !ok {
			if strings.HasPrefix(text, "//seqvet:") {
				t.Fatal("it is passed over")
			}
			return
		}
		if !strings.HasPrefix(text[d.ArgsPos-d.Pos:], d.Args) {
			t.Fatalf("%q is not at offset %d", d.Args, d.ArgsPos-d.Pos)
		}
		if again, _ := Parse(&ast.Comment{Slash: 1, Text: "//seqvet:" + d.Name + " " + d.Args}); d.Known() && (again.Name != d.Name || again.Args != d.Args) {
			t.Fatalf("first %+v, then %+v", d, again)
		}
	})
}
