package csp

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A model says what a function of another package does. With none of op, prelude
// and native, it is stepped over.
type model struct {
	op       opKind // performed on the first argument
	n        int64  // of the op
	prelude  string // the function that runs in its place
	native   native
	does     deeds
	receiver role
	callback string // the function that runs in its place if its last argument matters
	harmless bool   // it keeps and changes nothing that it is given
	formats  bool   // as Printf does
	result   flags  // of its result
}

// A role is what a model's first argument means to the summaries.
type role uint8

const (
	isLock role = iota + 1
	isSignal
	isWritten
)

type native uint8

const (
	notNative native = iota
	nativeCount
	nativeTracked
	nativeArbitrary
	nativeVague
	nativeReceiver
	nativeDerive
	nativeDone
	nativeClock
	nativeWithValue
	nativeRLocker
	nativeBackground
	nativeCause
	nativeIs
	nativeJoin
	nativeProcessors
	nativeExit
)

var intrinsics = map[string]*model{
	"lock": {op: opLock}, "unlock": {op: opUnlock}, "add": {op: opAdd}, "wait": {op: opWait}, "yield": {op: opYield},
	"cancel": {op: opCancel}, "stop": {op: opTimer}, "reset": {op: opTimer, n: 1},
	"count": {native: nativeCount}, "tracked": {native: nativeTracked}, "arbitrary": {native: nativeArbitrary},
	"vague": {native: nativeVague}, "receiver": {native: nativeReceiver}, "derive": {native: nativeDerive},
	"done": {native: nativeDone}, "failure": {native: nativeCause}, "clock": {native: nativeClock},
}

var primitiveTypes = map[string]bool{
	"sync.Mutex": true, "sync.RWMutex": true, "sync.WaitGroup": true, "sync.Once": true, "sync.Cond": true, "errgroup.Group": true,
}

var models = func() map[string]*model {
	table := map[string]*model{}
	add := func(m model, names ...string) {
		for _, name := range names {
			table[name] = &m
		}
	}
	for name, op := range map[string]opKind{
		"Lock": opLock, "Unlock": opUnlock, "TryLock": opTryLock, "RLock": opRLock, "RUnlock": opRUnlock, "TryRLock": opTryRLock,
	} {
		add(model{op: op, does: locks, receiver: isLock}, "sync.Mutex."+name, "sync.RWMutex."+name)
	}
	add(model{native: nativeRLocker}, "sync.RWMutex.RLocker")
	add(model{prelude: "OnceDo", does: locks, receiver: isLock}, "sync.Once.Do")
	add(model{prelude: "OnceValue"}, "sync.OnceFunc", "sync.OnceValue", "sync.OnceValues")
	add(model{prelude: "WaitGroupAdd", does: notifies}, "sync.WaitGroup.Add")
	add(model{op: opAdd, n: -1, does: notifies, receiver: isSignal}, "sync.WaitGroup.Done")
	add(model{op: opWait, does: waits | blocks}, "sync.WaitGroup.Wait")
	add(model{prelude: "WaitGroupGo", does: spawns, receiver: isSignal}, "sync.WaitGroup.Go")
	add(model{prelude: "NewCond", does: builds}, "sync.NewCond")
	add(model{prelude: "CondWait", does: waits | blocks}, "sync.Cond.Wait")
	add(model{prelude: "CondSignal", does: notifies}, "sync.Cond.Signal")
	add(model{prelude: "CondBroadcast", does: notifies}, "sync.Cond.Broadcast")
	add(model{prelude: "GroupWithContext", does: creates | builds}, "errgroup.WithContext")
	add(model{prelude: "GroupSetLimit"}, "errgroup.Group.SetLimit")
	add(model{prelude: "GroupGo", does: spawns, receiver: isSignal}, "errgroup.Group.Go")
	add(model{prelude: "GroupTryGo", does: spawns, receiver: isSignal}, "errgroup.Group.TryGo")
	add(model{prelude: "GroupWait", does: waits | blocks}, "errgroup.Group.Wait")
	add(model{prelude: "NewWeighted", does: builds}, "semaphore.NewWeighted")
	add(model{prelude: "WeightedAcquire", does: waits}, "semaphore.Weighted.Acquire")
	add(model{prelude: "WeightedTryAcquire", does: notifies}, "semaphore.Weighted.TryAcquire")
	add(model{prelude: "WeightedRelease", does: notifies}, "semaphore.Weighted.Release")
	add(model{prelude: "WithCancel", does: builds}, "context.WithCancel", "context.WithCancelCause")
	add(model{prelude: "WithTimeout"}, "context.WithTimeout", "context.WithTimeoutCause", "context.WithDeadline", "context.WithDeadlineCause")
	add(model{prelude: "ContextAfterFunc", does: spawns}, "context.AfterFunc")
	add(model{native: nativeBackground}, "context.Background", "context.TODO", "context.WithoutCancel")
	add(model{native: nativeWithValue}, "context.WithValue")
	add(model{native: nativeCause}, "context.Cause")
	add(model{prelude: "NewTimer", does: makesClock}, "time.NewTimer")
	add(model{prelude: "NewTicker", does: makesClock}, "time.NewTicker")
	add(model{prelude: "After"}, "time.After")
	add(model{prelude: "Tick"}, "time.Tick")
	add(model{prelude: "AfterFunc", does: spawns}, "time.AfterFunc")
	add(model{prelude: "TimerStop", does: notifies}, "time.Timer.Stop", "time.Ticker.Stop")
	add(model{prelude: "TimerReset", does: notifies}, "time.Timer.Reset", "time.Ticker.Reset")
	add(model{native: nativeIs}, "errors.Is")
	add(model{native: nativeProcessors}, "runtime.NumCPU", "runtime.GOMAXPROCS")
	add(model{harmless: true, result: notZero}, "errors.New")
	add(model{harmless: true, formats: true, result: notZero}, "fmt.Errorf")
	add(model{harmless: true}, "runtime.Gosched", "runtime.KeepAlive")
	add(model{native: nativeJoin}, "errors.Join")
	add(model{callback: "Walk"}, "path/filepath.Walk", "path/filepath.WalkDir", "io/fs.WalkDir")
	add(model{callback: "CallBack"}, "sort.Slice", "sort.SliceStable", "slices.SortFunc", "slices.SortStableFunc", "slices.ContainsFunc", "slices.IndexFunc")
	return table
}()

