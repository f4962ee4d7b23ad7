package csp

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/seqvet/seqvet/internal/spell"
)

// The most states that are explored for a diagram.
const (
	maxDrawn     = 2_000
	maxProjected = 100_000
)

// Mermaid draws the run so far as a sequence diagram.
func (s *Simulator) Mermaid() string {
	var head, body strings.Builder
	ids := map[string]string{}
	id := func(name string) string {
		if ids[name] == "" {
			ids[name] = fmt.Sprintf("g%d", len(ids)+1)
			fmt.Fprintf(&head, "    participant %s as %s\n", ids[name], mermaidText(name))
		}
		return ids[name]
	}
	id(s.m.journal.names[0])
	steps := s.Trace()
	for _, g := range s.Goroutines() {
		if g.Stuck {
			steps = append(steps, Step{Goroutine: g.Goroutine, Pos: g.Pos, Text: "blocks for ever " + g.Text})
		}
	}
	for _, step := range steps {
		from, line := id(step.Goroutine), s.m.fset().Position(step.Pos).Line
		if step.Peer == "" {
			fmt.Fprintf(&body, "    Note over %s: %s\n", from, mermaidText(fmt.Sprintf("%s (line %d)", step.Text, line)))
			continue
		}
		arrow := "->>"
		if step.Label == "go" {
			arrow = "--)"
		}
		fmt.Fprintf(&body, "    %s%s%s: %s\n", from, arrow, id(step.Peer), mermaidText(fmt.Sprintf("%s (line %d)", step.Label, line)))
	}
	return "sequenceDiagram\n" + head.String() + body.String()
}

// mermaidText writes as entity codes all that Mermaid or HTML could take for markup.
func mermaidText(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,()_!?=[]", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

// A drawing is a graph whose first node is the start.
type drawing struct {
	nodes []drawnNode
	edges []drawnEdge
	ids   map[uint64]int
	drawn map[drawnEdge]bool
}

type drawnNode struct {
	label string
	style nodeStyle
}

type nodeStyle string

const (
	plainNode nodeStyle = ""
	finalNode nodeStyle = `, peripheries=2`
	badNode   nodeStyle = `, style="rounded,filled", fillcolor="#f8d0d0", color="#b00020"`
)

type drawnEdge struct {
	from, to int
	label    string
	doubtful bool
}

func (d *drawing) node(key uint64, label string, style nodeStyle) int {
	id, ok := d.ids[key]
	if !ok {
		id, d.ids[key], d.nodes = len(d.nodes), len(d.nodes), append(d.nodes, drawnNode{label, style})
	}
	if style == badNode {
		d.nodes[id].style = style
	}
	return id
}

func (d *drawing) edge(e drawnEdge) {
	if !d.drawn[e] {
		d.drawn[e], d.edges = true, append(d.edges, e)
	}
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

func (d *drawing) dot(title string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph \"%s\" {\n", dotEscapes.Replace(title))
	b.WriteString("\tnode [shape=box, style=rounded, fontname=Helvetica, fontsize=11];\n\tedge [fontname=Helvetica, fontsize=10];\n")
	b.WriteString("\tstart [shape=point];\n\tstart -> s0;\n")
	for i, n := range d.nodes {
		fmt.Fprintf(&b, "\ts%d [label=\"%s\"%s];\n", i, dotEscapes.Replace(n.label), n.style)
	}
	for _, e := range d.edges {
		style := ""
		if e.doubtful {
			style = ", style=dashed"
		}
		fmt.Fprintf(&b, "\ts%d -> s%d [label=\" %s \"%s];\n", e.from, e.to, dotEscapes.Replace(e.label), style)
	}
	return b.String() + "}\n"
}

// A transition is a move between two states, as the diagrams see it.
type transition struct {
	from, to       *state
	fromKey, toKey uint64
	isFirst        bool // to reach its state
	move
}

// stepAt describes a transition, with its goroutines numbered as they stand.
func (m *machine) stepAt(t transition) Step {
	defer func(now *state) { m.state, m.journal = now, nil }(m.state)
	m.state, m.journal = t.from, newJournal()
	for _, g := range m.goroutines {
		m.journal.name(g)
	}
	return m.stepOf(t.move)
}

// transitions visits every move of every state that can follow the current one.
func (s *Simulator) transitions(limit int, visit func(*machine, transition)) error {
	m := s.m.newMachine(s.m.scenario)
	m.watch = s.m.watch
	m.replay(s.path)
	first := transition{to: m.state, toKey: m.fingerprint().full, isFirst: true, move: move{g: -1, peer: -1}}
	visit(m, first)
	seen := map[uint64]bool{first.toKey: true}
	for queue := []transition{first}; len(queue) > 0; queue = queue[1:] {
		if len(seen) > limit {
			return fmt.Errorf("%s has more than %d states, which is too many to draw", m.scenario.root().title(), limit)
		}
		m.state = queue[0].to
		for _, mv := range m.moves(nil) {
			t := transition{from: queue[0].to, fromKey: queue[0].toKey, move: mv}
			m.fork(t.from)
			if m.apply(mv); m.end == impossible {
				continue
			}
			if t.to, t.toKey = m.state, uint64(m.end); m.end == running {
				t.toKey = m.fingerprint().full
			}
			t.isFirst = !seen[t.toKey]
			if visit(m, t); t.isFirst {
				seen[t.toKey], queue = true, append(queue, transition{to: t.to, toKey: t.toKey})
			}
		}
		queue[0].to = nil
	}
	return nil
}

func (m *machine) line(pos token.Pos) string {
	position := m.fset().Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(position.Filename), position.Line)
}

