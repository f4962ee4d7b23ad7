// Package flow reads flow contracts, and checks them against the types of the function that they describe.
package flow

import (
	"cmp"
	"slices"
	"strings"
)

// A Path names a value, as in req.Search or Rates.Get[i].in.To. Embedded fields are spelled out.
type Path string

// cut returns the first step and the rest.
func (p Path) cut() (step string, rest Path) {
	end := min(1, len(p))
	for end < len(p) && p[end] != '.' && p[end] != '[' {
		end++
	}
	return string(p[:end]), p[end:]
}

// Steps returns the first name, and each ".field" and "[index]" after it.
func (p Path) Steps() (steps []string) {
	for step, rest := p.cut(); step != ""; step, rest = rest.cut() {
		steps = append(steps, step)
	}
	return steps
}

// reindexed replaces each index, with its brackets.
func (p Path) reindexed(replace func(index string) string) Path {
	if !strings.Contains(string(p), "[") {
		return p
	}
	var text strings.Builder
	for step, rest := p.cut(); step != ""; step, rest = rest.cut() {
		if step[0] == '[' {
			step = replace(step)
		}
		text.WriteString(step)
	}
	return Path(text.String())
}

// Shape empties the brackets.
func (p Path) Shape() Path { return p.reindexed(func(string) string { return "[]" }) }

// Under reports whether p is the prefix or a part of it.
func (p Path) Under(prefix Path) bool {
	rest, ok := strings.CutPrefix(string(p), string(prefix))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Overlaps reports whether one of the paths may be a part of the other.
func (p Path) Overlaps(q Path) bool {
	for p != "" && q != "" {
		var a, b string
		a, p = p.cut()
		b, q = q.cut()
		if a != b && (a[0] != '[' || b[0] != '[' || !isVariable(a) && !isVariable(b)) {
			return false
		}
	}
	return true
}

func isVariable(step string) bool { return step[0] == '[' && (step[1] < '0' || step[1] > '9') }

// Variables returns the indexes that are not numbers, with their brackets.
func (p Path) Variables() []string {
	return slices.DeleteFunc(p.Steps(), func(step string) bool { return !isVariable(step) })
}

// Bind replaces index variables.
func (p Path) Bind(values map[string]string) Path {
	return p.reindexed(func(index string) string { return cmp.Or(values[index], index) })
}

// Match reports whether p lies under the pattern for some values of the pattern's variables.
func (p Path) Match(pattern Path) (values map[string]string, rest Path, ok bool) {
	for wanted, more := pattern.cut(); wanted != ""; wanted, more = more.cut() {
		var step string
		switch step, p = p.cut(); {
		case isVariable(wanted) && strings.HasPrefix(step, "["):
			if values == nil {
				values = map[string]string{}
			}
			values[wanted] = step
		case step != wanted:
			return nil, "", false
		}
	}
	return values, p, true
}

// lists visits each list that p indexes, with the index.
func (p Path) lists(visit func(list Path, index string)) {
	var prefix Path
	for _, step := range p.Steps() {
		if step[0] == '[' {
			visit(prefix, step)
		}
		prefix += Path(step)
	}
}

// Variable returns the usual name of the index of a list that lies within so many others.
func Variable(depth int) string {
	const names = "ijklmn"
	return "[" + strings.Repeat(string(names[depth%len(names)]), 1+depth/len(names)) + "]"
}

// Rename calls the target's variables i, j and so on, in both paths. It fails if the source has others.
func Rename(target, source Path) (Path, Path, bool) {
	names := map[string]string{}
	for _, variable := range target.Variables() {
		if names[variable] == "" {
			names[variable] = Variable(len(names))
		}
	}
	bound := !slices.ContainsFunc(source.Variables(), func(variable string) bool { return names[variable] == "" })
	return target.Bind(names), source.Bind(names), bound
}
