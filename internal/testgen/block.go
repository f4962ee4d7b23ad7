// Package testgen reads the directives that ask for generated tests, writes
// those tests, and verifies the ones that exist.
package testgen

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/directive"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// A Package is a type-checked package, with its test files.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
}

// comparePos orders by file name and line: files are parsed in any order, and export data has no columns.
func (p *Package) comparePos(a, b token.Pos) int {
	x, y := p.Fset.Position(a), p.Fset.Position(b)
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Line, y.Line))
}

// The categories of a Fault.
const (
	BadDirective = "seqcover/directive"
	NoTable      = "seqcover/missing"
	Stale        = "seqcover/stale"
	NoArguments  = "seqcover/arguments"
	NoContract   = "seqcover/contract"
	Drift        = "seqcover/drift"
	Unsupported  = "seqcover/unsupported"
	OtherPath    = "seqcover/path"
)

// A Fault is something wrong with a directive or its table.
type Fault = analysis.Diagnostic

func faultf(category string, d directive.Directive, format string, args ...any) Fault {
	return Fault{Category: category, Pos: d.Pos, End: d.End, Message: fmt.Sprintf(format, args...)}
}

// modifiers lists, for each directive that begins a block, those that may follow it.
var modifiers = map[string][]string{
	"order": {"before", "lastwins", "values", "unstable", "skip", "repeat"},
	"table": {"before"},
	"flow":  flow.Verbs,
}

// A Block is a directive that asks for a test or a table, with those that refine it.
type Block struct {
	Head      directive.Directive
	Modifiers []directive.Directive
	File      *ast.File
	group     *ast.CommentGroup // the head's
}

// Blocks returns the file's blocks. A modifier belongs to the head above it, or
// to the one below it in the same comment.
func Blocks(file *ast.File) (blocks []*Block, faults []Fault) {
	for _, group := range file.Comments {
		found := directive.In(group)
		own := slices.IndexFunc(found, func(d directive.Directive) bool { return modifiers[d.Name] != nil })
		var leading []directive.Directive
		for i, d := range found {
			switch d.Args = withoutReason(d.Args); {
			case modifiers[d.Name] != nil:
				blocks, leading = append(blocks, &Block{d, leading, file, group}), nil
			case headsOf(d.Name) == nil:
			case i < own:
				leading = append(leading, d)
			case len(blocks) == 0:
				faults = append(faults, faultf(BadDirective, d, "//seqvet:%s needs %s above it in this file", d.Name, strings.Join(headsOf(d.Name), " or ")))
			default:
				blocks[len(blocks)-1].Modifiers = append(blocks[len(blocks)-1].Modifiers, d)
			}
		}
	}
	for _, b := range blocks {
		b.Modifiers = slices.DeleteFunc(b.Modifiers, func(d directive.Directive) bool {
			stray := !slices.Contains(modifiers[b.Head.Name], d.Name)
			if stray {
				faults = append(faults, faultf(BadDirective, d, "//seqvet:%s does not go with //seqvet:%s", d.Name, b.Head.Name))
			}
			return stray
		})
	}
	return blocks, faults
}

func headsOf(modifier string) (heads []string) {
	for head, allowed := range modifiers {
		if slices.Contains(allowed, modifier) {
			heads = append(heads, "//seqvet:"+head)
		}
	}
	slices.Sort(heads)
	return heads
}

// Generates reports whether the block asks for a generated file.
func (b *Block) Generates() bool { return b.Head.Name != "table" }

// Target returns what the block is about, as written.
func (b *Block) Target() string { return append(split(b.Head.Args, " \t"), "")[0] }

// summary returns the directives as a generated test records them.
func (b *Block) summary() (lines []string) {
	for _, d := range append([]directive.Directive{b.Head}, b.Modifiers...) {
		lines = append(lines, d.Name+" "+strings.Join(split(d.Args, " \t"), " "))
	}
	return lines
}

// split cuts at the separators that are outside quotes and brackets, and drops empty parts.
func split(text, separators string) (parts []string) {
	start := 0
	cut := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			parts = append(parts, part)
		}
		start = end + 1
	}
	outside(text, func(i int) bool {
		if strings.IndexByte(separators, text[i]) >= 0 {
			cut(i)
		}
		return true
	})
	cut(len(text))
	return parts
}

// outside visits the bytes that are outside quotes and brackets, until visit returns false.
func outside(text string, visit func(int) bool) {
	for i, depth := 0, 0; i < len(text); i++ {
		if i > 0 && text[i-1] == '\\' && text[i] == '"' {
			continue // it opens no string, and trying each in an unclosed one is quadratic
		}
		if quoted, err := strconv.QuotedPrefix(text[i:]); err == nil {
			i += len(quoted) - 1
		} else if strings.IndexByte("([{", text[i]) >= 0 {
			depth++
		} else if strings.IndexByte(")]}", text[i]) >= 0 {
			depth--
		} else if depth == 0 && !visit(i) {
			return
		}
	}
}

// withoutReason drops a trailing " -- reason".
func withoutReason(args string) string {
	end := len(args)
	outside(args, func(i int) bool {
		if strings.HasPrefix(args[i:], "--") && (i == 0 || args[i-1] == ' ' || args[i-1] == '\t') {
			end = i
		}
		return end == len(args)
	})
	return strings.TrimSpace(args[:end])
}

// names returns the words of a directive, which people separate with spaces or commas.
func names(d directive.Directive) []string {
	words := split(d.Args, " \t,")
	for i, word := range words {
		words[i] = unquoted(word)
	}
	return words
}
