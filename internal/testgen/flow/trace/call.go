package trace

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// A frame is a function that is running.
type frame struct {
	body      *ast.BlockStmt
	fails     bool    // its last result is an error
	named     []*cell // its results, if they have names
	deferred  []func() value
	branches  int // around the current statement
	successes int // returns without an error, in what has been undone too
}

// maxFrames bounds the helpers within each other.
const maxFrames = 24

// prepare evaluates the function and the arguments, and returns what makes the call.
func (m *machine) prepare(e *ast.CallExpr) func() value {
	switch kind := m.Info.Types[e.Fun]; {
	case kind.IsType():
		return func() value { return m.convert(e, m.eval(e.Args[0])) }
	case kind.IsBuiltin():
		return func() value { return m.builtin(types.ExprString(ast.Unparen(e.Fun)), e) }
	}
	signature, ok := m.Info.TypeOf(e.Fun).Underlying().(*types.Signature)
	if !ok { // a type parameter
		return func() value { return derived(m.evalAll(e.Args, 0)...) }
	}
	callee, args := m.eval(e.Fun), m.evalAll(e.Args, 0)
	if fixed := signature.Params().Len() - 1; signature.Variadic() && !e.Ellipsis.IsValid() && len(args) >= fixed {
		rest := new(list)
		for _, v := range args[fixed:] {
			rest.items = append(rest.items, m.newCell(v))
		}
		args = append(args[:fixed:fixed], rest)
	}
	return func() value { return m.invoke(invocation{e, signature, args}, callee) }
}

// An invocation is a call with one argument for each parameter.
type invocation struct {
	*ast.CallExpr
	signature *types.Signature
	args      []value
}

// results returns one value for each result, in the form that an expression has.
func (in invocation) results(each func(i int) value) value {
	var all tuple
	for i := range in.signature.Results().Len() {
		all = append(all, each(i))
	}
	if len(all) == 1 {
		return all[0]
	}
	return all
}

func (m *machine) invoke(in invocation, callee value) value {
	if len(in.args) != in.signature.Params().Len() { // the run has been cut short
		return in.results(func(int) value { return new(unknown) })
	}
	if input, ok := callee.(ref); ok {
		return m.callInput(in, input, "")
	}
	fn, ok := callee.(*function)
	if !ok {
		return m.callUnknown(in, &function{receiver: callee})
	}
	if fn.literal != nil {
		return m.inline(in, fn, nil, fn.literal.Type, fn.literal.Body)
	}
	if input, ok := fn.receiver.(ref); ok && types.IsInterface(input.typ) && flow.IsPartner(input.typ) {
		return m.callInput(in, input, fn.object.Name())
	}
	if decl := m.Bodies[fn.object.Origin()]; decl != nil {
		return m.inline(in, fn, decl.Recv, decl.Type, decl.Body)
	}
	if result, ok := m.callKnown(in, fn); ok {
		return result
	}
	return m.callUnknown(in, fn)
}

func (m *machine) bind(fields *ast.FieldList, each func(i int) value) (cells []*cell) {
	if fields != nil {
		for _, field := range fields.List {
			for _, name := range field.Names {
				cells = append(cells, m.newCell(each(len(cells))))
				m.variables[m.Info.Defs[name]] = cells[len(cells)-1]
			}
		}
	}
	return cells
}

func (m *machine) inline(in invocation, fn *function, receiver *ast.FieldList, typ *ast.FuncType, body *ast.BlockStmt) value {
	if len(m.frames) > maxFrames || slices.ContainsFunc(m.frames, func(f *frame) bool { return f.body == body }) {
		m.trouble(in.Pos(), "%s is recursive, or lies deeper than %d helpers; gather the work in a list, and range over that", brief(in.Fun), maxFrames)
		return in.results(func(int) value { return &unknown{tainted: true} })
	}
	results := in.signature.Results()
	f := &frame{body: body, fails: results.Len() > 0 && types.Identical(results.At(results.Len()-1).Type(), flow.ErrorType)}
	outermost := len(m.frames) == 0
	m.bind(receiver, func(int) value { return fn.receiver })
	m.bind(typ.Params, func(i int) value { return in.args[i] })
	f.named = m.bind(typ.Results, func(int) value { return zero{} })
	m.frames = append(m.frames, f)
	_, understood := m.tolerate(func() exit {
		m.block(body.List)
		results := m.results
		for _, deferred := range slices.Backward(f.deferred) {
			deferred()
		}
		if m.results = results; f.named != nil {
			m.results = nil
			for _, c := range f.named {
				m.results = append(m.results, c.value)
			}
		}
		return next
	}, func() bool { return !outermost })
	m.frames = m.frames[:len(m.frames)-1]
	return in.results(func(i int) value {
		if !understood || len(m.results) != results.Len() {
			return &unknown{tainted: true}
		}
		return m.results[i]
	})
}

