package csp

import (
	"go/constant"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A formatted operand is one whose String or Error method a call such as Printf runs.
type formatted struct {
	index  int // among the variadic arguments
	method *function
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// formattedBy lists the operands of a printing call that have such a method in the package.
func (p *Program) formattedBy(call *ssa.CallCommon) (operands []formatted) {
	if !call.Signature().Variadic() || len(call.Args) == 0 {
		return nil
	}
	list, ok := call.Args[len(call.Args)-1].(*ssa.Slice)
	if !ok || list.X.Referrers() == nil {
		return nil
	}
	for _, use := range *list.X.Referrers() {
		element, ok := use.(*ssa.IndexAddr)
		if !ok || len(*element.Referrers()) != 1 {
			continue
		}
		index, isConst := element.Index.(*ssa.Const)
		store, isStore := (*element.Referrers())[0].(*ssa.Store)
		if !isConst || !isStore {
			continue
		}
		if operand, ok := store.Val.(*ssa.MakeInterface); ok && p.ownNamed(operand.X.Type()) != nil {
			method := p.stringer(operand.X.Type())
			if method != nil && p.printsText(call, int(index.Int64())) {
				operands = append(operands, formatted{int(index.Int64()), p.function(method)})
			}
		}
	}
	return operands
}

func (p *Program) stringer(t types.Type) *ssa.Function {
	if p.findMethod(t, "Format") != nil {
		return nil
	}
	for _, name := range []string{"Error", "String"} {
		if method := p.findMethod(t, name); method != nil && method.Signature.Params().Len() == 0 {
			return method
		}
	}
	return nil
}

// printsText reports whether the call asks for the text of its variadic operand. Any function
// that is given a constant with verbs, and then the operands, is taken to pass them to Printf.
func (p *Program) printsText(call *ssa.CallCommon, index int) bool {
	if callee := call.StaticCallee(); callee != nil && callee.Blocks == nil {
		if model := p.function(callee).model; model != nil && model.harmless && (!model.formats || !strings.HasSuffix(callee.Name(), "f")) {
			return model.formats
		}
	}
	if len(call.Args) < 2 {
		return false
	}
	format, ok := call.Args[len(call.Args)-2].(*ssa.Const)
	if !ok || format.Value == nil || format.Value.Kind() != constant.String {
		return false
	}
	text := strings.ReplaceAll(constant.StringVal(format.Value), "%%", "")
	verbs := verb.FindAllString(text, -1)
	if index >= len(verbs) || strings.ContainsAny(strings.Join(verbs, ""), "*[") || strings.Contains(verbs[index], "#") {
		return false
	}
	return strings.ContainsAny(verbs[index], "vsqxXw")
}

// method returns the function that a call of the named method on a value of type t runs.
func (p *Program) method(t types.Type, name string) *function {
	if fn := p.findMethod(t, name); fn != nil {
		return p.summarized(fn)
	}
	return nil
}

func (p *Program) findMethod(t types.Type, name string) *ssa.Function {
	selection := p.pkg.Prog.MethodSets.MethodSet(t).Lookup(p.pkg.Pkg, name)
	if selection == nil {
		return nil
	}
	if fn := p.pkg.Prog.MethodValue(selection); fn != nil {
		return fn
	}
	// SSA has no wrappers for a type with parameters, but this method needs none.
	declared := selection.Obj().(*types.Func).Origin()
	_, wantsPointer := declared.Signature().Recv().Type().(*types.Pointer)
	if _, isPointer := t.(*types.Pointer); len(selection.Index()) == 1 && isPointer == wantsPointer {
		return p.pkg.Prog.FuncValue(declared)
	}
	return nil
}

// callFormatter runs the String or Error method of the first operand that matters, in place of the
// call, and reports whether there is one. Where goroutines are modelled it replaces only a harmless call.
func (m *machine) callFormatter(g *goroutine, at *instr, list value, result int32) bool {
	call, made := at.src.(ssa.CallInstruction).Common(), foreign|computed
	if at.callee != nil && at.callee.model != nil && at.callee.model.harmless {
		made |= at.callee.model.result
	} else if callee := ssax.Callee(call); m.scenario.concurrent || callee != nil && ssax.IsFatal(callee) {
		return false
	}
	operands := m.elements(m.resolve(list))
	for _, operand := range m.formattedBy(call) {
		if operand.index >= len(operands) || operands[operand.index].kind != boxed {
			continue
		}
		receiver := m.unbox(operands[operand.index])
		if receiver.kind != zero && (m.matters(operand.method) || operand.method.does&synchronizes != 0 && m.reachesPrimitive(receiver)) {
			if result != noReg {
				m.deliver(g, result, m.fresh(made))
			}
			m.enter(g, at, operand.method, 0, []value{receiver}, noReg)
			return true
		}
	}
	return false
}