var (
	opaque    = &model{}
	harmless  = &model{harmless: true}
	printing  = &model{harmless: true, formats: true}
	fatal     = &model{native: nativeExit}
	daemon    = &model{does: endless}
	atomicOp  = regexp.MustCompile(`\.(Load|Store|Swap|Add|And|Or|CompareAndSwap)\w*$`)
	servesFor = regexp.MustCompile(`^(Listen|Serve|Run)`)
)

// canonical names the packages of x/sync alike wherever they are vendored or copied.
func canonical(name string) string {
	if i := max(strings.LastIndex(name, "/errgroup."), strings.LastIndex(name, "/sync/semaphore.")); i >= 0 {
		return strings.TrimPrefix(name[i+1:], "sync/")
	}
	return name
}

func modelOf(fn *ssa.Function) *model {
	declared := ssax.Declared(fn)
	if declared == nil {
		return opaque
	}
	switch path := ssax.PackagePath(declared); {
	case ssax.IsFatal(declared) && declared.Signature().Results().Len() == 0:
		return fatal
	case path == "sync/atomic":
		if match := atomicOp.FindStringSubmatch(ssax.FuncName(declared)); match != nil && match[1] == "Load" {
			return &model{prelude: "Load"}
		} else if match != nil {
			return &model{prelude: strings.Replace(match[1], "Store", "Swap", 1), receiver: isWritten}
		}
	case slices.Contains([]string{"sync", "context", "time", "errors", "runtime", "fmt", "sort", "slices", "path/filepath", "io/fs"}, path) || canonical(path+".") != path+".":
		if m := models[canonical(ssax.FuncName(declared))]; m != nil {
			return m
		}
		if name := fn.Name(); path == "fmt" && (strings.HasPrefix(name, "Print") || strings.HasPrefix(name, "Sprint")) {
			return printing
		} else if path == "time" && !strings.Contains(name, "Unmarshal") {
			return harmless
		}
	case path == "log" && strings.HasPrefix(fn.Name(), "Print"):
		return printing
	case path == "testing" && (strings.HasPrefix(fn.Name(), "Log") || strings.HasPrefix(fn.Name(), "Error") || fn.Name() == "Helper"):
		return harmless
	case slices.Contains([]string{"strconv", "math", "unicode", "unicode/utf8", "path", "math/bits"}, path):
		return harmless
	case servesFor.MatchString(fn.Name()):
		return daemon
	}
	return opaque
}

//go:embed prelude/prelude.go
var preludeSource string

var preludePackage = sync.OnceValue(func() *ssa.Package {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "prelude.go", preludeSource, parser.SkipObjectResolution)
	if err != nil {
		panic(err) // the file is compiled with the rest
	}
	pkg, _, err := ssautil.BuildPackage(new(types.Config), fset, types.NewPackage("prelude", ""), []*ast.File{file}, ssa.BareInits)
	if err != nil {
		panic(err)
	}
	return pkg
})

