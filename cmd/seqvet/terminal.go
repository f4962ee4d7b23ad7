package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/output"
	"github.com/seqvet/seqvet/internal/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func textStyle(to *os.File, dir string, around int) output.Style {
	if !isTerminal(to) {
		return output.Style{Dir: dir, Around: around}
	}
	return output.Style{Dir: dir, Around: max(around, 0), Caret: true, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// A screen keeps a person at a terminal informed, on standard error. A nil one is silent.
type screen struct {
	mu     sync.Mutex
	status string
	drawn  int // the width of what stands on the line
	stop   chan struct{}
}

// watch starts to follow a run on the target, if someone is looking.
func watch(target *driver.Target) *screen {
	if !isTerminal(os.Stderr) {
		return nil
	}
	s := &screen{status: "loading packages", stop: make(chan struct{})}
	target.Progress = func(done, total int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.status = fmt.Sprintf("checked %d of %d packages", done, total)
	}
	go func() {
		const patience, interval = time.Second, 200 * time.Millisecond
		for wait := patience; ; wait = interval {
			select {
			case <-s.stop:
				return
			case <-time.After(wait):
				s.draw()
			}
		}
	}()
	return s
}

func (s *screen) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status != "" {
		line := "seqvet: " + s.status
		s.drawn = max(s.drawn, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", s.drawn, line)
	}
}

// clear ends the progress line.
func (s *screen) clear() {
	if s == nil {
		return
	}
	close(s.stop)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status = ""; s.drawn > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", s.drawn, "")
	}
}

// remark returns the function that words what a run has not shown, if someone is looking.
func (s *screen) remark(target driver.Target) func(*driver.Result) string {
	if s == nil {
		return nil
	}
	return func(result *driver.Result) (text string) {
		hidden, audit := countHidden(result.Filters)
		if n := hidden[report.Recorded]; n > 0 {
			text += fmt.Sprintf("; %d in the baseline", n)
		}
		if n := hidden[report.Ignored]; n > 0 {
			text += fmt.Sprintf("; %d ignored", n)
		}
		// Some leads cost too much to look for unasked.
		if n := hidden[report.NeedsAudit]; n > 0 {
			text += "; at least " + amount(n, "lead") + " under -audit"
		} else if !audit {
			text += "; -audit looks for leads"
		}
		if advice := rulesAdvice(target, result.Units[mineTogether.Analyzer]); advice != "" {
			text += "; " + advice
		}
		return text
	}
}

func countHidden(filters []*report.Filter) (hidden map[report.Reason]int, audit bool) {
	hidden, seen := map[report.Reason]int{}, map[string]bool{}
	for _, filter := range filters {
		for _, judged := range filter.Judged {
			audit = audit || filter.Wants(report.Kind{Name: judged.Analyzer, Lead: true})
			for i, d := range judged.Found {
				if id := filter.Identify(d); !seen[id] {
					seen[id] = true
					hidden[judged.Reasons[i]]++
				}
			}
		}
	}
	return hidden, audit
}

// close prints the line that sums a run up, and so says what a clean one means.
func (s *screen) close(result *driver.Result) {
	if s != nil {
		fmt.Fprintf(os.Stderr, "seqvet: %s in %s%s\n", amount(len(result.Findings), "finding"), amount(result.Packages, "package"), result.Remark)
	}
}

func amount(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