// isPartner reports whether the test can put a fake at the input.
func (m *machine) isPartner(input ref) bool {
	return flow.IsPartner(input.typ) && m.madeAt(input.path) < 0 && input.path.Shape() == input.path
}

func (m *machine) callInput(in invocation, partner ref, method string) value {
	switch {
	case m.heap[partner.path+"*"] != nil:
		m.refuse(in.Pos(), "it calls %s through a pointer to a partner; keep the partner itself in the field or the parameter", brief(in.Fun))
		return in.results(func(int) value { return &unknown{quiet: true} })
	case m.isPartner(partner):
	case m.madeAt(partner.path) >= 0:
		m.refuse(in.Pos(), "it calls %s on a partner's reply, as with a stream or a transaction; "+
			"wrap that in one method of the partner, which takes and returns plain data", brief(in.Fun))
		return in.results(func(int) value { return &unknown{quiet: true} })
	default:
		m.refuse(in.Pos(), "%s is one of a list of partners; put the list behind one interface", brief(in.Fun))
		return in.results(func(int) value { return &unknown{quiet: true} })
	}
	op := m.Operation(partner.path, partner.typ, method)
	if m.choosing && isLogger(op) && !m.view().Ignores(partner.path) {
		m.skipped = add(m.skipped, flow.Place{Path: partner.path, Type: partner.typ})
	}
	if m.view().Ignores(partner.path) {
		return in.results(func(i int) value {
			if op.Out.Fails && i == len(op.Out.Places) {
				return zero{}
			}
			return &unknown{quiet: true}
		})
	}
	return m.callPartner(in, op)
}

// isLogger reports whether the call looks like Printf or With, on a partner that cannot fail.
func isLogger(op *flow.Operation) bool {
	if methods, ok := op.PartnerType.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			if results := method.Signature().Results(); results.Len() > 0 && method.Name() != "Sync" &&
				types.Identical(results.At(results.Len()-1).Type(), flow.ErrorType) {
				return false
			}
		}
	}
	results := op.Signature.Results()
	return results.Len() == 0 && op.Signature.Variadic() || results.Len() == 1 && types.Identical(results.At(0).Type(), op.PartnerType)
}

func (m *machine) callPartner(in invocation, op *flow.Operation) value {
	m.touches++
	c := call{site: op.Name, op: op, pos: in.Pos(), loops: slices.Clone(m.loops), late: m.failed}
	earlier := 0
	for _, other := range m.calls {
		if other.op.Name == op.Name {
			earlier++
		}
	}
	if m.steps += len(m.calls); earlier > 0 { // each call costs another run, so a few hundred use up the budget
		c.site += flow.Path(fmt.Sprint("#", earlier+1))
	}
	name := c.site
	for _, over := range m.loops {
		name += m.index(over)
	}
	for i, at := range op.In.Places {
		c.facts = m.describe(c.facts, name+".in"+op.In.Step(i), op.Signature.Params().At(at).Type(), in.args[at], in.Pos())
	}
	m.calls = add(m.calls, c)
	m.checkCall(in, c)
	var err value = zero{}
	if c.site == m.failing {
		m.failed, err = true, &unknown{nonZero: true, injected: true}
	} else if stated, ok := m.stated(ref{name + ".err", flow.ErrorType}).(named); ok {
		err = stated
	}
	return in.results(func(i int) value {
		if i == len(op.Out.Places) {
			return err
		} else if _, stated := err.(named); stated {
			return zero{}
		}
		return ref{name + ".out" + op.Out.Step(i), op.Signature.Results().At(i).Type()}
	})
}

// checkCall refuses what a fake cannot do.
func (m *machine) checkCall(in invocation, c call) {
	m.checkCallbacks(in)
	for result := range c.op.Signature.Results().Variables() {
		if _, streams := result.Type().Underlying().(*types.Chan); streams {
			m.refuse(in.Pos(), "%s returns a channel; let it return a list", c.op.Name)
		}
	}
	told := slices.ContainsFunc(c.facts, func(f fact) bool { return len(f.source.Variables()) > 0 })
	if m.concurrent > 0 && len(c.loops) > 0 && len(c.op.Out.Places) > 0 && !told {
		m.refuse(in.Pos(), "the calls of %s come in any order, and no argument tells a fake which element one is for; pass a field of the element as it is", c.op.Name)
	}
}

