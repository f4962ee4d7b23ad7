package ui

import (
	"go/token"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ui/toolkit"
)

// A Verdict is what the engine concludes about one way to start some work.
type Verdict uint8

// The faults, the doubts, and the reasons to keep quiet.
const (
	WrongControl Verdict = iota // another control is disabled
	Untested                    // a flag is set, and nothing on the way in tests it
	OnCopy                      // a flag is set on a copy
	SecondEntry                 // one way in honours the lock, and another does not
	Late                        // the lock comes after a wait
	Early                       // the lock is released before the work ends
	NoLock                      // harmful work starts with no lock
	Sibling                     // other work starts with no lock, though all of its siblings lock
	Stuck                       // the lock is not released on some path

	LateByHop // the lock comes before any wait, but after the handler has returned
	Unlocked  // work that is not known to be harmful starts with no lock
	Kept      // a control is disabled for good, which may be meant
	TooLarge  // the walk ran out of steps
	Shallow   // it did so until it left out the deeper calls

	Locked
	ProbablyLocked
	Dismissed // the control is gone when its handler runs
	Guarded   // the work itself lets only one run through
	Instant   // the work does not wait
	NoLaunch
)

// A Finding is a verdict with what is needed to word it.
type Finding struct {
	Verdict Verdict
	Pos     token.Pos

	Control Control
	Other   Control // for SecondEntry: the way in that is locked
	Work    Work
	Lock    Lock

	Launch     token.Pos
	From, To   token.Pos // the function that launches
	Function   string    // its name
	Exit       token.Pos // for Stuck: where the path ends, if that is known
	OnError    bool      // for Stuck: the path is one of failure
	BeforeWork bool      // for Stuck: the path ends before the launch. For Early: the handler itself releases
	Never      bool      // for Stuck: no path releases
}

// A Control is a way in for the user.
type Control struct {
	Label string // its text
	Name  string // of its field or variable
	Class string // its type
	Key   string // such as `Enter` or `"d"`
	ByKey bool
	Mouse bool
	Pos   token.Pos
}

// WorkKind says what the work does that matters most.
type WorkKind uint8

// The kinds of work.
const (
	Waits   WorkKind = iota // it waits for Name, which may be empty
	Calls                   // it calls Name, which is harmful
	Appends                 // it adds to Name
	Opens                   // it opens a screen
)

// Work describes what runs in the background.
type Work struct {
	Kind WorkKind
	Name string
	Pos  token.Pos
}

// LockKind says how a lock keeps the user out.
type LockKind uint8

// The kinds of lock.
const (
	Flag LockKind = iota
	Disabled
	Hidden
	Cover
	Other
)

// A Lock is a write that keeps the user out, or was meant to.
type Lock struct {
	Kind LockKind
	Name string // of the flag, the control or the cover; may be empty
	Pos  token.Pos
}

func describeLock(w *write) Lock {
	if w == nil {
		return Lock{Kind: Other}
	}
	lock := Lock{Name: lastName(w.place), Pos: w.pos}
	if w.object != nil && w.object.label != "" && (lock.Name == "" || w.cell == screenCell) {
		lock.Name = strconv.Quote(strings.Trim(w.object.label, `"`))
	}
	switch {
	case w.cell == disabledCell:
		lock.Kind = Disabled
	case w.cell == hiddenCell:
		lock.Kind = Hidden
	case w.cell == screenCell && w.value.text == covered:
		lock.Kind = Cover
	case w.cell != variable:
		lock.Kind = Other
	}
	return lock
}

func (y *way) describe() Control {
	c := y.control
	described := Control{Label: c.Label, Class: c.Class, ByKey: c.Key || y.entry.kind == update, Pos: y.entry.pos}
	switch {
	case y.key == mouseKey:
		described.ByKey, described.Class = false, "Mouse"
	case c.Role.Has(toolkit.Shortcut) && y.key == "":
		described.Class = "Shortcut"
	case !strings.HasPrefix(y.key, "#"):
		described.Key = y.key
	}
	for _, place := range c.Names {
		if outer, _, inWrapper := strings.Cut(place, ":"); inWrapper && y.polled != "" {
			place = outer
		}
		if name := lastName(place); name != "" {
			described.Name = name
		}
	}
	return described
}

func (a *action) finding(verdict Verdict, lock *write) Finding {
	f := Finding{Verdict: verdict, Pos: a.launch.pos, Launch: a.launch.pos, Control: a.way.describe(), Lock: describeLock(lock)}
	if fn := a.launch.within; fn != nil {
		f.From, f.To = fn.Span()
		if !fn.Literal {
			f.Function = lastName(fn.Name)
		}
	}
	if s := a.work.main; s != nil {
		f.Work = Work{Name: s.name, Pos: s.pos}
		switch s.kind {
		case writes, settles:
			f.Work.Kind = Calls
		case grows:
			f.Work.Kind = Appends
		case opens:
			f.Work.Kind = Opens
		}
	}
	return f
}
