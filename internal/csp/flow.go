package csp

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// analyze finds the live registers, and where branches meet again.
func (c *compiler) analyze() {
	c.findLive()
	c.findDoomed()
	c.findJoins()
	c.findDecisive()
}

func (c *compiler) findLive() {
	for i := range c.blocks {
		c.findUses(&c.blocks[i])
	}
	for changed := true; changed; {
		changed = false
		for i := len(c.blocks) - 1; i >= 0; i-- {
			b := &c.blocks[i]
			for _, next := range b.src.Succs {
				b.liveOut.addAll(c.blocks[next.Index].liveIn)
			}
			before := b.liveIn.count()
			b.liveIn.addAll(b.liveOut)
			for reg := b.defs.first; reg < b.defs.end; reg++ {
				b.liveIn.remove(reg)
			}
			changed = changed || b.liveIn.count() != before
		}
	}
}

func (c *compiler) findUses(b *block) {
	b.liveIn, b.liveOut = c.mem.bitset(c.lasting), c.mem.bitset(c.lasting)
	lasts := func(reg int32) bool { return reg >= 0 && int(reg) < c.lasting }
	for _, next := range b.src.Succs {
		for _, phi := range c.blocks[next.Index].phis {
			if reg := phi.args[slices.Index(next.Preds, b.src)]; lasts(reg) {
				b.liveOut.add(reg)
				b.liveIn.add(reg)
			}
		}
	}
	for j := range b.instrs {
		for _, reg := range b.instrs[j].args {
			if lasts(reg) {
				b.liveIn.add(reg)
			}
		}
	}
	b.uses = c.listOf(b.liveIn)
	for reg := b.defs.first; reg < b.defs.end; reg++ {
		b.liveIn.remove(reg)
	}
}

// liveAt lists the registers that are read at or after an instruction.
func (c *code) liveAt(b *block, pc int) []int32 {
	at := &b.instrs[pc]
	if at.live == nil {
		live := c.mem.bitset(c.regs)
		live.addAll(b.liveOut)
		for i := len(b.instrs) - 1; i >= pc; i-- {
			if dst := b.instrs[i].dst; dst != noReg {
				live.remove(dst)
			}
			for _, reg := range b.instrs[i].args {
				if reg >= 0 {
					live.add(reg)
				}
			}
		}
		at.live = c.listOf(live)
	}
	return at.live
}

func (c *code) listOf(regs bitset) []int32 {
	list := c.mem.regs.take(regs.count() + 1)[:0] // never nil
	for reg := range regs.all {
		list = append(list, reg)
	}
	return list
}

func (b *block) last() ssa.Instruction { return b.src.Instrs[len(b.src.Instrs)-1] }

func (c *compiler) findDoomed() {
	for changed := true; changed; {
		changed = false
		for i := len(c.blocks) - 1; i >= 0; i-- {
			b := &c.blocks[i]
			_, returns := b.last().(*ssa.Return)
			if !b.doomed && !returns && b.effects.does&waits == 0 && !slices.ContainsFunc(b.src.Succs, func(s *ssa.BasicBlock) bool { return !c.blocks[s.Index].doomed }) {
				b.doomed, changed = true, true
			}
		}
	}
	for i := range c.blocks {
		b := &c.blocks[i]
		for _, next := range b.src.Succs {
			if next.Dominates(b.src) {
				b.tests, c.blocks[next.Index].tests = next.Comment == "rangeint.body" || b.tests, next.Comment != "rangeint.body"
			}
			b.tests = b.tests || next.Comment == "rangeint.body"
		}
	}
}

// findJoins computes immediate post-dominators, leaving out the paths that panic.
// The header of a loop with no way out counts as a way to the exit.
func (c *compiler) findJoins() {
	exit := len(c.blocks)
	rank, order := make([]int, exit+1), []int(nil) // post-order of the reversed graph, from 1
	var visit func(*ssa.BasicBlock, bool)
	visit = func(b *ssa.BasicBlock, endless bool) {
		if rank[b.Index] != 0 || c.blocks[b.Index].doomed {
			return
		}
		rank[b.Index], c.blocks[b.Index].endless = -1, endless
		for _, pred := range b.Preds {
			visit(pred, endless)
		}
		order = append(order, b.Index)
		rank[b.Index] = len(order)
	}
	join := slices.Repeat([]int{-1}, exit+1)
	for _, b := range c.fn.Blocks {
		if len(b.Succs) == 0 {
			join[b.Index] = exit
			visit(b, false)
		}
	}
	for _, b := range c.fn.Blocks {
		if rank[b.Index] == 0 && slices.ContainsFunc(b.Preds, b.Dominates) {
			join[b.Index] = exit
			visit(b, true)
		}
	}
	rank[exit], join[exit] = len(order)+1, exit
	for changed := true; changed; {
		changed = false
		for _, i := range slices.Backward(order) {
			if join[i] == exit {
				continue
			}
			if meet := commonJoin(c.fn.Blocks[i].Succs, join, rank); meet != join[i] {
				join[i], changed = meet, true
			}
		}
	}
	for _, i := range order {
		if join[i] != exit && join[i] >= 0 {
			c.blocks[i].join = &c.blocks[join[i]]
		}
	}
}

func commonJoin(succs []*ssa.BasicBlock, join, rank []int) int {
	meet := -1
	for _, next := range succs {
		other := next.Index
		if join[other] < 0 || rank[other] == 0 {
			continue
		}
		for meet >= 0 && meet != other {
			if rank[meet] < rank[other] {
				meet = join[meet]
			} else {
				other = join[other]
			}
		}
		meet = other
	}
	return meet
}