// checkCallbacks refuses a function that calls partners, where it cannot be seen who calls it.
func (m *machine) checkCallbacks(in invocation) {
	for i, arg := range in.args {
		fn, ok := arg.(*function)
		if !ok {
			continue
		}
		signature, ok := in.signature.Params().At(i).Type().Underlying().(*types.Signature)
		if !ok {
			continue
		}
		callback := invocation{in.CallExpr, signature, nil}
		for range signature.Params().Len() {
			callback.args = append(callback.args, &unknown{quiet: true})
		}
		e := m.try(func() exit { m.invoke(callback, fn); return next })
		if m.blur(e); len(e.calls) > len(m.calls) {
			m.refuse(in.Pos(), "%s is called in a function that is passed to %s, which may call that any number of times; "+
				"move the function's body into a method, and give that the contract", e.calls[len(m.calls)].op.Name, brief(in.Fun))
		}
	}
}

// callUnknown stands for code that is not followed.
func (m *machine) callUnknown(in invocation, fn *function) value {
	if u, ok := fn.receiver.(*unknown); ok && u.quiet {
		return in.results(func(int) value { return &unknown{quiet: true} })
	}
	m.checkCallbacks(in)
	m.checkUnknown(in, fn)
	m.noteOperands(in, fn)
	from := []value{fn.receiver}
	for i, arg := range in.args {
		rest, isRest := arg.(*list)
		if isRest = isRest && in.signature.Variadic() && i == len(in.args)-1; !isRest {
			from = append(from, arg)
			m.forget(arg)
			continue
		}
		for _, item := range rest.items { // mostly they are only printed
			if from = append(from, item.value); fn.object != nil && strings.Contains(strings.ToLower(fn.object.Name()), "scan") {
				m.forget(item.value)
			}
		}
	}
	if in.signature.Results().Len() == 0 || strings.Contains(brief(in.Fun), ".Unmarshal") {
		m.forget(fn.receiver)
	}
	return in.results(func(int) value { return derived(from...) })
}

// checkUnknown refuses calls that reach a partner unseen, or a service that is no partner.
func (m *machine) checkUnknown(in invocation, fn *function) {
	for _, arg := range in.args {
		input, ok := arg.(ref)
		if ok && m.isPartner(input) && !m.view().Ignores(input.path) {
			m.refuse(in.Pos(), "the partner %s is passed to %s, whose code is in another package; call it in this package, "+
				"or leave it out with //seqvet:skip %[1]s", m.PartnerName(input.path), brief(in.Fun))
		}
	}
	params, results := in.signature.Params(), in.signature.Results()
	if results.Len() == 0 || !types.Identical(results.At(results.Len()-1).Type(), flow.ErrorType) {
		return
	}
	takesContext := params.Len() > 0 && flow.IsContext(params.At(0).Type())
	input, _ := fn.receiver.(ref)
	switch {
	case input.typ != nil && m.view().Ignores(input.path):
	case fn.object != nil && fn.object.Pkg() != nil && strings.HasPrefix(fn.object.Pkg().Path(), "golang.org/x/") && results.Len() == 1: // limiters
	case input.typ != nil && isPointer(input.typ) && (takesContext || m.Receiver != nil && input.path.Under(flow.Path(m.Receiver.Name()))):
		m.refuse(in.Pos(), "%s has the concrete type %s, for which no fake can stand in; give it an interface type with the method %s, "+
			"or state a value with //seqvet:values %[1]s VALUE", input.path, m.TypeName(input.typ), fn.object.Name())
	case fn.receiver != nil && takesContext, fn.object != nil && isRemote(fn.object):
		m.refuse(in.Pos(), "it calls %s on a client that is global or made on the spot, so there is nowhere to put a fake; "+
			"keep the client in a field or a parameter of interface type", brief(in.Fun))
	}
}

func isRemote(fn *types.Func) bool {
	return fn.Pkg() != nil && fn.Pkg().Path() == "net/http" && slices.Contains([]string{"Get", "Head", "Post", "PostForm", "Do"}, fn.Name())
}
