package paths

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
	"github.com/seqvet/seqvet/internal/ssax"
)

// pass handles an operand that is the object, or has it at the end of steps.
func (w *walk) pass(e *outline.Event, callee *outline.Callee, operand int, steps string, s state) (state, bool) {
	s.doubt = false
	receiver := operand == 0 && callee.Method
	if receiver && steps == "" && callee.Short == w.rule.Until {
		s.more = e.Result
	}
	if (receiver || len(e.Args) == 1) && w.start != nil && w.rule.On.Role == rule.Result && w.rule.Family == rule.Then {
		s = w.askValidity(e, callee, s)
	}
	if callee.Name == outline.FuncValue && e.Op != outline.Go && (operand == 0 || w.fn.Places[e.Args[0]].Origin == outline.Closure) {
		return s, true
	}
	borrowed := strings.HasSuffix(steps, borrows) || w.cannotMeet(callee, operand, steps)
	var inner Outcome
	if _, exact := w.scope.Targets(callee); !exact {
		inner = w.unknownCallee(callee, receiver, borrowed, steps)
	}
	if !w.shallow {
		known := w.helper(callee, operand, steps)
		inner.Met, inner.Kept = known.Met, inner.Kept || known.Kept
		inner.Returned = inner.Returned || known.Returned
		// An object's own methods pass it around without giving it away.
		inner.Lost = inner.Lost || known.Lost && !receiver && !borrowed
	}
	if e.Op != outline.Call && e.Op != outline.Defer && w.owned {
		inner.Kept = true
	}
	returned := inner.Returned
	if inner.Returned = false; w.absorb(inner) {
		if inner.Met || w.start == nil || e.Op != outline.Call {
			return s, false
		}
		s.lent = true
	}
	for i, result := range callee.Results {
		if returned && e.Op == outline.Call && result.Class.Refers() {
			s = s.withAlias(w.fn.Places[e.Result+outline.Ref(i)], map[bool]string{true: borrows, false: holds}[borrowed])
		}
	}
	return s, true
}

// askValidity handles an object that itself says whether the acquisition worked.
// An iterator's Valid, which a loop asks, says something else.
func (w *walk) askValidity(e *outline.Event, callee *outline.Callee, s state) state {
	name := strings.TrimPrefix(strings.TrimPrefix(callee.Short, "Is"), "is")
	worked := startsWithWord(name, "Ok", "Valid", "Acquired")
	if len(callee.Results) != 1 || e.Op != outline.Call || !worked && !startsWithWord(name, "Nil", "Zero") {
		return s
	}
	body := &w.fn.Bodies[w.body]
	if body.Reaches(w.block, w.block) && !body.Reaches(w.block, w.start.Block) {
		return s
	}
	return s.with(e.Result, worked, true)
}

// cannotMeet reports whether the callee sees the object through an interface that lacks the needed method.
func (w *walk) cannotMeet(callee *outline.Callee, operand int, steps string) bool {
	t := param(callee, operand)
	if t.Class != outline.Interface || t.Methods == "" || steps != "" || operand == 0 && callee.Method {
		return false
	}
	methods := strings.Fields(t.Methods)
	return !slices.ContainsFunc(w.rule.Needs, func(need string) bool { return slices.Contains(methods, rule.Short(need)) })
}

// flushers take a buffered writer for their own, and flush it.
var flushers = []string{"encoding/xml.NewEncoder", "encoding/csv.NewWriter", "image/jpeg.Encode", "image/gif.Encode", "image/gif.EncodeAll", "archive/zip.NewWriter"}

// unknownCallee guesses what code without a body does with an operand.
func (w *walk) unknownCallee(callee *outline.Callee, receiver, borrowed bool, steps string) Outcome {
	standard := ssax.IsStandard(callee.Pkg) && callee.Pkg != ""
	switch {
	case !w.owned:
		return Outcome{Lost: steps == "" && !receiver && !IsLogging(callee) || steps == "" && callee.Short == "RLocker"}
	case IsLogging(callee):
		return Outcome{}
	case w.rule.Output && slices.Contains(flushers, callee.Name):
		return Outcome{Lost: true}
	case callee.Name == "net/http.Response.Write" || callee.Name == "net/http/httputil.DumpResponse":
		return Outcome{Lost: true} // they close the body
	case receiver:
		// A fluent method returns its receiver; Fd and SyscallConn give the descriptor away.
		fluent := len(callee.Results) > 0 && callee.Results[0].Name == callee.Params[0].Name
		return Outcome{Returned: fluent, Lost: callee.Short == "Fd" || callee.Short == "SyscallConn" || startsWithWord(callee.Short, "Serve", "Run", "Go")}
	case !borrowed && standard && len(callee.Results) == 1 && callee.Results[0].Closer != "":
		return Outcome{Returned: true} // as tls.Client wraps a connection
	case !borrowed:
		return Outcome{Lost: !standard || callee.Pkg != "fmt" && callee.Pkg != "io" && callee.Pkg != "net/http/httputil"}
	case callee.Pkg == "net/http" && startsWithWord(callee.Short, "New", "Post") || startsWithWord(callee.Short, "Set", "Start", "Add", "Register", "With", "Init", "Reset"):
		return Outcome{Lost: true} // a request closes its body
	}
	return Outcome{Returned: !startsWithWord(callee.Short, "Read", "Parse", "Decode", "Load", "Unmarshal")}
}
