package csp

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// index records who can release a waiter on a field, who locks for writing, and how long the tables are.
func (p *Program) index(f *function, in ssa.Instruction) {
	if p.sealed {
		return
	}
	if lock := handedLock(in); lock != nil && (!f.inTest || p.lockClasses.known(home(lock), false) == 0) {
		p.handed[home(lock)] = true
	}
	if f.inTest {
		return
	}
	switch in := in.(type) {
	case *ssa.FieldAddr:
		t := ssax.Deref(in.Type())
		if _, ok := t.Underlying().(*types.Chan); ok {
			p.indexUses(f, in, p.waitClasses.of(home(in)))
			if slices.ContainsFunc(*in.Referrers(), func(use ssa.Instruction) bool { _, loads := use.(*ssa.UnOp); return !loads }) {
				p.assigned[home(in)] = true
			}
		} else if named, ok := t.(*types.Named); ok && named.Obj().Name() == "WaitGroup" {
			p.indexUses(f, in, p.waitClasses.of(home(in)))
		}
	case *ssa.ChangeType:
		markChannels(p.assigned, in.Type())
	case *ssa.Alloc:
		if in.Comment == "complit" && p.holdsPrimitive(ssax.Deref(in.Type())) {
			markChannels(p.built, in.Type())
		}
	case *ssa.Store:
		if sum, ok := in.Val.(*ssa.BinOp); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
			if field, ok := home(in.Addr).(*types.Var); ok && home(sum.X) == any(field) && ssax.IsBasic(field.Type(), types.IsInteger) {
				p.tallies[field] = true
			}
		}
		if g, ok := in.Addr.(*ssa.Global); ok {
			_, again := p.tableSizes[g]
			p.tableSizes[g] = 0
			if literal, ok := in.Val.(*ssa.Slice); ok && !again && f.Synthetic != "" && literal.High == nil {
				size, _ := arrayLength(literal.X.Type())
				p.tableSizes[g] = int64(size)
			}
		}
	case ssa.CallInstruction:
		call := in.Common()
		if builtin, ok := call.Value.(*ssa.Builtin); ok && builtin.Name() == "close" {
			f.closesFields = append(f.closesFields, home(call.Args[0]))
		}
		callee, ok := call.Value.(*ssa.Function)
		if !ok || callee.Blocks != nil || p.function(callee).model == nil {
			return
		}
		switch p.function(callee).model.op {
		case opLock:
			if lock := home(call.Args[0]); lock != nil && p.writeLocks[lock] == token.NoPos {
				p.writeLocks[lock] = in.Pos()
			}
		case opTryLock, opTryRLock:
			p.triesLocks = true
		}
	}
}

// handedLock returns the mutex that in turns into an interface or a method value, by which any code can release it.
func handedLock(in ssa.Instruction) ssa.Value {
	var lock ssa.Value
	switch in := in.(type) {
	case *ssa.MakeInterface:
		lock = in.X
	case *ssa.MakeClosure:
		if len(in.Bindings) == 1 && strings.HasSuffix(in.Fn.Name(), "Unlock$bound") {
			lock = in.Bindings[0]
		}
	}
	if lock == nil || home(lock) == nil {
		return nil
	}
	if named, ok := types.Unalias(ssax.Deref(lock.Type())).(*types.Named); !ok || ssax.PackagePath(named.Obj()) != "sync" {
		return nil
	}
	if uses := *in.(ssa.Value).Referrers(); len(uses) == 1 {
		if call, ok := uses[0].(*ssa.Call); ok && call.Call.Value.Name() == "NewCond" {
			return nil
		}
	}
	return lock
}

func markChannels(fields map[any]bool, t types.Type) {
	if s, ok := ssax.Deref(t).Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if _, isChannel := field.Type().Underlying().(*types.Chan); isChannel && !field.Exported() {
				fields[field.Origin()] = true
			}
		}
	}
}

// isNeverMade reports whether the key is a channel field that is nil in every object.
func (p *Program) isNeverMade(key any) bool { return p.built[key] && !p.assigned[key] }

// writerOf returns a place where the lock that a call takes is taken for writing.
func (p *Program) writerOf(site *instr) token.Pos {
	if call, ok := site.src.(ssa.CallInstruction); ok && site.class != 0 {
		return p.writeLocks[home(call.Common().Args[0])]
	}
	return token.NoPos
}

func (p *Program) indexUses(f *function, v ssa.Value, c class) {
	signal := func() { p.signallers[c] = append(p.signallers[c], f) }
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.UnOp:
			if use.Op == token.MUL {
				p.indexUses(f, use, c)
			} else {
				signal()
			}
		case *ssa.Send, *ssa.Select:
			signal()
		case *ssa.BinOp:
		case *ssa.Store:
			if use.Val == v {
				p.exposed.add(c)
			}
		case ssa.CallInstruction:
			switch name := use.Common().Value.Name(); name {
			case "close", "Done", "Go":
				signal()
			case "len", "cap", "Add", "Wait":
			default:
				p.exposed.add(c)
			}
		default:
			p.exposed.add(c)
		}
	}
}

// Synchronizes reports whether fn or one of its literals has a go statement, a channel operation or a call of package sync.
func Synchronizes(fn *ssa.Function) bool {
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			switch in := in.(type) {
			case *ssa.Go, *ssa.Send, *ssa.Select:
				return true
			case *ssa.UnOp:
				if in.Op == token.ARROW {
					return true
				}
			case ssa.CallInstruction:
				if callee := ssax.Callee(in.Common()); callee != nil && ssax.PackagePath(callee) == "sync" || in.Common().Value.Name() == "close" {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(fn.AnonFuncs, Synchronizes)
}
