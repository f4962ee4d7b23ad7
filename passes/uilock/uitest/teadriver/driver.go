// Package teadriver lets [uitest] explore a program of Bubble Tea version 1.
package teadriver

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seqvet/seqvet/passes/uilock/uitest"
	"github.com/seqvet/seqvet/passes/uilock/uitest/internal/teakit"
)

// Options say what to try, since a model has no controls to list. docs/uitest.md
// describes the fields Keys, KeysFor, Screen, Text and Program.
type Options = teakit.Options[tea.Model, tea.ProgramOption]

// Start runs a model in a program with no terminal.
func Start(b *uitest.Backend, m tea.Model, opts Options) uitest.Driver {
	d := teakit.New(b, m, opts, tea.Model.View)
	p := tea.NewProgram(observed{d}, append(slices.Clip(opts.Program),
		tea.WithContext(d.Context), tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(),
		tea.WithoutSignalHandler(), tea.WithoutCatchPanics(),
	)...)
	go p.Send(tea.WindowSizeMsg{Width: teakit.Width, Height: teakit.Height})
	d.Run(p.Run, tea.ErrInterrupted, func(key string) { p.Send(keyMsg(key)) })
	return d
}

// An observed model shows the driver each of its states.
type observed struct {
	driver *teakit.Driver[tea.Model, tea.ProgramOption]
}

func (o observed) Init() tea.Cmd {
	return teakit.Step(o.driver, func(m tea.Model) (tea.Model, tea.Cmd) { return m, m.Init() })
}

func (o observed) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return o, teakit.Step(o.driver, func(m tea.Model) (tea.Model, tea.Cmd) { return m.Update(msg) })
}

func (o observed) View() string { return "" }

var keyTypes = sync.OnceValue(func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if name := t.String(); name != "" && t != tea.KeyRunes {
			types[name] = t
		}
	}
	return types
})

func keyMsg(name string) tea.KeyMsg {
	key, alt := strings.CutPrefix(name, "alt+")
	if key == "space" || key == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}, Alt: alt}
	}
	if utf8.RuneCountInString(key) == 1 {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key), Alt: alt}
	}
	t, ok := keyTypes()[strings.ToLower(key)]
	if !ok {
		panic(fmt.Sprintf("teadriver: the options name a key %q, which Bubble Tea does not have", name))
	}
	return tea.KeyMsg{Type: t, Alt: alt}
}
