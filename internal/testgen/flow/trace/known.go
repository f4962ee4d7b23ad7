package trace

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// callKnown stands for the functions of other packages whose effect is known.
func (m *machine) callKnown(in invocation, fn *function) (value, bool) {
	if fn.object.Pkg() == nil { // error.Error
		return nil, false
	}
	pkg, name := fn.object.Pkg().Name(), fn.object.Name()
	params, results := in.signature.Params(), in.signature.Results()
	// Forks and wrappers have these names too, but so may a function that is nothing like them.
	switch fmt.Sprintf("%s.%s/%d", pkg, name, params.Len()) {
	case "errgroup.Go/1", "sync.Go/1":
		if task, ok := params.At(0).Type().Underlying().(*types.Signature); ok {
			m.goInGroup(invocation{in.CallExpr, task, nil}, in.args[0])
			return in.results(func(int) value { return new(unknown) }), true
		}
	case "errgroup.Wait/0", "sync.Wait/0":
		err := m.pending
		m.pending, m.unjoined = zero{}, Remark{}
		return in.results(func(int) value { return err }), true
	case "errors.Is/2":
		return m.comparison(in.Pos(), token.EQL, in.args[0], in.args[1]), true
	case "errors.As/2":
		if in.args[0] == (zero{}) {
			return truth(false), true
		}
	case "slices.Clone/1":
		return m.clone(in.args[0]), true
	case "sort.Slice/2", "sort.SliceStable/2", "sort.Sort/1", "sort.Stable/1", "sort.Strings/1", "sort.Ints/1", "sort.Float64s/1",
		"slices.Sort/1", "slices.SortFunc/2", "slices.SortStableFunc/2", "slices.Reverse/1":
		if made, ok := in.args[0].(*list); ok {
			made.unordered = true
		} else if input, ok := in.args[0].(ref); ok {
			m.sorted[input.path] = true
		}
		return in.results(func(int) value { return derived(in.args...) }), true
	case "slices.Contains/2", "slices.Index/2", "strings.Join/2": // they change nothing
		return derived(in.args...), true
	}
	switch {
	case results.Len() != 1:
	case fn.receiver != nil && params.Len() == 0 && strings.HasPrefix(name, "Get"):
		return m.getter(fn, results.At(0).Type())
	case fn.receiver == nil && params.Len() == 1 && ssax.IsBasic(params.At(0).Type(), ^0) &&
		types.Identical(results.At(0).Type(), types.NewPointer(params.At(0).Type())): // proto.String
		return &pointer{m.temporary(in.args[0])}, true
	case fn.receiver == nil && types.AssignableTo(results.At(0).Type(), flow.ErrorType):
		return m.newError(in, name)
	}
	return nil, false
}

func (m *machine) goInGroup(in invocation, task value) {
	err := m.spawn(in.Pos(), func() value { return m.invoke(in, task) })
	if isFailure(err) {
		m.pending = err
	}
}

// getter reads the field that a generated GetName returns.
func (m *machine) getter(fn *function, result types.Type) (value, bool) {
	owner := fn.object.Signature().Recv().Type()
	for _, field := range m.Fields(owner) {
		if "Get"+field.Name() != fn.object.Name() {
			continue
		}
		p := m.temporary(fn.receiver)
		if isPointer(owner) {
			p = m.deref(fn.receiver)
		}
		v := p.field(ssax.Deref(owner), field).load()
		if types.Identical(field.Type(), result) {
			return v, true
		} else if types.Identical(field.Type(), types.NewPointer(result)) { // an optional field
			return m.deref(v).load(), true
		}
	}
	return nil, false
}

// newError stands for functions that make or wrap an error.
func (m *machine) newError(in invocation, name string) (value, bool) {
	var causes []value
	for i, arg := range in.args {
		if rest, ok := arg.(*list); ok && rest.element == nil && !rest.growing {
			for _, item := range rest.items {
				causes = append(causes, item.value)
			}
		} else if ok || types.Identical(in.signature.Params().At(i).Type(), flow.ErrorType) || name == "Join" {
			causes = append(causes, arg)
		}
	}
	format := literal{}
	if len(in.args) > 0 {
		format, _ = in.args[0].(literal)
	}
	for _, cause := range causes {
		if _, ok := cause.(named); ok && strings.Contains(format.text, "%w") {
			return cause, true
		}
	}
	made := derived(causes...)
	made.nonZero = true
	switch {
	case slices.Contains([]string{"New", "Errorf", "Error", "NewError"}, name):
		return made, true
	case slices.ContainsFunc(causes, func(v value) bool { _, text := v.(literal); return !text && isFailure(v) }):
		return made, true
	case len(causes) > 0 && !slices.ContainsFunc(causes, func(v value) bool { return m.length(v) != value(number(0)) }):
		return zero{}, true
	}
	return nil, false
}
