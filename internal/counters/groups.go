package counters

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A node is a place or a value in a union-find forest. A tree is a group: narrow
// integers that hold copies of one another, give or take a span. Its root speaks for it.
type node struct {
	parent *node
	width  width
	span   bool // this node holds a distance between two of the group's values

	measured bool      // the code takes the distance between two of its values
	stored   bool      // the group has a field or a package-level variable
	evidence *evidence // why the group wraps, or is declared not to
	counter  *place    // a member that only ever counts up
}

func (n *node) root() *node {
	for n.parent != nil {
		if n.parent.parent != nil {
			n.parent = n.parent.parent
		}
		n = n.parent
	}
	return n
}

// wraps reports whether there is firm evidence that the group wraps. n may be nil.
func (n *node) wraps() bool {
	return n != nil && n.root().evidence != nil && n.root().evidence.Class == Wraps
}

// join reports whether it changed anything. Either node may be nil.
func join(a, b *node) bool {
	if a == nil || b == nil {
		return false
	}
	if a, b = a.root(), b.root(); a == b {
		return false
	}
	b.parent, a.stored = a, a.stored || b.stored
	if a.counter == nil {
		a.counter = b.counter
	}
	a.learn(b.evidence)
	return true
}

func (p *Package) keyed(key any, w width) (n *node, isNew bool) {
	if n = p.nodes[key]; n != nil {
		return n, false
	}
	n = &node{width: w}
	p.nodes[key] = n
	return n, true
}

// nodeOf returns nil for a constant, and for a value that is wider than 32 bits.
func (p *Package) nodeOf(v ssa.Value) *node {
	w := p.held(v.Type())
	if !w.narrow() || isConst(v) {
		return nil
	}
	if pl := p.placeOf(v); pl != nil {
		return &pl.node
	}
	if x := converted(v); x != nil && p.width(x).Bits == w.Bits {
		return p.nodeOf(x)
	}
	if x := withoutOffset(v); x != v {
		return p.nodeOf(x)
	}
	n, isNew := p.keyed(v, w)
	if _, computed := v.(*ssa.BinOp); isNew && !computed {
		join(p.typeNode(v.Type()), n)
	}
	return n
}

// typeNode stands for all values of a defined type such as "type Seq uint32".
func (p *Package) typeNode(t types.Type) *node {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !p.widthOf(t).narrow() || named.Obj().Pkg() == nil {
		return nil
	}
	var imported *summary
	if named.Obj().Pkg() != p.pkg {
		if imported = p.lookup(ssax.TypeName(named)); imported == nil {
			return nil
		}
	}
	n, isNew := p.keyed(named.Obj(), p.widthOf(t))
	if isNew {
		n.learn(imported.evidence())
		n.learn(p.declared[named.Obj()].evidence(named.Obj().Name()))
	}
	return n
}

// adopt gives a new field or variable what its declaration, type and package say of it.
func (p *Package) adopt(pl *place) {
	if pl.declared.Class != "" {
		pl.learn(pl.declared.evidence(pl.name()))
	}
	pl.learn(pl.summary.evidence())
	if !pl.width.narrow() || pl.declared.Class != "" && pl.declared.Class != Wraps {
		return
	}
	join(p.typeNode(pl.obj.Type()), &pl.node)
	if pl.obj.Pkg() != p.pkg {
		if what := protocolSerials[majorVersion.ReplaceAllString(pl.key(), "$1")]; what != "" {
			pl.learn(&evidence{Class: Wraps, Rank: byProtocol, Why: pl.name() + " is " + what})
		}
	}
}

// member returns v's node, unless v is declared to have nothing to do with
// wrapping, or is converted between two defined types, which its author keeps apart.
func (p *Package) member(v ssa.Value) *node {
	n := p.nodeOf(v)
	if n != nil && n.root().evidence != nil && !n.wraps() {
		return nil
	}
	if x := converted(v); n != nil && x != nil && isDefined(x.Type()) && isDefined(v.Type()) {
		return nil
	}
	return n
}

