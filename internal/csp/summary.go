package csp

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// effects are what a piece of code may do, with all that it calls.
type effects struct {
	does     deeds
	touches  classSet // locks taken or released
	acquires classSet // locks taken, other than by goroutines that it starts
	nearby   classSet // of those, the ones in objects that it is given, and not in elements of collections
	keeps    classSet // locks that it holds across other code: of a function, when it returns or calls back
	releases classSet // of a function, only those that it did not take
	signals  classSet // channels that it sends on or closes, and WaitGroups that it counts down
	awaits   classSet // channels that it receives from, and WaitGroups that it waits for
	writes   classSet // fields
}

type deeds uint32

const (
	waits       deeds = 1 << iota // on a channel, WaitGroup or Cond
	notifies                      // closes, cancels or counts down
	locks                         // or unlocks
	spawns                        // a goroutine
	usesGlobals                   // that hold primitives
	recovers                      // from a panic
	endless                       // has a loop with no way out
	blocks                        // in a wait that no timer ends and that has no default
	readsClock                    // waits for a timer's or ticker's channel alone

	// These are not passed on to callers, except by constructors.
	builds  // anything that holds a primitive
	creates // a channel or WaitGroup that it is likely to use itself
	makesClock

	own = builds | creates | makesClock

	communicates = waits | notifies | spawns
	synchronizes = communicates | locks
)

func (e *effects) uses() classSet { return e.signals.or(e.awaits) }

func (e *effects) include(other *effects) {
	e.does |= other.does &^ own
	e.touches, e.acquires = e.touches.or(other.touches), e.acquires.or(other.acquires)
	e.nearby, e.keeps, e.releases = e.nearby.or(other.nearby), e.keeps.or(other.keeps), e.releases.or(other.releases)
	e.signals, e.awaits, e.writes = e.signals.or(other.signals), e.awaits.or(other.awaits), e.writes.or(other.writes)
}

type edge struct {
	to    *function
	kind  edgeKind
	local bool // its receiver is a variable of the caller
	near  bool // its receiver is one of the caller's nearby objects
}

type edgeKind uint8

const (
	calls    edgeKind = iota
	mentions          // makes a function value of
	starts            // as a goroutine
	mayCall           // through an interface
)

// summarize computes the effects of functions, given those of all earlier ones.
func (p *Program) summarize(batch []*function) {
	var order []*function // callees first
	var visit func(*function)
	visit = func(f *function) {
		if f.scanned || f.model != nil {
			return
		}
		f.scanned = true
		for _, b := range f.Blocks {
			f.size += len(b.Instrs)
			for _, in := range b.Instrs {
				p.scan(f, in, &f.effects, &f.edges)
				p.index(f, in)
			}
		}
		f.ownWrites = f.writes
		f.ownLocks, f.keeps, f.releases = f.touches, classSet{}, classSet{}
		for _, e := range f.edges {
			visit(e.to)
		}
		order = append(order, f)
	}
	for _, f := range batch {
		visit(f)
	}
	for changed := true; changed; {
		changed = false
		for _, f := range order {
			before := f.effects
			f.follow(f.edges)
			changed = changed || f.effects != before
		}
	}
	for _, f := range order {
		f.weight = f.size
		for _, e := range f.edges {
			if e.kind != mayCall && e.to.does&(synchronizes|own) != 0 {
				f.weight = min(f.weight+e.to.weight, 1<<20)
			}
		}
		f.does |= p.constructed(f, f.does, f.edges)
		f.followCloses()
		p.followAcquisitions(&f.effects, f.edges)
		p.followLocks(f)
		if !f.inTest && !p.sealed && f.Parent() == nil {
			p.batons = p.batons.or(f.drops.minus(f.leaves))
		}
		f.keeps, f.releases = f.leaves.or(f.callsUnder), f.drops
		f.nearby, f.acquires = f.nearby.minus(f.drops), f.acquires.minus(f.drops) // it lets go before it takes
	}
}