func newDrawing() *drawing { return &drawing{ids: map[uint64]int{}, drawn: map[drawnEdge]bool{}} }

// Composition draws the states of all goroutines together, in DOT.
func (s *Simulator) Composition() (string, error) {
	d := newDrawing()
	err := s.transitions(maxDrawn, func(m *machine, t transition) {
		var lines []string
		for _, g := range m.goroutines {
			lines = append(lines, g.title()+" "+m.line(g.op.position(-1)))
		}
		label, style := strings.Join(lines, "\n"), plainNode
		switch {
		case m.end == exited:
			label, style = "panic or exit", badNode
		case m.end == abandoned:
			label = "beyond the model"
		case len(lines) == 0:
			label, style = "done", finalNode
			t.toKey = 0
		case len(m.unwakeable(m.movers(m.moves(nil)))) > 0:
			style = badNode
		}
		if to := d.node(t.toKey, label, style); t.from != nil {
			step := m.stepAt(t)
			who := step.Goroutine
			if step.Peer != "" {
				who += " → " + step.Peer
			}
			d.edge(drawnEdge{d.ids[t.fromKey], to, who + ": " + step.Label, t.traits&doubtful != 0})
		}
	})
	if err != nil {
		return "", fmt.Errorf("%w; draw one process instead", err)
	}
	return d.dot(s.m.scenario.root().title()), nil
}

// A projection draws one process of a composition. It meets each place and step many times, and words it once.
type projection struct {
	*drawing
	name   string
	titles map[*function]string
	labels map[stepKey]string
	known  []string // the names of all processes
}

type stepKey struct {
	place          uint64
	way            int16
	paired, isPeer bool
}

// Process draws in DOT the states of the goroutines that start in the named function.
func (s *Simulator) Process(name string) (string, error) {
	p := projection{drawing: newDrawing(), name: name, titles: map[*function]string{}, labels: map[stepKey]string{}}
	err := s.transitions(maxProjected, func(m *machine, t transition) {
		if t.isFirst {
			p.addState(m)
		}
		for _, i := range []int8{t.g, t.peer} {
			if i >= 0 && p.includes(t.from.goroutines[i]) {
				p.addStep(m, t, i)
			}
		}
	})
	if err == nil && len(p.nodes) == 0 {
		err = fmt.Errorf("no goroutine that waits or chooses is named %s%s", name, spell.Hint(name, p.known))
	}
	if err != nil {
		return "", err
	}
	return p.dot(name), nil
}

func (p *projection) includes(g *goroutine) bool {
	title, ok := p.titles[g.entry]
	if !ok {
		if title = g.title(); !slices.Contains(p.known, title) {
			p.known = append(p.known, title)
		}
		if g.isNamedByEntry() {
			p.titles[g.entry] = title
		}
	}
	return title == p.name
}

func (p *projection) place(m *machine, g *goroutine) int {
	if id, ok := p.ids[g.place()]; ok {
		return id
	}
	return p.node(g.place(), m.line(g.op.position(-1))+"\n"+g.waiting(), plainNode)
}

func (p *projection) addState(m *machine) {
	if m.end != running {
		return
	}
	stuck := m.unwakeable(m.movers(m.moves(nil)))
	for _, g := range m.goroutines {
		if p.includes(g) {
			if id := p.place(m, g); slices.Contains(stuck, g) {
				p.nodes[id].style = badNode
			}
		}
	}
}

// addStep draws the part that goroutine i has in a transition.
func (p *projection) addStep(m *machine, t transition, i int8) {
	g, to := t.from.goroutines[i], 0
	switch after := m.indexOf(g.id); {
	case m.end != running:
		to = p.node(1, "end of the run", badNode)
	case after < 0:
		to = p.node(0, "returned", finalNode)
	default:
		to = p.place(m, m.goroutines[after])
	}
	key := stepKey{g.place(), t.way, t.peer >= 0, i == t.peer}
	if key.isPeer {
		key.way = t.peerWay
	}
	label, ok := p.labels[key]
	if !ok || g.op.kind == opCtxErr { // whose label depends on the context
		if label = m.stepAt(t).Label; key.isPeer {
			label = g.op.subject(int(t.peerWay)) + "?"
		} else if key.paired {
			label += "!"
		}
		p.labels[key] = label
	}
	p.edge(drawnEdge{p.place(m, g), to, label, t.traits&doubtful != 0})
}