func isDefined(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Named)
	return ok
}

// A result is a narrow integer that a call returns.
type result struct {
	call  *ssa.Call
	index int
	node  *node
}

// joinCopies makes the joins that need no evidence.
func (p *Package) joinCopies() {
	for i := 0; i < len(p.allPlaces); i++ { // the list grows
		pl := p.allPlaces[i]
		if !pl.width.narrow() || pl.root().evidence != nil && !pl.wraps() {
			continue
		}
		for _, w := range pl.writes {
			if w.kind == copies && !w.shared {
				join(&pl.node, p.member(w.value))
			}
		}
	}
	for _, use := range p.keyUses {
		if keys := p.keysOf(use.m); keys != nil {
			join(&keys.node, p.member(use.key))
		}
	}
	for _, phi := range p.phis {
		for _, edge := range phi.Edges {
			join(p.nodeOf(phi), p.member(edge))
		}
	}
	for _, test := range p.tests {
		if !isOrdering(test.Op) && p.width(test.X).Bits > 8 && !isConst(test.Y) {
			join(p.member(test.X), p.member(test.Y))
		}
	}
	for _, fn := range p.funcs {
		for i := range fn.Signature.Results().Len() {
			if n := p.resultNode(fn, i); n != nil {
				for _, value := range p.returned(fn, i) {
					join(n, p.member(value))
				}
			}
		}
	}
}

func (p *Package) resultNode(fn *ssa.Function, i int) *node {
	w := p.widthOf(fn.Signature.Results().At(i).Type())
	if !w.narrow() {
		return nil
	}
	n, _ := p.keyed([2]any{fn, i}, w)
	return n
}

// spread makes the joins that depend on evidence, until none is left. A helper
// that many groups share must not merge them, so a parameter joins its arguments
// only if it is stored, or, when agreeing is set, if they are all of one group.
func (p *Package) spread(agreeing bool) {
	const rounds = 12 // each crosses at least one call
	for range rounds {
		changed := false
		for _, call := range p.calls {
			changed = p.bindArguments(call.Common()) || changed
		}
		for _, r := range p.results {
			changed = p.bindResult(r) || changed
		}
		for _, b := range p.arithmetic {
			changed = p.addSpan(b) || changed
		}
		if agreeing {
			for _, fn := range p.funcs {
				changed = p.bindAgreeing(fn) || changed
			}
		}
		if !changed {
			break
		}
	}
	p.markSpans()
}

func (p *Package) bindArguments(call *ssa.CallCommon) (changed bool) {
	if !slices.ContainsFunc(call.Args, func(v ssa.Value) bool { return p.held(v.Type()).narrow() }) {
		return false
	}
	for _, pr := range p.pairsOf(call) {
		if pr.Use == modular {
			changed = join(p.member(call.Args[pr.X]), p.member(call.Args[pr.Y])) || changed
		}
	}
	fn := p.callee(call)
	for i, arg := range call.Args {
		n := p.member(arg)
		switch {
		case n == nil:
		case fn == nil:
			changed = n.learn(p.funcSummary(call, "(", i).evidence()) || changed
		case p.member(fn.Params[i]) == nil:
		case p.nodeOf(fn.Params[i]).root().stored:
			changed = join(p.nodeOf(fn.Params[i]), n) || changed
		default:
			changed = n.learn(p.nodeOf(fn.Params[i]).root().evidence) || changed
		}
	}
	return changed
}

func (p *Package) bindAgreeing(fn *ssa.Function) (changed bool) {
	for i, param := range fn.Params {
		if len(p.callers[fn]) == 0 || !p.held(param.Type()).narrow() {
			continue
		}
		var groups []*node
		for _, call := range p.callers[fn] {
			if n := p.member(call.Common().Args[i]); n != nil {
				groups = append(groups, n.root())
			}
		}
		if len(slices.Compact(groups)) == 1 {
			changed = join(groups[0], p.member(param)) || changed
		}
	}
	return changed
}