// follow adds what the callees do.
func (e *effects) follow(edges []edge) {
	for _, edge := range edges {
		e.does |= edge.to.does &^ own
		e.signals, e.awaits = e.signals.or(edge.to.signals), e.awaits.or(edge.to.awaits)
		if edge.kind != mayCall {
			e.touches = e.touches.or(edge.to.touches)
		}
	}
}

// followCloses notes whether two of f's calls, or one and f itself, close the same field's channel.
func (f *function) followCloses() {
	for _, e := range f.edges {
		if e.kind != mayCall && e.to.weight <= lightFunction {
			f.closesTwice = f.closesTwice || f.closes.meets(e.to.closes)
			f.closes = f.closes.or(e.to.closes)
		}
	}
	f.closesTwice = f.closesTwice && f.weight <= lightFunction
}

// followAcquisitions adds the locks that the callees take, and the fields that they write.
func (p *Program) followAcquisitions(e *effects, edges []edge) {
	for _, edge := range edges {
		if e.writes = e.writes.or(edge.to.written()); edge.kind == starts || edge.kind == mayCall {
			continue
		}
		acquires, nearby := edge.to.takes()
		if edge.kind == calls && !edge.near {
			nearby = nearby.and(p.globalLocks)
		}
		e.acquires, e.nearby = e.acquires.or(acquires), e.nearby.or(nearby)
		e.keeps, e.releases = e.keeps.or(edge.to.keeps), e.releases.or(edge.to.releases)
	}
}

// written returns the fields that a call of f is taken to change. Somewhere below a heavy
// function nearly every field is written, which says nothing of this call.
func (f *function) written() classSet {
	if f.weight > lightFunction {
		return f.ownWrites
	}
	return f.writes
}

// takes returns the locks that a call of f is followed for. A long way through
// heavy functions is rarely a real one, and most of the cost.
func (f *function) takes() (acquires, nearby classSet) {
	if f.weight > heavyFunction {
		return f.acquires.and(f.ownLocks), f.nearby.and(f.ownLocks)
	}
	return f.acquires, f.nearby
}

// constructed returns what code of f makes through its calls.
func (p *Program) constructed(f *function, does deeds, edges []edge) (made deeds) {
	if does&makesClock != 0 && f.does&readsClock != 0 {
		made = builds | creates
	}
	for _, e := range edges {
		if e.kind == calls && p.constructs(e.to) {
			_, yields := e.to.Signature.Results().At(0).Type().Underlying().(*types.Chan)
			if made |= builds; yields {
				made |= creates
			}
		} else if e.local && e.to.does&(builds|spawns) == builds|spawns && e.to.weight <= lightFunction {
			made |= builds // it starts an object of f's own
		}
	}
	return made
}

// constructs reports whether f is worth running for the primitives that it returns or stores.
func (p *Program) constructs(f *function) bool {
	return f.does&(builds|makesClock) != 0 && f.weight <= lightFunction && p.carries(f.Signature.Results())
}

