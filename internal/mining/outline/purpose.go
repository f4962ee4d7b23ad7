package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A purpose is what a file says about how much a leak in it matters.
type purpose struct {
	harness bool
	tool    bool
	file    *token.File
	waived  map[int]bool // by line
}

var (
	testFolder  = regexp.MustCompile(`/(e2e|([^/]*[_-])?tests?|testing|test[_-]?(util|helper|lib|suite|support)s?|bench(marks?)?)(/|$)`)
	toolFolder  = regexp.MustCompile(`/(t|_?examples?|tools?|scripts?|hack|dev)(/|$)`)
	testLibrary = regexp.MustCompile(`^"(testing|gopkg.in/check.v1|github.com/(stretchr/testify|onsi/(ginkgo|gomega))\b.*)"$`)
	waiver      = regexp.MustCompile(`nolint: ?[\w, ]*\b(bodyclose|sqlclosecheck|rowserrcheck|lostcancel|govet|spancheck)\b`)
	commandType = regexp.MustCompile(`^github.com/(spf13/cobra\.Command|urfave/cli(/v\d+)?\.(Context|Command)|alecthomas/kong\.Context)$`)
)

func purposes(pass *analysis.Pass) map[*token.File]purpose {
	folder := ""
	if pass.Module != nil && pass.Module.Path != "" {
		folder = strings.TrimPrefix(pass.Pkg.Path(), pass.Module.Path)
	}
	inTestFolder, inToolFolder := testFolder.MatchString(folder), pass.Pkg.Name() == "main" && toolFolder.MatchString(folder)
	all := map[*token.File]purpose{}
	for _, file := range pass.Files {
		p := purpose{file: pass.Fset.File(file.FileStart), tool: inToolFolder, waived: map[int]bool{}}
		p.harness = inTestFolder || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return testLibrary.MatchString(spec.Path.Value) })
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.Contains(comment.Text, "nolint") && waiver.MatchString(comment.Text) {
					p.waived[p.line(comment.Pos())] = true
				}
			}
		}
		all[p.file] = p
	}
	return all
}

func (p purpose) line(pos token.Pos) int { return p.file.PositionFor(pos, false).Line }

// waives reports whether a comment on or above the call silences one of the linters that know a single rule.
func (p purpose) waives(call *ast.CallExpr) bool {
	return len(p.waived) > 0 && (p.waived[p.line(call.Pos())] || p.waived[p.line(call.Pos())-1] || p.waived[p.line(call.End())])
}

// isCommand reports whether a command-line library would run the function as a command.
func isCommand(signature *types.Signature) bool {
	for param := range signature.Params().Variables() {
		if name := ssax.TypeName(param.Type()); strings.HasPrefix(name, "github.com/") && commandType.MatchString(name) {
			return signature.Results().Len() == 0 || signature.Results().Len() == 1 && classOf(signature.Results().At(0).Type()) == Error
		}
	}
	return false
}
