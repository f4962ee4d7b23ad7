package trace

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// Code is the package that holds the function.
type Code struct {
	Info   *types.Info
	Bodies map[*types.Func]*ast.FuncDecl
}

// NewCode indexes a package's functions.
func NewCode(files []*ast.File, info *types.Info) *Code {
	code := &Code{info, map[*types.Func]*ast.FuncDecl{}}
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				if object, ok := info.Defs[fn.Name].(*types.Func); ok {
					code.Bodies[object] = fn
				}
			}
		}
	}
	return code
}

// Enclosing names the function whose declaration holds the position, as in Service.Search.
func (code *Code) Enclosing(pos token.Pos) (*types.Func, string) {
	for object, decl := range code.Bodies {
		if pos < decl.Pos() || decl.End() <= pos {
			continue
		}
		if decl.Recv != nil {
			return object, strings.Trim(types.ExprString(decl.Recv.List[0].Type), "(*)") + "." + object.Name()
		}
		return object, object.Name()
	}
	return nil, ""
}

// A Remark is something to say about a place in the code.
type Remark struct {
	Pos  token.Pos
	Text string
	Ops  []flow.Path // called on a path that begins here and is not followed
}

// A call is one that the run has made.
type call struct {
	site  flow.Path
	op    *flow.Operation
	pos   token.Pos
	loops []flow.Path
	facts []fact
	late  bool // it comes after the run's failure
}

// state is what a run has found so far. Its slices are only ever extended by add, so a copy is a snapshot.
type state struct {
	calls    []call
	given    []*flow.Rule // the contract's, and those that a draft has chosen
	skipped  []flow.Place
	notes    []Remark
	problems []Remark
	failed   bool
	pending  value  // the error that the next Wait returns
	unjoined Remark // about a goroutine that calls a partner and has not been waited for
	results  tuple  // of the function that is returning
	panicked *ast.CallExpr
}

func add[T any](all []T, one T) []T { return append(slices.Clip(all), one) }

// maxSteps bounds the statements and expressions of one run.
const maxSteps = 50_000

// settings tell one run from another.
type settings struct {
	choosing bool      // it may add to given, to select a path
	eager    bool      // it prefers calling a partner to going on
	failing  flow.Path // the site whose call fails
}

// A machine makes one run.
type machine struct {
	*Code
	*flow.Subject
	state
	settings
	contract   *flow.Contract
	variables  map[types.Object]*cell
	heap       map[flow.Path]*cell // what the inputs' pointers and lists lead to
	sorted     map[flow.Path]bool  // input lists that the code reorders
	overs      []flow.Path         // the lists that index variables stand for
	journal    []change
	loops      []flow.Path
	frames     []*frame
	aside      bool // it is looking at a path that the contract does not select
	quantities []*quantity
	special    []Remark // errors that the code tells from the run's failure
	concurrent int
	steps      int
	touches    int // of partners, in what has been undone too
}

type change struct {
	cell *cell
	old  value
}

func (m *machine) frame() *frame { return m.frames[len(m.frames)-1] }

func (m *machine) newCell(v value) *cell { return &cell{v, len(m.loops)} }

func (m *machine) temporary(v value) place { return place{cell: m.newCell(v)} }

func (m *machine) set(c *cell, v value) {
	m.journal, c.value = append(m.journal, change{c, c.value}), v
}

func (m *machine) store(p place, v value) { m.set(p.cell, p.with(p.cell.value, v)) }

// An effect is what some code would do.
type effect struct {
	state
	exit   exit
	cells  []*cell
	values map[*cell]value
}

// try runs the code and undoes it.
func (m *machine) try(code func() exit) effect {
	before, mark := m.state, len(m.journal)
	e := effect{exit: code(), values: map[*cell]value{}}
	e.state, m.state = m.state, before
	for _, change := range slices.Backward(m.journal[mark:]) {
		if _, seen := e.values[change.cell]; !seen {
			e.cells, e.values[change.cell] = append(e.cells, change.cell), change.cell.value
		}
		change.cell.value = change.old
	}
	m.journal = m.journal[:mark]
	return e
}

func (m *machine) apply(e effect) exit {
	m.state, m.steps = e.state, m.steps+len(e.cells)/4
	for _, c := range e.cells {
		m.set(c, e.values[c])
	}
	return e.exit
}

