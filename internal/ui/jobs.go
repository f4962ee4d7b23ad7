package ui

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/sketch"
	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// A job is a task with all the ways to start it.
type job struct {
	task  task
	ways  []*way
	route route
	idle  bool  // it only reads, and nothing is locked for it
	plain *work // its work, if that is harmless whichever way starts it
}

// A way is one control or key that starts a job.
type way struct {
	job         *job
	entry       *entry
	key         string
	pos         token.Pos // of its launch
	polled      string
	contextless bool // it is polled without a context
	control     sketch.Control
	actions     []*action
	typical     *action
	idle        []state // the paths through the entry that launch nothing
}

// The names of the keys that finish a form or answer a question.
var submitKeys = sketch.NewVocabulary(`enter return y yes ok submit send save confirm accept`)

// isHotKey reports whether the way is a key for a command. To press "new" twice is how to ask for two, unlike Enter in a form.
func (y *way) isHotKey() bool {
	switch key := strings.ToLower(strings.Trim(y.key, `"`)); {
	case y.entry.kind != update && (!y.control.Role.Has(toolkit.Filter) || key == "" || key[0] == '#'):
		return false
	case key == "ctrl+s":
		return false
	}
	return !submitKeys.In(y.key) || strings.HasSuffix(y.key, `+y"`)
}

// An action is one path from a way in to its launch, and on to the handler's return.
type action struct {
	way      *way
	launch   *launch
	final    state
	work     *work
	unlocked *work // as followed with no lock in mind
	barrier  barrier
}

// maxActions limits the paths that are judged for one way.
const maxActions = 4

// explore runs an entry's handler, and files the launches that input leads to.
func (p *Package) explore(e *entry, files *jobFiles) []Finding {
	control := (&way{entry: e, control: e.control}).describe()
	if !e.launches() {
		if len(e.hooks) > 0 && len(e.args) == 0 || len(p.slots(e.handler)) > 0 {
			return nil
		}
		return []Finding{{Verdict: NoLaunch, Pos: e.pos, Control: control}}
	}
	w := p.newWalk(e, handling)
	finals := w.start(state{}, nil)
	for w.budget < 0 && e.halvings < maxHalvings {
		e.halvings++
		w = p.newWalk(e, handling)
		finals = w.start(state{}, nil)
	}
	if w.budget < 0 || e.halvings > 0 && len(w.launches) == 0 {
		return []Finding{{Verdict: TooLarge, Pos: e.pos, Control: control}}
	}
	known := len(files.ways)
	ambient := map[task]bool{} // what starts without input too
	for _, l := range w.launches {
		ambient[l.task] = ambient[l.task] || !l.state.has(triggered)
		if l.nested && l.state.has(triggered) {
			k := &work{steps: w.steps}
			k.sum(l)
			k.waits = true
			files.add(e, &action{launch: l, final: l.state, work: k}, nil)
		}
	}
	var idle []state
	for _, final := range finals {
		if final.launches == nil {
			idle = append(idle, final.state)
		}
	}
	for _, final := range finals {
		for l := range final.launches.all {
			if !ambient[(*l).task] && e.owns(*l) {
				files.add(e, &action{launch: *l, final: final.state}, idle)
			}
		}
	}
	for _, l := range w.launches {
		if j := files.byKey[jobKey{l.task, screenOf(e)}]; j != nil {
			j.route.add(l)
		}
	}
	for _, y := range files.ways[known:] {
		y.focus(finals)
	}
	if e.halvings > 0 {
		return []Finding{{Verdict: Shallow, Pos: e.pos, Control: control}}
	}
	return nil
}

// owns reports whether the launch is for this entry to judge. What an update function
// starts without the entry's callback belongs to the entry that has none.
func (e *entry) owns(l *launch) bool {
	if e.kind != update || len(e.hooks) == 0 {
		return true
	}
	callback := e.hooks[len(e.hooks)-1].callback.fn
	for fr := l.from; fr != nil; fr = fr.caller {
		if fr.fn == callback {
			return true
		}
	}
	return false
}

// jobFiles sorts actions into jobs and ways.
type jobFiles struct {
	jobs  []*job
	ways  []*way
	byKey map[jobKey]*job
}

type jobKey struct {
	task   task
	screen string
}

func (f *jobFiles) add(e *entry, a *action, idle []state) {
	l := a.launch
	key := jobKey{l.task, screenOf(e)}
	j := f.byKey[key]
	if j == nil {
		j = &job{task: l.task}
		f.jobs, f.byKey[key] = append(f.jobs, j), j
	}
	if a.way = j.wayOf(e, l); a.way == nil {
		a.way = &way{job: j, entry: e, key: l.key, pos: l.pos, polled: l.control(), control: e.control, idle: idle}
		if polled := l.state.polled; polled != nil {
			a.way.control = sketch.Control{Names: []string{polled.place}, Class: polled.class, Made: true, Key: polled.class == "Editor"}
			a.way.contextless = polled.is(muted)
		}
		j.ways, f.ways = append(j.ways, a.way), append(f.ways, a.way)
	}
	a.way.actions = append(a.way.actions, a)
}

// focus keeps a few of the way's actions, and clears them of incidental writes: those that
// only some of them make, and that paths without this launch make too. Such a write belongs
// to another branch of the handler, even if it looks like a lock.
func (y *way) focus(finals []outcome) {
	type site struct {
		place string
		pos   token.Pos
	}
	siteOf := func(w *write) site {
		if w.cell == screenCell {
			return site{place: w.place}
		}
		return site{w.place, w.pos}
	}
	elsewhere, count := map[site]bool{}, map[string]int{}
	for _, final := range finals {
		if !launched(final.launches, y.job.task) {
			for w := range final.writes.all {
				elsewhere[siteOf(w)] = true
			}
		}
	}
	for _, a := range y.actions {
		for _, w := range newest(a.final.writes) {
			if !w.maybe {
				count[w.place]++
			}
		}
	}
	total := len(y.actions)
	slices.SortStableFunc(y.actions, func(a, b *action) int { return cmp.Compare(a.final.writes.len(), b.final.writes.len()) })
	y.actions = y.actions[:min(total, maxActions)]
	for _, a := range y.actions {
		for _, w := range newest(a.final.writes) {
			// What comes before the launch is on the way to it, except in a frame, which deals with each control in turn.
			aside := y.entry.kind == polling || lookup(a.launch.state.writes, w.place) == nil
			if aside && w.place != modelPlace && count[w.place] < total && elsewhere[siteOf(w)] && !a.launch.nested {
				a.final.writes = a.final.writes.push(write{place: w.place, absent: true})
			}
		}
	}
}

// screenOf names the type, or else the function, that installs the entry. Two screens may share work, but not a lock.
func screenOf(e *entry) string {
	owner, _, isMethod := strings.Cut(e.home.Name, ".")
	if !isMethod && e.home.Keeps {
		return strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(owner, "New"), "new"))
	}
	return strings.ToLower(owner)
}

func (j *job) wayOf(e *entry, l *launch) *way {
	for _, y := range j.ways {
		if y.entry == e && y.key == l.key && y.pos == l.pos && y.polled == l.control() {
			return y
		}
	}
	return nil
}
