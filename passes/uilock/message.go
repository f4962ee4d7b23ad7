package uilock

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/ui"
)

func message(f ui.Finding) string {
	way, work, again := control(f.Control), work(f.Work), repeat(f.Control)
	where := "before the launch"
	if f.Function != "" {
		where = "before the launch in " + f.Function
	}
	twice := fmt.Sprintf("so %s %s again", again, work)
	if f.Work.Kind == ui.Waits {
		twice = fmt.Sprintf("so %s starts the work again", again)
	}
	switch f.Verdict {
	case ui.NoLock:
		return fmt.Sprintf("%s stays live while its work runs, %s; lock it %s", way, twice, where)
	case ui.Sibling:
		return fmt.Sprintf("%s stays live while its work %s, though all the handlers beside it lock; lock it %s", way, work, where)
	case ui.Unlocked:
		return fmt.Sprintf("%s stays live while its work %s; if a second run does harm, lock it %s", way, work, where)
	case ui.WrongControl:
		return fmt.Sprintf("%s, but %s stays live, %s; lock it too, %s", held(f.Lock), way, twice, where)
	case ui.Untested:
		return fmt.Sprintf("%s, but %s does not test it, %s; test it %s", held(f.Lock), way, twice, where)
	case ui.OnCopy:
		return fmt.Sprintf("%s on a copy that is thrown away, so %s stays live and %s %s again; set it on the value that is kept", held(f.Lock), way, again, work)
	case ui.SecondEntry:
		if f.Control.Mouse {
			return fmt.Sprintf("%s is locked against keys only, so a click %s again; disable it %s", way, work, where)
		}
		return fmt.Sprintf("%s, which stops %s but not %s, %s; test the lock %s", held(f.Lock), control(f.Other), way, twice, where)
	case ui.Late:
		return fmt.Sprintf("%s only after the work has waited, and until then %s stays live, %s; lock it %s", held(f.Lock), way, twice, where)
	case ui.LateByHop:
		return fmt.Sprintf("%s only after the handler has returned, so %s stays live for a moment; lock it directly %s", held(f.Lock), way, where)
	case ui.Early:
		when := "before the work ends"
		if f.BeforeWork {
			when = "by the handler itself, while the work still runs"
		}
		return fmt.Sprintf("the lock on %s is released %s, %s; release it when the work ends", way, when, twice)
	case ui.Stuck, ui.Kept:
		return stuck(f)
	}
	return explanation(f)
}

func stuck(f ui.Finding) string {
	path, advice := "on one of the work's paths", "release it wherever the work ends"
	switch {
	case f.Verdict == ui.Kept:
		path, advice = "for good", "unless it is meant for one use, release it when the work ends"
	case f.Never:
		path = "for good"
	case f.BeforeWork:
		path, advice = "when the handler returns without starting the work", "lock only just before the launch"
	case f.OnError:
		path = "when the work fails"
	}
	return fmt.Sprintf("%s and stays so %s, so %s stays locked; %s", held(f.Lock), path, control(f.Control), advice)
}

// explanation says why there is no finding.
func explanation(f ui.Finding) string {
	way := control(f.Control)
	switch f.Verdict {
	case ui.TooLarge:
		return fmt.Sprintf("the handler of %s has too many paths, and was not checked; split it up", way)
	case ui.Shallow:
		return fmt.Sprintf("the handler of %s has so many paths that work which starts in its deeper calls was not checked; split it up", way)
	case ui.Locked:
		return fmt.Sprintf("%s is locked while its work %s: %s", way, work(f.Work), held(f.Lock))
	case ui.ProbablyLocked:
		return fmt.Sprintf("%s is taken to be locked while its work %s: the handler changes something that the way in depends on", way, work(f.Work))
	case ui.Dismissed:
		return fmt.Sprintf("%s needs no lock: its dialog or menu closes before the handler runs", way)
	case ui.Guarded:
		return fmt.Sprintf("%s needs no lock: the work itself stops a second run", way)
	case ui.Instant:
		return fmt.Sprintf("%s needs no lock: what it starts waits for nothing that is known to be slow", way)
	}
	return fmt.Sprintf("the handler of %s starts no work on another goroutine", way)
}

func control(c ui.Control) string {
	name := c.Name
	if c.Label != "" && (!c.ByKey || name == "") {
		name = fmt.Sprintf("%q", c.Label)
	}
	switch {
	case c.Class == "Shortcut":
		return "the shortcut"
	case c.ByKey && c.Key != "":
		return "the " + c.Key + " key"
	case c.ByKey && name != "" && isTextInput(c.Class):
		return "Return in " + name
	case c.ByKey && name != "":
		return "the key in " + name
	case c.ByKey:
		return "the key"
	case strings.HasPrefix(name, `"`) && (c.Class == "" || strings.Contains(c.Class, "Button")):
		return "the " + name + " button"
	case name != "":
		return "the " + name + " control"
	}
	return "the " + strings.ToLower(cmp.Or(c.Class, "control"))
}

func isTextInput(class string) bool {
	return class == "Entry" || class == "InputField" || class == "Editor"
}

func repeat(c ui.Control) string {
	if c.ByKey {
		return "a second press"
	}
	return "a second tap"
}

func work(w ui.Work) string {
	switch {
	case w.Kind == ui.Appends:
		return "adds to " + cmp.Or(w.Name, "the same state")
	case w.Kind == ui.Opens:
		return "opens a screen"
	case w.Kind == ui.Calls && strings.HasPrefix(w.Name, "the work"):
		return "does " + w.Name
	case w.Kind == ui.Calls:
		return "calls " + cmp.Or(w.Name, "the same function")
	case w.Name != "":
		return "waits for " + w.Name
	}
	return "runs"
}

func held(lock ui.Lock) string {
	switch lock.Kind {
	case ui.Flag:
		return cmp.Or(lock.Name, "a flag") + " is set"
	case ui.Disabled:
		return cmp.Or(lock.Name, "a control") + " is disabled"
	case ui.Hidden:
		return cmp.Or(lock.Name, "a control") + " is hidden"
	case ui.Cover:
		return cmp.Or(lock.Name, "an overlay") + " is shown"
	}
	return "the way in is closed"
}

func related(f ui.Finding) (locations []analysis.RelatedInformation) {
	add := func(pos token.Pos, text string) {
		if pos.IsValid() && pos != f.Pos {
			locations = append(locations, analysis.RelatedInformation{Pos: pos, Message: text})
		}
	}
	if f.Verdict == ui.SecondEntry {
		add(f.Control.Pos, "the second way in: "+control(f.Control))
	} else {
		add(f.Control.Pos, "the way in: "+control(f.Control))
	}
	add(f.Lock.Pos, held(f.Lock))
	add(f.Launch, "the work starts")
	add(f.Work.Pos, "the work "+work(f.Work))
	add(f.Exit, "this return keeps the lock")
	return locations
}
