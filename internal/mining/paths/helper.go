package paths

import (
	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/internal/mining/rule"
)

type helperKey struct {
	fn      *outline.Func
	rule    *rule.Rule
	operand int
	steps   string
	level   int
	owned   bool
}

func (w *walk) inner(fn Function, body int32) *walk {
	return &walk{scope: w.scope, rule: w.rule, fn: fn, body: body, global: w.global, owned: w.owned, shallow: w.shallow, level: w.level + 1}
}

// helper returns what the callee's bodies may do with the object, which an
// operand has at the end of steps. A negative operand stands for a global.
func (w *walk) helper(callee *outline.Callee, operand int, steps string) (sum Outcome) {
	targets, _ := w.scope.Targets(callee)
	if len(targets) > 0 && w.level >= deepestHelper {
		return Outcome{Lost: w.owned}
	}
	for _, fn := range targets {
		key := helperKey{fn.Func, w.rule, operand, steps, w.level, w.owned}
		outcome, ok := w.scope.helpers[key]
		if !ok {
			s, params := state{depth: 1}, fn.Bodies[0].Params
			switch {
			case operand < 0:
				s = s.withAlias(fn.Places[outline.Globals], steps)
			case callee.Variadic && operand >= len(params)-1:
				s = s.withAlias(fn.Places[params[len(params)-1]], outline.Element+steps)
			case operand < len(params):
				s = s.withAlias(fn.Places[params[operand]], steps)
			}
			inner := w.inner(fn, 0)
			inner.run(0, 0, s)
			outcome = Outcome{Met: inner.Met, Returned: inner.Returned, Kept: inner.Kept, Lost: inner.Lost}
			w.scope.helpers[key] = outcome
		}
		sum = Outcome{Met: sum.Met || outcome.Met, Returned: sum.Returned || outcome.Returned, Kept: sum.Kept || outcome.Kept, Lost: sum.Lost || outcome.Lost}
	}
	return sum
}

// closure returns what one of the function's closures may do with the object.
func (w *walk) closure(body int32, s state) Outcome {
	if w.level >= deepestHelper+2 || body == w.body {
		return Outcome{}
	}
	inner := w.inner(w.fn, body)
	inner.Steps = w.Steps
	inner.run(0, 0, state{aliases: s.aliases, depth: 1})
	w.Steps = inner.Steps
	return inner.Outcome
}
