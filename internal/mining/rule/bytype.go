package rule

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/ssax"
)

// Closers is the group of the rule about any result that has a method Close.
const Closers = "closers"

// modelCalls names a built-in rule for each of the standard library's resources.
// A type that embeds one is known by the Close that it gets from it.
var modelCalls = map[string]string{
	"os.File.Close":           "os.Open",
	"net.Conn.Close":          "net.Dial",
	"net.conn.Close":          "net.Dial",
	"net.Listener.Close":      "net.Listen",
	"net/http.Response":       "net/http.Get",
	"database/sql.Rows.Close": "database/sql.DB.Query",
	"database/sql.Conn.Close": "database/sql.DB.Conn",
	"database/sql.Tx":         "database/sql.DB.Begin",
}

// IsCloser tells a wrapper's parameter: closing that may be all that the wrapper's Close does.
func IsCloser(t outline.Type) bool { return slices.Contains(strings.Fields(t.Methods), "Close") }

func wraps(result, param outline.Type) bool {
	return result.Stream && IsCloser(param) && slices.Contains(strings.Fields(param.Methods), "Read")
}

// isCommandPipe tells the methods of a wrapped exec.Cmd, which closes these pipes itself.
func isCommandPipe(callee *outline.Callee) bool {
	return callee.Short == "StdinPipe" || callee.Short == "StdoutPipe" || callee.Short == "StderrPipe"
}

func isNew(callee *outline.Callee) bool {
	return strings.HasPrefix(callee.Short, "New") || strings.HasPrefix(callee.Short, "new")
}

// typeRules holds each rule once, because what helpers do is remembered by rule.
var typeRules sync.Map

// ByType returns the rule for a call outside the standard library that returns
// something to release, or nil. A getter cannot fail, so most calls here can.
func ByType(callee *outline.Callee) *Rule {
	if len(callee.Results) == 0 || callee.Pkg == "" || ssax.IsStandard(callee.Pkg) || isCommandPipe(callee) {
		return nil
	}
	result, canFail := callee.Results[0], len(callee.Results) == 2 && callee.Results[1].Class == outline.Error
	var r Rule
	switch model := modelCalls[result.Closer] + modelCalls[result.Name]; {
	case model != "" && canFail && slices.ContainsFunc(callee.Params, func(t outline.Type) bool { return wraps(result, t) }):
		return nil // the duty stays with whoever has the inner one
	case model != "" && canFail:
		r = *Builtin[slices.IndexFunc(Builtin, func(builtin *Rule) bool { return builtin.Call == model })]
	case result.Undoable && canFail:
		r = owned("transactions", result.Name+".Commit", result.Name+".Rollback")
	case result.Closer != "" && strings.HasPrefix(callee.Short, "NewWriter") && len(callee.Params) > 0 && callee.Params[0].Name == "io.Writer":
		r = written(result.Closer, result.Name+".Flush")
	case result.Closer != "" && (canFail && !slices.ContainsFunc(callee.Params, IsCloser) || len(callee.Results) == 1 && isNew(callee)):
		r = Rule{On: first, Needs: []string{result.Closer}, Optional: true, Standard: Standard{Group: Closers}}
	default:
		return nil
	}
	r.Family = Then
	r.Call, r.ByType = callee.Name, true
	stored, _ := typeRules.LoadOrStore([2]string{callee.Name, result.Name}, &r)
	return stored.(*Rule)
}
