// Package tea2driver lets [uitest] explore a program of Bubble Tea version 2.
package tea2driver

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/seqvet/seqvet/passes/uilock/uitest"
	"github.com/seqvet/seqvet/passes/uilock/uitest/internal/teakit"
)

// Options say what to try, since a model has no controls to list. docs/uitest.md
// describes the fields Keys, KeysFor, Screen, Text and Program.
type Options = teakit.Options[tea.Model, tea.ProgramOption]

// Start runs a model in a program with no terminal.
func Start(b *uitest.Backend, m tea.Model, opts Options) uitest.Driver {
	d := teakit.New(b, m, opts, func(m tea.Model) string { return m.View().Content })
	p := tea.NewProgram(observed{d}, append(slices.Clip(opts.Program),
		tea.WithContext(d.Context), tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(),
		tea.WithoutSignalHandler(), tea.WithoutCatchPanics(), tea.WithWindowSize(teakit.Width, teakit.Height),
	)...)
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

func (o observed) View() tea.View { return tea.View{} }

var keyCodes = sync.OnceValue(func() map[string]rune {
	codes := []rune{tea.KeyEnter, tea.KeyTab, tea.KeyEscape, tea.KeyBackspace, tea.KeySpace}
	for code := tea.KeyUp; code <= tea.KeyF63; code++ {
		codes = append(codes, code)
	}
	named := map[string]rune{}
	for _, code := range codes {
		// The keypad comes later, and repeats names.
		if name := (tea.Key{Code: code}).String(); named[name] == 0 {
			named[name] = code
		}
	}
	return named
})

var modifiers = map[string]tea.KeyMod{
	"ctrl": tea.ModCtrl, "alt": tea.ModAlt, "shift": tea.ModShift, "meta": tea.ModMeta, "hyper": tea.ModHyper, "super": tea.ModSuper,
}

func keyMsg(name string) tea.KeyPressMsg {
	var msg tea.KeyPressMsg
	key := name
	for {
		prefix, rest, _ := strings.Cut(key, "+")
		mod, ok := modifiers[strings.ToLower(prefix)]
		if !ok {
			break
		}
		msg.Mod, key = msg.Mod|mod, rest
	}
	if strings.EqualFold(key, "space") {
		key = " "
	}
	if utf8.RuneCountInString(key) == 1 {
		msg.Code, _ = utf8.DecodeRuneInString(key)
		if msg.Mod == 0 {
			msg.Text = key
		}
	} else if msg.Code = keyCodes()[strings.ToLower(key)]; msg.Code == 0 {
		panic(fmt.Sprintf("tea2driver: the options name a key %q, which Bubble Tea does not have", name))
	}
	return msg
}
