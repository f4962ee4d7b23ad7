package csp

import (
	"go/constant"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A formatted operand is one whose String or Error method a call such as Printf runs.
type formatted struct {
	index  int // among the variadic arguments
	method *function
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// formattedBy lists the operands of a call of package fmt or log that have such a method in the package.
func (p *Program) formattedBy(callee *function, call *ssa.CallCommon) (operands []formatted) {
	if callee.model == nil || !callee.model.formats || !callee.Signature.Variadic() {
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
			if method != nil && printsText(callee, call, int(index.Int64())) {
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

// printsText reports whether the operand's verb is one that asks for its text.
func printsText(callee *function, call *ssa.CallCommon, index int) bool {
	if !strings.HasSuffix(callee.Name(), "f") {
		return true
	}
	format, ok := call.Args[len(call.Args)-2].(*ssa.Const)
	if !ok || format.Value == nil {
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