func (p *Package) bindResult(r result) (changed bool) {
	call := &r.call.Call
	if isBuiltin(r.call, "min") || isBuiltin(r.call, "max") {
		return false // one operand is often a limit
	}
	fn := p.producer(call)
	if fn == nil {
		if s := p.resultSummary(call, r.index); s != nil {
			for _, i := range s.Passes {
				changed = join(r.node, p.member(call.Args[i])) || changed
			}
			if s.Evidence != nil {
				shared, _ := p.keyed(s, r.node.width)
				changed = shared.learn(s.Evidence) || changed
				changed = join(shared, r.node) || changed
			}
		}
		return changed
	}
	if p.callee(call) != nil {
		if passes := p.passes(fn, r.index); len(passes) > 0 {
			for _, i := range passes {
				changed = join(r.node, p.member(call.Args[i])) || changed
			}
			return changed
		}
	}
	n := p.resultNode(fn, r.index)
	if n != nil && (n.root().stored || n.wraps() || isAccessor(fn)) && (n.root().evidence == nil || n.wraps()) {
		return join(n, r.node)
	}
	return false
}

// passes lists the parameters that fn may return as its i'th result, give or
// take a constant.
func (p *Package) passes(fn *ssa.Function, i int) (params []int) {
	for _, value := range p.returned(fn, i) {
		values := []ssa.Value{value}
		if phi, ok := value.(*ssa.Phi); ok {
			values = phi.Edges
		}
		for _, v := range values {
			if param, ok := withoutOffset(v).(*ssa.Parameter); ok {
				params = append(params, slices.Index(fn.Params, param))
			}
		}
	}
	slices.Sort(params)
	return slices.Compact(params)
}

// isAccessor reports whether fn is a method that only reads its receiver, so
// that it is as good as a field.
func isAccessor(fn *ssa.Function) bool {
	return fn.Signature.Recv() != nil && len(fn.Params) == 1 && len(fn.Blocks) == 1 &&
		!slices.ContainsFunc(fn.Blocks[0].Instrs, func(instr ssa.Instruction) bool {
			switch instr := instr.(type) {
			case *ssa.Store:
				return !isFresh(instr.Addr, fn)
			case *ssa.Call:
				return librarySource(&instr.Call) != decoded
			}
			return false
		})
}

// addSpan puts "point + span" into the point's group.
func (p *Package) addSpan(b *ssa.BinOp) bool {
	if b.Op != token.ADD || isConst(b.X) || isConst(b.Y) || !p.width(b).narrow() {
		return false
	}
	switch x, y := p.nodeOf(b.X), p.nodeOf(b.Y); {
	case x.wraps() && !y.wraps():
		return join(x, p.nodeOf(b))
	case y.wraps() && !x.wraps():
		return join(y, p.nodeOf(b))
	}
	return false
}

// markSpans finds the nodes that share a type with a group's points, but hold or
// bound the difference of two.
func (p *Package) markSpans() {
	for _, b := range p.arithmetic {
		if b.Op != token.SUB || isConst(b.Y) || !p.width(b).narrow() || !p.nodeOf(b.X).wraps() || !p.nodeOf(b.Y).wraps() {
			continue
		}
		p.nodeOf(b).span, p.nodeOf(b.X).root().measured = true, true
		for _, user := range users(b) {
			var other *node
			if store, ok := user.(*ssa.Store); ok && p.placeOf(store.Addr) != p.placeOf(b.X) {
				other = p.nodeOf(store.Addr)
			} else if test, ok := user.(*ssa.BinOp); ok && isOrdering(test.Op) {
				_, limit := facing(test, b)
				other = p.nodeOf(limit)
			}
			if other != nil && other != p.nodeOf(b.X) && other != p.nodeOf(b.Y) {
				other.span = true
			}
		}
	}
}
