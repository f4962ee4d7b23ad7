package flow

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/seqvet/seqvet/internal/ssax"
)

// An Entry is a line in the tree of paths.
type Entry struct {
	Level int
	Path  Path
	Note  string // mostly a type
}

// parts visits the fields of a struct, or the element of a list.
func (s *Subject) parts(path Path, t types.Type, visit func(Path, types.Type)) {
	if element := ElementOf(t); element != nil {
		visit(path+Path(Variable(len(path.Variables()))), element)
	}
	for _, field := range s.Fields(t) {
		visit(path+"."+Path(field.Name()), field.Type())
	}
}

func (s *Subject) hasParts(t types.Type) bool { return ElementOf(t) != nil || len(s.Fields(t)) > 0 }

func holds(outer []types.Type, t types.Type) bool {
	return slices.ContainsFunc(outer, func(other types.Type) bool { return types.Identical(ssax.Deref(other), ssax.Deref(t)) })
}

// maxEntries bounds a tree, which grows with the number of fields to the power of its depth.
const maxEntries = 100_000

// Tree lists the paths that a contract can use, down to so many fields and indexes.
func (s *Subject) Tree(depth int) (entries []Entry, err error) {
	var walk func(path Path, t types.Type, level int, outer []types.Type, fakeable bool)
	operation := func(op *Operation, level int) {
		entries = append(entries, Entry{level, op.Name, "a call"})
		for _, side := range op.sides() {
			walk(op.Name+"."+Path(side.Name()), side.Type(), level+1, nil, false)
		}
	}
	walk = func(path Path, t types.Type, level int, outer []types.Type, fakeable bool) {
		if len(entries) > maxEntries {
			return
		}
		entry := Entry{level, path, s.TypeName(t)}
		if _, unnamed := t.(*types.Struct); unnamed {
			entry.Note = ""
		}
		switch {
		case fakeable && IsPartner(t) && !types.IsInterface(t):
			operation(s.Operation(path, t, ""), level)
		case fakeable && IsPartner(t):
			entries = append(entries, Entry{level, s.PartnerName(path), entry.Note + ", a partner"})
			for _, method := range methodNames(t) {
				if op := s.Operation(path, t, method); op != nil {
					operation(op, level+1)
				}
			}
		case s.hasParts(t) && holds(outer, t):
			entries = append(entries, Entry{level, path, entry.Note + ", as above"})
		case s.hasParts(t) && len(outer) >= depth:
			entries = append(entries, Entry{level, path, entry.Note + ", and deeper"})
		default:
			entries = append(entries, entry)
			s.parts(path, t, func(inner Path, part types.Type) {
				walk(inner, part, level+1, append(outer, t), fakeable && ElementOf(t) == nil)
			})
		}
	}
	for _, input := range s.Inputs() {
		walk(Path(input.Name()), input.Type(), 0, nil, true)
	}
	if len(s.Result.Places) > 0 {
		walk("result", s.Result.Type, 0, nil, false)
	}
	if s.Result.Fails {
		walk("err", ErrorType, 0, nil, false)
	}
	if len(entries) > maxEntries {
		return nil, fmt.Errorf("%s has more than the limit of %d paths down to depth %d", s.Func.Name(), maxEntries, depth)
	}
	return entries, nil
}

// Unmentioned returns the outermost outputs that no line is about.
func (c *Contract) Unmentioned() (paths []Path) {
	mentioned := slices.Clone(c.Unchecked)
	for _, r := range c.Want {
		if r.Count {
			mentioned = append(mentioned, r.Target.Path+"[_].")
		} else {
			mentioned = append(mentioned, r.Target.Path)
		}
	}
	var walk func(path Path, t types.Type)
	walk = func(path Path, t types.Type) {
		switch {
		case slices.ContainsFunc(mentioned, func(m Path) bool { return path.Shape().Under(m.Shape()) }):
		case slices.ContainsFunc(mentioned, func(m Path) bool { return m.Shape().Under(path.Shape()) }) && (c.hasParts(t) || types.IsInterface(t)):
			c.parts(path, t, walk)
		default:
			paths = append(paths, path)
		}
	}
	for _, site := range c.Sites {
		if call := site.Name; len(site.Op.In.Places) > 0 {
			for depth := range site.Depth {
				call += Path(Variable(depth))
			}
			walk(call+".in", site.Op.In.Type)
		}
	}
	if len(c.Result.Places) > 0 {
		walk("result", c.Result.Type)
	}
	return paths
}
