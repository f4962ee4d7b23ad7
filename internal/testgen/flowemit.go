package testgen

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// A flowWriter writes the test of one contract. It looks at types, and never at the function's body.
type flowWriter struct {
	*inventor
	*flow.Contract
	block    *Flow
	body     strings.Builder
	flow     string            // the test's *seqtest.Flow
	inputs   map[string]string // the variables of the inputs, by their names in paths
	unspoken types.Type        // one that the test cannot spell
}

func (w *flowWriter) printf(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func (f *Flow) write(names *namer) (string, *Fault) {
	if f.contract.Blank {
		return "", new(f.noContract())
	}
	w := &flowWriter{Contract: f.contract, block: f, inputs: map[string]string{},
		inventor: &inventor{namer: names, test: f.test, numbers: map[int]bool{}, stubs: map[string]string{}}}
	w.flow = w.variable("flow")
	rows := w.Rows()
	w.printf("%sFlowTest{\nPackage: %q,\nFile: %q,\nContract: %s,\nRows: []%[1]sFlowRow{", w.seqtest(),
		w.Types.Path(), filepath.Base(w.Fset.File(f.Head.Pos).Name()), quote(f.Head.Args))
	for _, row := range rows {
		w.writeRow(row)
	}
	w.printf("},\n}.Run(t, func(t *%sT, %s *%sFlow) {", w.std("testing"), w.flow, w.seqtest())
	w.writeInputs()
	w.writeAssertions()
	w.printf("%s.Start()\n", w.flow)
	w.writePartners()
	w.writeCall()
	if w.unspoken != nil {
		return "", new(faultf(Unsupported, f.Head, "the test of %s cannot name the type %s; export it, or give it an alias that this package can use", f.Target(), w.TypeName(w.unspoken)))
	}
	return fmt.Sprintf("\n// %s runs %s against fakes, in %s. Its contract:\n//\n//\t%s\nfunc %[1]s(t *%[5]sT) {\n%s})\n}\n%s",
		f.test, f.Target(), spell.Count(len(rows), "row"), strings.Join(f.summary(), "\n//\t"), w.std("testing"), &w.body, &w.decls), nil
}

func (w *flowWriter) spell(t types.Type) string {
	if !w.canWrite(t) {
		w.unspoken = t
	}
	return w.typ(t)
}

func (w *flowWriter) writeRow(row flow.Row) {
	text := fmt.Sprintf("Name: %q", row.Name)
	if len(row.Len) > 0 {
		var lengths []string
		for _, list := range slices.Sorted(maps.Keys(row.Len)) {
			lengths = append(lengths, fmt.Sprintf("%q: %d", list, row.Len[list]))
		}
		text += ", Len: map[string]int{" + strings.Join(lengths, ", ") + "}"
	}
	if row.Fail != "" {
		text += fmt.Sprintf(", Fail: %q", row.Fail)
	}
	if row.Variant > 0 {
		text += fmt.Sprint(", Variant: ", row.Variant)
	}
	w.printf("{%s},", text)
}

func (w *flowWriter) writeInputs() {
	for _, input := range w.Inputs() {
		w.inputs[input.Name()] = w.parameter(input.Name())
		w.printf("var %s %s\n%s.Input(%q, &%[1]s)", w.inputs[input.Name()], w.spell(input.Type()), w.flow, input.Name())
	}
	for _, site := range w.Sites {
		w.printf("%s.Call(%q, new(%s%sReply[%s]))", w.flow, site.Name, strings.Repeat("[]", site.Depth), w.seqtest(), w.spell(site.Op.Out.Type))
	}
	for _, r := range w.Given {
		switch {
		case r.Counts != nil: // the rows have them
		case r.Count:
			w.printf("%s.GivenTimes(%q, %q)", w.flow, r.Target.Path, r.Source.Path)
		case r.Values != nil:
			w.printf("%s.GivenValue(%q, %s)", w.flow, r.Target.Path, w.values(r))
		default:
			w.printf("%s.Given(%q, %q)", w.flow, r.Target.Path, r.Right())
		}
	}
}

// values spells a rule's values as a slice of the target's type, so that the compiler checks them.
func (w *flowWriter) values(r *flow.Rule) string {
	element := "any"
	if t := r.Target.Type; t != nil && w.canWrite(t) {
		if first := w.Eval(r.Values[0]); first.Value != nil && !types.IsInterface(t) {
			t = ssax.Deref(t) // an optional field
			typed := !ssax.IsBasic(first.Type, types.IsUntyped)
			if typed && !types.AssignableTo(first.Type, t) && w.canWrite(first.Type) { // the runtime converts, as the code does
				t = first.Type
			} else if flow.Fits(types.Typ[types.String], t) && !ssax.IsBasic(t, types.IsString) { // bytes
				t = types.Typ[types.String]
			}
		}
		element = w.typ(t)
	}
	return "[]" + element + "{" + w.adopt(strings.Join(r.Values, ", "), w.block.scope.imports(), w.Types) + "}"
}

func (w *flowWriter) writeAssertions() {
	w.printf("")
	for _, r := range w.Want {
		switch {
		case r.Counts != nil:
			w.printf("%s.WantLen(%q, %d)", w.flow, r.Target.Path, r.Counts[0])
		case r.Count:
			w.printf("%s.WantTimes(%q, %q)", w.flow, r.Target.Path, r.Source.Path)
		case r.Values != nil:
			w.printf("%s.WantValue(%q, %s)", w.flow, r.Target.Path, w.values(r))
		case r.Source.Path == "":
			w.printf("%s.WantError()", w.flow)
		default:
			w.printf("%s.Want(%q, %q)", w.flow, r.Target.Path, r.Right())
		}
	}
	for _, list := range w.AnyOrder {
		w.printf("%s.AnyOrder(%q)", w.flow, list)
	}
	for _, path := range slices.Concat(w.Unchecked, w.Unmentioned()) {
		w.printf("%s.Unchecked(%q)", w.flow, path)
	}
	for _, site := range w.Sites {
		args := []string{string(site.Name), site.OnError}
		for _, op := range site.After {
			args = append(args, string(op.Name))
		}
		if site.OnError != "" {
			w.printf("%s.OnError(%s)", w.flow, quoteAll(args))
		}
	}
}

// expression spells the path of a partner in Go.
func (w *flowWriter) expression(path flow.Path) string {
	first := path.Steps()[0]
	return w.inputs[first] + string(path[len(first):])
}

func (w *flowWriter) writePartners() {
	var partners []flow.Path
	ops := map[flow.Path][]*flow.Operation{}
	for _, site := range w.Sites {
		for _, op := range append([]*flow.Operation{site.Op}, site.After...) {
			if ops[op.Partner] == nil {
				partners = append(partners, op.Partner)
			}
			if !slices.ContainsFunc(ops[op.Partner], func(other *flow.Operation) bool { return other.Name == op.Name }) {
				ops[op.Partner] = append(ops[op.Partner], op)
			}
		}
	}
	for _, partner := range partners {
		w.printf("%s = %s", w.expression(partner), w.fake(ops[partner]))
	}
	for _, skipped := range w.Skipped {
		if stub := w.value(skipped.Type, slot{event: strings.ReplaceAll(string(w.PartnerName(skipped.Path)), ".", "")}); stub != nil {
			w.printf("%s = %s", w.expression(skipped.Path), stub[0])
		} else {
			w.unspoken = skipped.Type
		}
	}
}

// fake returns a partner that has the operations. It embeds the interface, so it still compiles when that grows.
func (w *flowWriter) fake(ops []*flow.Operation) string {
	if ops[0].Method == "" {
		return "func" + w.answer(ops[0], w.flow)
	}
	wish := "flow" + strings.TrimPrefix(w.test, "TestFlow")
	for _, step := range w.PartnerName(ops[0].Partner).Steps() {
		wish += export(strings.TrimPrefix(step, "."))
	}
	name, embedded, receiver := w.fresh(wish), w.spell(ops[0].PartnerType), w.variable("fake")
	// An embedded field needs a name, and one that is no method's.
	declared, ok := ops[0].PartnerType.(interface{ Obj() *types.TypeName })
	if !ok || slices.ContainsFunc(slices.Collect(ops[0].PartnerType.Underlying().(*types.Interface).Methods()), func(method *types.Func) bool {
		return method.Name() == declared.Obj().Name()
	}) {
		alias := w.fresh(name + "Methods")
		fmt.Fprintf(&w.decls, "\ntype %s = %s\n", alias, embedded)
		embedded = alias
	}
	fmt.Fprintf(&w.decls, "\ntype %s struct {\n%s\n%s *%sFlow\n}\n", name, embedded, w.flow, w.seqtest())
	for _, op := range ops {
		fmt.Fprintf(&w.decls, "\nfunc (%s %s) %s%s\n", receiver, name, op.Method, w.answer(op, receiver+"."+w.flow))
	}
	return fmt.Sprintf("%s{%s: %[2]s}", name, w.flow)
}

// answer writes the signature and the body of a fake operation.
func (w *flowWriter) answer(op *flow.Operation, recorder string) string {
	var params, args, results, returned []string
	for i := range op.Signature.Params().Len() {
		name, typ := "_", w.spell(op.Signature.Params().At(i).Type())
		if at := slices.Index(op.In.Places, i); at >= 0 {
			name = w.parameter(cmp.Or(strings.TrimPrefix(string(op.In.Step(at)), "."), "in"))
			args = append(args, name)
		}
		if i == required(op.Signature) {
			typ = "..." + strings.TrimPrefix(typ, "[]")
		}
		params = append(params, name+" "+typ)
	}
	out, failure := "_", "_"
	for i := range op.Signature.Results().Len() {
		results = append(results, w.spell(op.Signature.Results().At(i).Type()))
		if i < len(op.Out.Places) {
			out = w.variable("out")
			returned = append(returned, out+string(op.Out.Step(i)))
		} else {
			failure, returned = "err", append(returned, "err")
		}
	}
	body := fmt.Sprintf("%sAnswer[%s](%s, %q, %s)", w.seqtest(), w.spell(op.Out.Type), recorder, op.Name, w.bundle(op.In, args))
	switch {
	case results == nil:
		body = "_, _ = " + body
	case op.Out.Single && op.Out.Fails:
		body = "return " + body
	default:
		body = fmt.Sprintf("%s, %s := %s\nreturn %s", out, failure, body, strings.Join(returned, ", "))
	}
	return fmt.Sprintf("(%s) (%s) {\n%s\n}", strings.Join(params, ", "), strings.Join(results, ", "), body)
}

func (w *flowWriter) bundle(b flow.Bundle, values []string) string {
	switch {
	case b.Single:
		return values[0]
	case values == nil:
		return "nil"
	}
	return w.spell(b.Type) + "{" + strings.Join(values, ", ") + "}"
}

func (w *flowWriter) writeCall() {
	var args, results []string
	for _, param := range w.Params {
		if flow.IsContext(param.Type()) {
			args = append(args, w.std("context")+"Background()")
		} else {
			args = append(args, w.inputs[param.Name()])
		}
	}
	if w.Func.Signature().Variadic() {
		args[len(args)-1] += "..."
	}
	call := w.Func.Name() + "(" + strings.Join(args, ", ") + ")"
	if w.Receiver != nil {
		call = w.inputs[w.Receiver.Name()] + "." + call
	}
	for range w.Result.Places {
		results = append(results, w.variable("result"+export(strings.TrimPrefix(string(w.Result.Step(len(results))), "."))))
	}
	targets, failure := results, "nil"
	if w.Result.Fails {
		targets, failure = append(slices.Clip(results), "err"), "err"
	}
	if targets != nil {
		call = strings.Join(targets, ", ") + " := " + call
	}
	w.printf("%s\n%s.Returned(%s, %s)", call, w.flow, w.bundle(w.Result, results), failure)
}
