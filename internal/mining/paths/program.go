package paths

import (
	"go/token"
	"slices"

	"github.com/seqvet/seqvet/internal/mining/outline"
)

// IsLastAct reports whether the program ends when the site's body returns: it is main, or a command.
func (s Site) IsLastAct() bool { return s.Main && s.Body == 0 || s.Bodies[s.Body].Command }

// FailureEndsProgram reports whether an error that the site's body returns is the end of the program.
func (sc *Scope) FailureEndsProgram(site Site) bool { return sc.failureEnds(site, deepestHelper) }

func (sc *Scope) failureEnds(site Site, depth int) bool {
	if site.IsLastAct() {
		return true
	}
	if depth == 0 || site.Body > 0 || token.IsExported(site.Short) && !sc.Home.Program {
		return false
	}
	callers := sc.Callers(site.Function)
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(caller Site) bool {
		block := caller.onFailure()
		if block == nil || len(block.Edges) > 0 {
			return true
		}
		returns := slices.ContainsFunc(block.Events, func(e outline.Event) bool { return e.Op == outline.Return })
		return returns && !sc.failureEnds(caller, depth-1)
	})
}

// onFailure returns the block that runs if the call returns an error, or nil if that is not plain to see.
func (s Site) onFailure() *outline.Block {
	results, blocks := s.Called().Results, s.Bodies[s.Body].Blocks
	if s.Event().Op != outline.Call || len(results) == 0 {
		return nil
	}
	err, block := s.Event().Result+outline.Ref(len(results)-1), &blocks[s.Block]
	holdsErr := func(e outline.Event) bool {
		return e.Op == outline.Assign && e.Args[0] == block.Cond.Key && e.Args[1] == err
	}
	switch {
	case len(block.Edges) == 0:
		return block
	case len(block.Edges) != 2 || block.Cond.Key != err && !slices.ContainsFunc(block.Events, holdsErr):
		return nil
	case block.Cond.Negated:
		return &blocks[block.Edges[1].To]
	}
	return &blocks[block.Edges[0].To]
}