// blur forgets what the effect would change.
func (m *machine) blur(e effect) {
	for _, c := range e.cells {
		m.set(c, join(c.value, e.values[c]))
	}
}

// tolerate runs code that need not be understood if it leaves the partners alone, and reports whether it was.
func (m *machine) tolerate(code func() exit, harmless func() bool) (how exit, understood bool) {
	touches := m.touches
	e := m.try(code)
	if len(e.problems) == len(m.problems) || m.touches != touches || !harmless() {
		return m.apply(e), true
	}
	m.blur(e)
	return next, false
}

// trouble notes code that cannot be followed.
func (m *machine) trouble(pos token.Pos, format string, args ...any) {
	m.problems = add(m.problems, Remark{Pos: pos, Text: fmt.Sprintf(format, args...)})
	m.steps += len(m.problems) // code that is full of them is given up early
}

// refuse is trouble that concerns a partner, so it is never tolerated.
func (m *machine) refuse(pos token.Pos, format string, args ...any) {
	m.touches++
	m.trouble(pos, format, args...)
}

func (m *machine) exhausted() bool {
	m.steps++
	return m.steps > maxSteps
}

// view returns the contract with the choices made so far.
func (m *machine) view() *flow.Contract {
	c := *m.contract
	c.Given, c.Skipped = m.given, m.skipped
	return &c
}

// over returns the input list whose length this one has.
func (m *machine) over(list flow.Path) flow.Path { return m.view().Length(list) }

// index returns the variable that goes through the list. All loops over one list share it.
func (m *machine) index(over flow.Path) flow.Path {
	if !slices.Contains(m.overs, over) {
		m.overs = append(m.overs, over)
	}
	return flow.Path(fmt.Sprintf("[@%d]", slices.Index(m.overs, over)))
}

// input returns the cell of a part of an input, which the code may change.
func (m *machine) input(key flow.Path, initial ref) place {
	if m.heap[key] == nil {
		m.heap[key] = &cell{initial, len(slices.Compact(initial.path.Variables()))}
	}
	return place{cell: m.heap[key]}
}

// intact reports whether the input is as the test made it.
func (m *machine) intact(r ref) bool {
	for key, c := range m.heap {
		path := flow.Path(strings.TrimSuffix(string(key), "*"))
		if now, ok := c.value.(ref); path.Under(r.path) && (!ok || now.path != path) {
			return false
		}
	}
	for path := range m.sorted {
		if path.Under(r.path) {
			return false
		}
	}
	return true
}

func (m *machine) deref(v value) place {
	switch v := v.(type) {
	case *pointer:
		return v.place
	case ref:
		if flow.ElementOf(ssax.Deref(v.typ)) == nil { // no path goes through a pointer to a list
			return m.input(v.path+"*", ref{v.path, ssax.Deref(v.typ)})
		}
	case zero:
		return m.temporary(v)
	}
	return m.temporary(derived(v))
}

// element returns the place of one element.
func (m *machine) element(of, at value) place {
	step := flow.Path("")
	switch at := at.(type) {
	case position:
		step = m.index(at.over)
	case literal:
		step = flow.Path("[" + at.value.ExactString() + "]")
	case zero:
		step = "[0]"
	}
	switch of := of.(type) {
	case ref:
		typ := flow.ElementOf(of.typ)
		if typ == nil {
			break
		}
		loop, looping := at.(position)
		if looping && m.over(of.path) != loop.over && !m.equate(m.over(of.path), loop.over) || !looping && m.sorted[of.path] {
			step = ""
		}
		if step != "" {
			return m.input(of.path+step, ref{of.path + step, typ})
		}
	case *list:
		if of.element != nil && at == (position{of.over}) {
			return place{cell: of.element}
		}
		for i, item := range of.items {
			if step == flow.Path(fmt.Sprintf("[%d]", i)) && !of.growing && !of.unordered {
				return place{cell: item}
			}
		}
	}
	return m.temporary(derived(of, at))
}

// forget blurs all that code which is not followed can change through the value.
func (m *machine) forget(v value) {
	switch v := v.(type) {
	case *pointer:
		m.store(v.place, &unknown{tainted: true})
	case *list:
		for _, c := range append(slices.Clip(v.items), v.element) {
			if c != nil {
				m.set(c, &unknown{tainted: true})
			}
		}
	}
}