// scan adds what one instruction does by itself, and the functions that it leads to.
func (p *Program) scan(f *function, in ssa.Instruction, e *effects, edges *[]edge) {
	switch in := in.(type) {
	case *ssa.Alloc:
		if p.isPrimitive(in) {
			if e.does |= builds; isWaitable(ssax.Deref(in.Type())) {
				e.does |= creates
			}
		}
	case *ssa.MakeChan:
		if e.does |= builds; !isKeptInField(in) {
			e.does |= creates
		}
	case *ssa.Store:
		p.scanWrite(in.Addr, e)
		p.scanValue(in.Val, e, edges)
		p.scanValue(in.Addr, e, edges)
	case *ssa.MapUpdate:
		p.scanWrite(in.Map, e)
		p.scanValue(in.Value, e, edges)
	case *ssa.ChangeType:
		p.scanValue(in.X, e, edges)
	case *ssa.MakeInterface:
		p.scanValue(in.X, e, edges)
	case *ssa.Return:
		if len(in.Results) > 0 && e == &f.effects {
			f.mayReturnNil = f.mayReturnNil || !p.isFresh(in.Results[0])
		}
		for _, result := range in.Results {
			if _, made := result.(*ssa.Alloc); made && e == &f.effects && p.ownNamed(result.Type()) != nil && f.Signature.Recv() != nil {
				f.fills = true
			}
			p.scanValue(result, e, edges)
		}
	case *ssa.FieldAddr:
		p.scanValue(in.X, e, edges)
	case *ssa.Send:
		p.scanComm(in.Chan, e, blocks, true)
	case *ssa.UnOp:
		if p.scanValue(in.X, e, edges); in.Op == token.ARROW && isClock(in.X) {
			p.scanComm(in.X, e, readsClock, false)
		} else if in.Op == token.ARROW {
			p.scanComm(in.X, e, blocks, false)
		}
	case *ssa.Select:
		if len(in.States) == 0 && in.Blocking {
			e.does |= endless
		}
		if isBlocking(in) {
			e.does |= blocks
		}
		for _, c := range in.States {
			e.does |= waits
			p.scanUse(c.Chan, e, c.Dir == types.SendOnly)
		}
	case *ssa.MakeClosure:
		kind := mentions
		if uses := *in.Referrers(); len(uses) == 1 {
			if _, ok := uses[0].(*ssa.Go); ok {
				kind = starts
			}
		}
		*edges = append(*edges, edge{to: p.function(in.Fn.(*ssa.Function)), kind: kind})
	case ssa.CallInstruction:
		p.scanCall(f, in, e, edges)
	}
}

// isFresh reports whether v is a new object or a new error.
func (p *Program) isFresh(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.MakeInterface:
		return true
	case *ssa.Call:
		callee := v.Call.StaticCallee()
		return callee != nil && p.function(callee).model != nil && p.function(callee).model.result == notZero
	}
	return false
}

func isWaitable(t types.Type) bool {
	_, isChannel := t.Underlying().(*types.Chan)
	name := canonical(ssax.TypeName(t))
	return isChannel || name == "sync.WaitGroup" || name == "errgroup.Group"
}

func isKeptInField(made *ssa.MakeChan) bool {
	return slices.ContainsFunc(*made.Referrers(), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		if ok {
			_, ok = store.Addr.(*ssa.FieldAddr)
		}
		return ok
	})
}

// isClock reports whether ch is plainly the channel of a timer, a ticker or a context.
func isClock(ch ssa.Value) bool {
	if call, ok := ch.(*ssa.Call); ok {
		callee := ssax.Callee(&call.Call)
		return callee != nil && (ssax.PackagePath(callee) == "time" || ssax.PackagePath(callee) == "context")
	}
	field, ok := home(ch).(*types.Var)
	return ok && ssax.PackagePath(field) == "time"
}

// isPrimitive leaves out the copy that SSA makes of a captured parameter.
func (p *Program) isPrimitive(variable *ssa.Alloc) bool {
	if !p.holdsPrimitive(ssax.Deref(variable.Type())) {
		return false
	}
	for _, use := range *variable.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Addr == variable && store.Block() == variable.Block() {
			return false
		}
	}
	return true
}

func (p *Program) scanWrite(address ssa.Value, e *effects) {
	if load, ok := address.(*ssa.UnOp); ok {
		address = load.X
	}
	switch address := address.(type) {
	case *ssa.FieldAddr:
		if _, fresh := address.X.(*ssa.Alloc); !fresh {
			e.writes.add(p.fieldClasses.of(home(address)))
		}
	case *ssa.Global:
		e.writes.add(p.fieldClasses.of(address))
	}
}

func (p *Program) scanValue(v ssa.Value, e *effects, edges *[]edge) {
	switch v := v.(type) {
	case *ssa.Function:
		*edges = append(*edges, edge{to: p.function(v), kind: mentions})
	case *ssa.Global:
		if p.isOwnPrimitive(v) {
			e.does |= usesGlobals
		}
	}
}

