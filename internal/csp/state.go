package csp

import "slices"

// A state is the whole program at one moment. Every goroutine in it is parked.
type state struct {
	epoch      uint32
	heap       []*object
	freeFrom   ref // no slot below it is free
	goroutines []*goroutine
	held       []hold
	started    int32 // how many goroutines have ever run
	chose      bool  // a branch has gone by an input
	size       int64 // the size chosen for the input's collections, or 0
	marks      marks
	doubtAt    *instr // the first step in doubt
	end        ending
}

type marks uint8

const (
	inDoubt     marks = 1 << iota // the run rests on a vague value or on unknown code
	unusual                       // it needs an empty input, or inputs of different sizes
	derivedSize                   // a count was computed from an unknown
	secondSize                    // two unknowns were taken to be equal
	wary                          // it has been in doubt, but of nothing that is still closed
	returned                      // the root function has returned
	serving                       // a goroutine was started that is meant to run for ever
)

type ending uint8

const (
	running    ending = iota
	exited            // by a panic or a call such as os.Exit
	impossible        // the choices contradict each other
	abandoned         // a limit of the model was reached
)

type goroutine struct {
	owner    uint32
	id       int32 // in order of creation; the root is 0
	entry    *function
	origin   *instr    // the go statement, or the call that stands for one
	runs     *function // what the user gave to the library function that started it
	lastSite *instr    // where it returned
	frames   []*frame
	op       operation
}

func (g *goroutine) top() *frame { return g.frames[len(g.frames)-1] }

type frame struct {
	owner   uint32
	code    *code
	block   *block
	pc      int
	regs    []value
	defers  []deferred
	site    *instr // the user's call that led here
	result  int32  // the caller's register, or noReg
	guessed bool   // its first argument is an unknown
	event   int32  // 1 + the call event whose outcome the return decides
}

type deferred struct {
	at   *instr
	args []value // the callee first
}

// An operation is what a parked goroutine does next.
type operation struct {
	kind   opKind
	on     value
	n      int64
	cases  []commCase
	args   []value // of a call
	at     *instr
	site   *instr // at, or the user's call if at is in the prelude
	result int32
}

type commCase struct {
	ch, sent value
	send     bool
	class    class
}

func (c commCase) isNil() bool { return c.ch.kind == zero }

type opKind uint8

const (
	opNone   opKind = iota
	opStart         // a scenario's goroutine that has not begun
	opBranch        // on an unknown
	opCount         // an unknown number must be chosen
	opLoop          // a pause in a long loop
	opYield         // before an atomic step
	opIdle          // blocked for ever, on purpose
	opComm          // send, receive or select
	opClose
	opCancel
	opCtxErr
	opTimer // Stop, or Reset if n is 1
	opLock
	opRLock
	opTryLock
	opTryRLock
	opUnlock
	opRUnlock
	opAdd
	opWait
	opCall    // a call that a specification names
	opOutcome // its success or failure
)

// A hold is a goroutine's claim on a mutex.
type hold struct {
	on       value
	by       int32
	mode     lockMode
	doubtful bool
	class    class
	site     *instr
}

type lockMode uint8

const (
	reading lockMode = iota
	writing
	announced // a writer that waits for the readers to leave, and keeps new ones out
)

// fork makes the machine work on a copy of s.
func (m *machine) fork(s *state) {
	m.epochs++
	m.state = m.mem.states.put(*s)
	m.epoch = m.epochs
	m.heap = m.mem.heaps.clone(s.heap, 8+len(s.heap)/4)
	m.goroutines = m.mem.crowds.clone(s.goroutines, 0)
	m.held = slices.Clip(s.held)
	m.work += 4 + len(s.heap)/16
}

func (m *machine) alloc(o object) ref {
	o.owner = m.epoch
	for ; int(m.freeFrom) < len(m.heap); m.freeFrom++ {
		if m.heap[m.freeFrom] == nil {
			m.heap[m.freeFrom] = m.mem.objects.put(o)
			return m.freeFrom
		}
	}
	m.heap = m.mem.heaps.append(m.heap, m.mem.objects.put(o))
	return m.freeFrom
}

func (m *machine) cells(values ...value) []value { return m.mem.values.clone(values, 0) }

func (m *machine) tuple(cells ...value) value {
	return value{kind: record, ref: m.alloc(object{cells: m.cells(cells...)})}
}

// edit returns the object for writing.
func (m *machine) edit(r ref) *object {
	o := m.heap[r]
	if o.owner != m.epoch {
		c := m.mem.objects.put(*o)
		c.owner, c.cells, c.memos = m.epoch, m.cells(o.cells...), m.mem.memos.clone(o.memos, 1)
		o, m.heap[r] = c, c
		m.work += 1 + (len(c.cells)+len(c.memos))/8
	}
	return o
}

// own returns goroutine i for writing.
func (m *machine) own(i int) *goroutine {
	g := m.goroutines[i]
	if g.owner != m.epoch {
		g = m.mem.goroutines.put(*g)
		g.owner, g.frames, m.goroutines[i] = m.epoch, m.mem.stacks.clone(g.frames, 1), g
	}
	return g
}

// frameOf returns the top frame of an owned goroutine for writing.
func (m *machine) frameOf(g *goroutine) *frame {
	f := g.top()
	if f.owner != m.epoch {
		f = m.mem.frames.put(*f)
		f.owner, f.regs, f.defers, g.frames[len(g.frames)-1] = m.epoch, m.cells(f.regs...), slices.Clip(f.defers), f
		m.work += 1 + len(f.regs)/16
	}
	return f
}

// deliver gives the result of a call or an operation to the goroutine's top frame.
func (m *machine) deliver(g *goroutine, reg int32, v value) {
	if reg != noReg {
		m.frameOf(g).regs[reg] = v
	}
}

// roots visits every value that the goroutine can still use.
func (g *goroutine) roots(visit func(value)) {
	visit(g.op.on)
	for _, arg := range g.op.args {
		visit(arg)
	}
	for _, c := range g.op.cases {
		visit(c.ch)
		visit(c.sent)
	}
	for _, f := range g.frames {
		for _, reg := range f.code.liveAt(f.block, f.pc) {
			visit(f.regs[reg])
		}
		for _, d := range f.defers {
			for _, arg := range d.args {
				visit(arg)
			}
		}
	}
}

func (s *state) indexOf(id int32) int {
	return slices.IndexFunc(s.goroutines, func(g *goroutine) bool { return g.id == id })
}
