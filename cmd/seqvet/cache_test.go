package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// editable is a module in which each «a|b» is a place that an edit can switch.
var editable = map[string]string{
	"go.mod":             "module m\ngo 1.26\n",
	".seqvet/config.yml": "audit: «false|true»\n«|exclude: [late]\n»",
	"lib/lib.go": `package lib
«|// A line that moves the rest.
»type Shelf struct{ lent int }
func (s *Shelf) Borrow() { s.lent++ }
func (s *Shelf) Return() { s.lent-- }
func Fail() { «panic(0)|print(0)» }
type Header struct{
	Seq «uint16|uint32» «//seqvet:counter wraps|»
}
`,
	"lib/lib_test.go": "package lib\nfunc helper() { «|Fail()» }\n",
	"habit/habit.go": `package habit
import "m/lib"
` + habits(12) + `func Odd(s *lib.Shelf) { s.Borrow(); print(); «s.Return()|» }
func Odder(s *lib.Shelf) { s.Borrow(); print(); «s.Return()|» }
`,
	"late/late.go": `package late
import ("m/lib"; "sync")
«|//line grammar.y:70
»func Read(s *lib.Shelf, bad bool) int {
	s.Borrow()
	if bad {
		return 0 «|//seqvet:ignore callpattern it is kept»
	}
	s.Return()
	return 1
}
var mu sync.Mutex
func Locked(bad bool) {
	mu.Lock()
	if bad {
		lib.Fail()
		return
	}
	mu.Unlock()
}
func Newer(a, b lib.Header) bool { return a.Seq > b.Seq }
func Stuck() { c := make(chan int«|, 1»); c <- 1 }
`,
}

func habits(count int) (text string) {
	for i := range count {
		text += fmt.Sprintf("func Use%d(s *lib.Shelf) { s.Borrow(); print(%d); s.Return() }\n", i, i)
	}
	return text
}

// A sandbox is a copy of editable, with a cache of its own.
type sandbox struct {
	*testing.T
	dir, cache string
	switched   map[string]bool // by the name of the file and the number of the place
	places     []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Parallel()
	s := &sandbox{T: t, dir: t.TempDir(), cache: t.TempDir(), switched: map[string]bool{}}
	s.save()
	return s
}

func (s *sandbox) save() {
	s.places = nil
	for name, template := range editable {
		parts := strings.Split(template, "«")
		for i, part := range parts[1:] {
			choices, rest, _ := strings.Cut(part, "»")
			choice, other, _ := strings.Cut(choices, "|")
			place := fmt.Sprint(name, " ", i)
			if s.places = append(s.places, place); s.switched[place] {
				choice = other
			}
			parts[i+1] = choice + rest
		}
		name = filepath.Join(s.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(strings.Join(parts, "")), 0o666)); err != nil {
			s.Fatal(err)
		}
	}
	slices.Sort(s.places)
}

func (s *sandbox) edit(places ...string) {
	for _, place := range places {
		s.switched[place] = !s.switched[place]
	}
	s.save()
}

func (s *sandbox) command(cache string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), "seqvet", args...)
	command.Dir = s.dir
	if command.Env = append(command.Environ(), "SEQVET_CACHE="+cache); cache == "off" {
		command.Env = append(command.Env, "GOMAXPROCS=1")
	}
	return command
}

func (s *sandbox) run(cache string, args ...string) string {
	command := s.command(cache, args...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != exitFindings) {
		s.Errorf("%v\n%s", err, exit.Stderr)
	}
	return string(out)
}

// agrees compares a run with the cache to one without it, on one core.
func (s *sandbox) agrees(args ...string) string {
	s.Helper()
	want := s.run("off", args...)
	if got := s.run(s.cache, args...); got != want {
		s.Fatalf("with %v switched, %v gives\n%s\nand without the cache\n%s", s.switched, args, got, want)
	}
	return want
}

func TestCacheOverRandomEdits(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newSandbox(t), rand.New(rand.NewPCG(seed, 0))
			outputs := map[string]bool{s.agrees("-json"): true}
			for range 16 {
				if random.IntN(6) == 0 {
					s.run(s.cache, []string{"mine", "baseline"}[random.IntN(2)])
				} else {
					s.edit(s.places[random.IntN(len(s.places))])
				}
				outputs[s.agrees("-json")] = true
			}
			if s.agrees("-json"); len(outputs) < 5 {
				t.Errorf("the edits gave only %d different results", len(outputs))
			}
		})
	}
}

func TestCacheFollowsWhatOtherPackagesTeach(t *testing.T) {
	s := newSandbox(t)
	for _, step := range []struct {
		finding string
		edits   []string
	}{
		{"14 of 15 functions that call Borrow", []string{"habit/habit.go 0", "habit/habit.go 1"}}, // a mined rule
		{"(rollover)", []string{"lib/lib.go 3"}},                                                  // a directive
		{"Unlock", []string{"lib/lib.go 1"}},                                                      // a call that never returns
	} {
		before := s.agrees()
		s.edit(step.edits...)
		if after := s.agrees(); strings.Contains(before, step.finding) == strings.Contains(after, step.finding) {
			t.Errorf("%v does not change %q:\n%s\n%s", step.edits, step.finding, before, after)
		}
	}
	s.agrees("-audit", "-c", "1")
	s.agrees("-test=false", "-callpattern.confidence=0.5")
	s.agrees("./late")
	s.agrees("explain", "late/late.go:5")
}

func TestCacheUnderMishaps(t *testing.T) {
	s := newSandbox(t)
	start := time.Now()
	want := s.run("off")
	took := time.Since(start)
	check := func(mishap, cache string) {
		if got := s.run(cache); got != want || got == "" {
			t.Errorf("%s:\n%s\nwant\n%s", mishap, got, want)
		}
	}
	for part := range time.Duration(4) {
		killed := s.command(s.cache)
		if err := killed.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(took * (part + 2) / 6)
		_, _ = killed.Process.Kill(), killed.Wait() // it may have ended already
	}
	check("after killed runs", s.cache)

	shared := t.TempDir()
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { check("beside other runs", shared) })
	}
	runs.Wait()

	entries, _ := filepath.Glob(filepath.Join(shared, "*", "*-d"))
	for _, entry := range entries {
		// A folder in an entry's place can be neither read nor written, even by root.
		if err := errors.Join(os.Remove(entry), os.Mkdir(entry, 0o777)); err != nil {
			t.Fatal(err)
		}
	}
	check("with entries that cannot be written", shared)
	check("with a file for a folder", filepath.Join(s.dir, "go.mod"))
}

func TestShardsAddUp(t *testing.T) {
	s := newSandbox(t)
	s.edit("lib/lib.go 1", "habit/habit.go 0", ".seqvet/config.yml 0")
	s.run(s.cache, "mine", "-confidence=0.8")
	shards := s.run(s.cache, "./habit") + s.run(s.cache, "./late") + s.run(s.cache, "./lib")
	if whole := s.run("off"); shards != whole || strings.Count(whole, "Borrow is not followed") != 2 {
		t.Errorf("the shards give\n%s\nand the whole\n%s", shards, whole)
	}
}
