package csp

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// index records who can release a waiter on a field, who locks for writing, and how long the tables are.
func (p *Program) index(f *function, in ssa.Instruction) {
	if f.inTest || p.sealed {
		return
	}
	switch in := in.(type) {
	case *ssa.FieldAddr:
		t := ssax.Deref(in.Type())
		if _, ok := t.Underlying().(*types.Chan); ok {
			p.indexUses(f, in, p.waitClasses.of(home(in)))
		} else if named, ok := t.(*types.Named); ok && named.Obj().Name() == "WaitGroup" {
			p.indexUses(f, in, p.waitClasses.of(home(in)))
		}
	case *ssa.Store:
		if g, ok := in.Addr.(*ssa.Global); ok {
			_, again := p.tableSizes[g]
			p.tableSizes[g] = 0
			if literal, ok := in.Val.(*ssa.Slice); ok && !again && f.Synthetic != "" && literal.High == nil {
				size, _ := arrayLength(literal.X.Type())
				p.tableSizes[g] = int64(size)
			}
		}
	case *ssa.Call:
		callee, ok := in.Call.Value.(*ssa.Function)
		if !ok || callee.Blocks != nil || p.function(callee).model == nil {
			return
		}
		switch p.function(callee).model.op {
		case opLock:
			if lock := home(in.Call.Args[0]); lock != nil && p.writeLocks[lock] == token.NoPos {
				p.writeLocks[lock] = in.Pos()
			}
		case opTryLock, opTryRLock:
			p.triesLocks = true
		}
	}
}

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