func (p *Program) fromPrelude(name string) *function { return p.function(preludePackage().Func(name)) }

func (m *machine) callModel(g *goroutine, at *instr, fn *function, args []value, result int32) {
	for i, arg := range args {
		args[i] = m.resolve(arg)
	}
	switch model := fn.model; {
	case model.op != opNone:
		op := operation{kind: model.op, on: args[0], n: model.n}
		if len(args) > 1 {
			if op.n = args[1].n; !args[1].isNumber() {
				m.escape(op.on)
				return
			}
		}
		if !m.isUnobservable(g, at, &op) {
			m.park(g, at, op)
		} else if result != noReg {
			m.deliver(g, result, m.fresh(computed))
		}
	case model.prelude != "" && m.entersPrelude(at, model, args):
		m.enter(g, at, m.fromPrelude(model.prelude), 0, args, result)
	case model.callback != "" && m.watch == nil && m.reachesPrimitive(args[len(args)-1]):
		m.lendAll(fn, args[:len(args)-1])
		m.enter(g, at, m.fromPrelude(model.callback), 0, args[len(args)-1:], result)
	case model.native != notNative:
		if v := m.callNative(g, at, model.native, args); g.op.kind == opNone {
			m.deliver(g, result, v)
		}
	default:
		if !model.harmless {
			if m.watch != nil {
				m.watchUnknownCall(at, args)
			}
			m.lendAll(fn, args)
		}
		m.deliver(g, result, m.resultOf(at, fn.id, fn.Signature, args, foreign|model.result, result))
	}
}

// entersPrelude leaves out what a scenario about locks has no use for.
func (m *machine) entersPrelude(at *instr, model *model, args []value) bool {
	switch {
	case m.scenario.concurrent:
		return model.receiver != isLock || m.scenario.focus.has(at.class) || m.reachesPrimitive(args...)
	case model.receiver == isLock:
		return m.scenario.focus.has(at.class) || m.reachesPrimitive(args...)
	}
	return model.does == 0
}

func (m *machine) lendAll(fn *function, args []value) {
	for _, arg := range args {
		if arg.kind == channel && fn.Name() == "Notify" { // a signal can come at any time
			m.edit(arg.ref).flags |= foreign
		}
		m.lend(arg)
	}
}

func (m *machine) callNative(g *goroutine, at *instr, which native, args []value) value {
	switch which {
	case nativeCount:
		m.needs(g, at, args[0])
		return args[0]
	case nativeTracked:
		return boolean(m.isClosed(args[0]))
	case nativeArbitrary:
		return m.fresh(computed)
	case nativeReceiver:
		v := args[0]
		if v.kind == record {
			v = m.resolve(m.part(v, 0))
		}
		return m.unbox(v)
	case nativeDerive:
		return m.deriveContext(args[0], args[1] == yes)
	case nativeDone:
		return m.doneOf(args[0])
	case nativeClock:
		return m.makeClock(at, g, args[0] == yes)
	case nativeWithValue:
		m.escape(args[2]) // whoever has the context can ask for it
		return args[0]
	case nativeRLocker:
		return value{kind: readLock, ref: m.alloc(object{cells: args[:1]})}
	case nativeBackground:
		return value{kind: contextV}
	case nativeCause:
		m.park(g, at, operation{kind: opCtxErr, on: m.doneOf(args[0])})
	case nativeIs:
		if args[0].kind == boxed && args[0] != args[1] {
			return lost // it may wrap the other
		}
		return m.combine(relEqual, args[0], args[1])
	case nativeJoin:
		return m.join(args[0])
	case nativeProcessors:
		return m.processors()
	case nativeExit:
		m.end = exited
	}
	return lost
}

// join returns an error that is nil exactly if all of a slice's are.
func (m *machine) join(errs value) value {
	if !errs.isKnown() {
		return m.unmodelled(errs, value{})
	}
	var joined value
	for _, err := range m.elements(errs) {
		switch err = m.wrapped(err); {
		case err.kind == unknown && m.heap[err.ref].has(notZero):
			return err
		case err.kind != zero && joined.kind != zero:
			joined = lost
		case err.kind != zero:
			joined = err
		}
	}
	return joined
}

func (m *machine) unbox(v value) value {
	if v.kind == boxed {
		return m.resolve(m.heap[v.ref].cells[0])
	}
	return v
}

func (m *machine) processors() value {
	all, key := value{kind: unknown, ref: globals}, number(-1)
	n, ok := m.recall(all, relGlobal, key)
	if !ok {
		n = m.fresh(knob | notZero)
		m.heap[n.ref].lo = 1
		m.remember(all, relGlobal, key, n)
	}
	return n
}