// A region is the code between a branch and the place where its ways meet again.
type region struct {
	effects
	blocks  bitset
	inputs  []int32 // registers that it reads
	outputs []int32 // registers that it sets and that are read after it
	stores  bool
	steers  bool
	endless bool
}

func (c *code) regionOf(from *block) *region {
	if from.region != nil {
		return from.region
	}
	r := c.mem.regions.put(region{endless: from.endless && from.join == nil})
	uses, defs := c.mem.bitset(c.lasting), c.mem.bitset(c.lasting)
	r.blocks = c.walk(from, from.join, func(b *block) {
		r.cover(b.effects)
		r.stores, r.steers = r.stores || b.stores, r.steers || b.steers
		for _, reg := range b.uses {
			uses.add(reg)
		}
		for reg := b.defs.first; reg < b.defs.end; reg++ {
			defs.add(reg)
		}
	})
	if from.join != nil {
		for _, phi := range from.join.phis {
			r.outputs = c.mem.regs.append(r.outputs, phi.dst)
			if i := slices.Index(from.join.src.Preds, from.src); i >= 0 && phi.args[i] >= 0 {
				uses.add(phi.args[i])
			}
		}
		for reg := range defs.all {
			if from.join.liveIn.has(reg) {
				r.outputs = c.mem.regs.append(r.outputs, reg)
			}
		}
	}
	for reg := range uses.all {
		if from.liveOut.has(reg) {
			r.inputs = c.mem.regs.append(r.inputs, reg)
		}
	}
	from.region = r
	return r
}

// cover adds the effects of another block of the same function.
func (e *effects) cover(other *effects) {
	if other != &noEffects {
		e.include(other)
		e.does |= other.does & own
	}
}

// walk visits the blocks that can run after from and before until, and returns them.
func (c *code) walk(from, until *block, visit func(*block)) bitset {
	seen := c.mem.bitset(len(c.blocks))
	var buffer [32]*ssa.BasicBlock
	for pending := append(buffer[:0], from.src.Succs...); len(pending) > 0; {
		i := pending[len(pending)-1].Index
		pending = pending[:len(pending)-1]
		if b := &c.blocks[i]; b != until && !b.doomed && !seen.has(int32(i)) {
			seen.add(int32(i))
			visit(b)
			pending = append(pending, b.src.Succs...)
		}
	}
	return seen
}

// aheadOf returns the effects of b and of all that can follow it.
func (c *code) aheadOf(b *block) *effects {
	if b.ahead == nil {
		b.ahead = c.mem.effects.put(*b.effects)
		c.walk(b, nil, func(next *block) { b.ahead.cover(next.effects) })
	}
	return b.ahead
}

// findDecisive marks what flows into a count, a channel, or a branch around synchronization.
func (c *compiler) findDecisive() {
	c.decisive = c.mem.bitset(c.lasting)
	c.findGuards()
	for i := range c.blocks {
		b := &c.blocks[i]
		for j := range b.instrs {
			switch in := b.instrs[j].src.(type) {
			case *ssa.If:
				if b.guards {
					c.decide(in.Cond)
				}
			case *ssa.MakeChan:
				c.decide(in.Size)
			case *ssa.Send:
				c.decide(in.Chan)
				c.decide(in.X)
			case *ssa.Select:
				for _, state := range in.States {
					c.decide(state.Chan)
				}
			case *ssa.Store:
				if isShared(in.Addr) && canSteer(in.Val.Type()) && c.fn.does&communicates != 0 {
					c.decide(in.Val)
				}
			case ssa.CallInstruction:
				if callee := b.instrs[j].callee; callee != nil && callee.does&synchronizes != 0 && (callee.model != nil || callee.does&communicates != 0) {
					for _, arg := range in.Common().Args {
						c.decide(arg)
					}
				}
			}
		}
	}
}

// findGuards marks the blocks whose regions synchronize. A region is made of those of
// the blocks that lead from each successor, join by join, to its end.
func (c *compiler) findGuards() {
	for changed := true; changed; {
		changed = false
		for i := len(c.blocks) - 1; i >= 0; i-- {
			b := &c.blocks[i]
			for _, next := range b.src.Succs {
				for part := &c.blocks[next.Index]; !b.guards && part != nil && part != b.join && !part.doomed; part = part.join {
					if part.guards || part.effects.does&synchronizes != 0 {
						b.guards, changed = true, true
					}
				}
			}
		}
	}
}

func (c *compiler) decide(v ssa.Value) {
	reg, ok := c.regOf.get(v)
	if !ok || reg == noReg {
		return
	}
	if c.regOf.set(v, noReg); int(reg) < c.lasting { // the code is emitted, so that serves to mark it as seen
		c.decisive.add(reg)
	}
	switch v := v.(type) {
	case *ssa.Phi:
		for _, edge := range v.Edges {
			c.decide(edge)
		}
	case *ssa.BinOp:
		c.decide(v.X)
		c.decide(v.Y)
	case *ssa.UnOp:
		if v.Op != token.MUL {
			c.decide(v.X)
		}
	case *ssa.Convert:
		c.decide(v.X)
	case *ssa.ChangeType:
		c.decide(v.X)
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok && slices.Contains([]string{"len", "min", "max"}, builtin.Name()) {
			for _, arg := range v.Call.Args {
				c.decide(arg)
			}
		}
	}
}