func (p *Program) isOwnPrimitive(g *ssa.Global) bool {
	return g.Pkg == p.pkg && p.pkg.Pkg.Name() == "main" && p.holdsPrimitive(ssax.Deref(g.Type()))
}

func isBlocking(in *ssa.Select) bool {
	return in.Blocking && !slices.ContainsFunc(in.States, func(c *ssa.SelectState) bool { return isClock(c.Chan) })
}

func (p *Program) scanComm(ch ssa.Value, e *effects, does deeds, signals bool) {
	if e.does |= waits | does; isNil(ch) {
		e.does |= builds | creates
	}
	p.scanUse(ch, e, signals)
}

func (p *Program) scanUse(ch ssa.Value, e *effects, signals bool) {
	if signals {
		e.signals.add(p.waitClasses.of(home(ch)))
	} else {
		e.awaits.add(p.waitClasses.of(home(ch)))
	}
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == nil
}

func (p *Program) scanCall(f *function, in ssa.CallInstruction, e *effects, edges *[]edge) {
	call, kind := in.Common(), calls
	if _, ok := in.(*ssa.Go); ok {
		e.does, kind = e.does|spawns, starts
	}
	for _, arg := range call.Args {
		p.scanValue(arg, e, edges)
	}
	for _, operand := range p.formattedBy(call) {
		*edges = append(*edges, edge{to: operand.method, near: true})
	}
	if call.IsInvoke() {
		for _, method := range p.methods[call.Method.Name()] {
			if method.Signature.Params().Len() == len(call.Args) && !f.inPrelude {
				*edges = append(*edges, edge{to: method, kind: mayCall})
			}
		}
		return
	}
	switch target := call.Value.(type) {
	case *ssa.Builtin:
		switch target.Name() {
		case "close":
			p.scanComm(call.Args[0], e, 0, true)
			if c := p.waitClasses.of(home(call.Args[0])); c != 0 && isNear(call.Args[0]) && e == &f.effects {
				f.closesTwice = f.closesTwice || f.closes.has(c)
				f.closes.add(c)
			}
		case "recover":
			e.does |= recovers
		case "delete", "clear":
			p.scanWrite(call.Args[0], e)
		}
	case *ssa.Function:
		callee := p.function(target)
		if callee.model == nil {
			*edges = append(*edges, callEdge(callee, kind, call))
			return
		}
		e.does |= callee.model.does
		switch receiver := callee.model.receiver; {
		case len(call.Args) == 0:
		case receiver == isLock:
			c := p.lockClasses.of(home(call.Args[0]))
			if e.touches.add(c); callee.model.op != opUnlock && callee.model.op != opRUnlock {
				e.acquires.add(c)
				e.keeps.add(c)
				if isNear(call.Args[0]) {
					e.nearby.add(c)
				}
			} else {
				e.releases.add(c)
			}
			if _, ok := baseOf(call.Args[0]).(*ssa.Global); ok && !f.inTest && !p.sealed {
				p.globalLocks.add(c)
			}
			if callee.model.op == opNone && !f.inTest && !p.sealed {
				p.onces.add(c)
			}
		case receiver == isSignal:
			e.signals.add(p.waitClasses.of(home(call.Args[0])))
		case callee.model.op == opWait || callee.model.prelude == "GroupWait":
			e.awaits.add(p.waitClasses.of(home(call.Args[0])))
		case receiver == isWritten:
			p.scanWrite(call.Args[0], e)
		}
	}
}

func callEdge(callee *function, kind edgeKind, call *ssa.CallCommon) edge {
	e := edge{to: callee, kind: kind}
	if len(call.Args) > 0 {
		_, e.local = call.Args[0].(*ssa.Alloc)
		e.near = callee.Signature.Recv() == nil || isNear(call.Args[0])
	}
	return e
}
