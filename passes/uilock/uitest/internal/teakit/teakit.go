// Package teakit is the part of the Bubble Tea drivers that is the same for
// versions 1 and 2.
package teakit

import (
	"context"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/seqvet/seqvet/passes/uilock/uitest"
	"github.com/seqvet/seqvet/passes/uilock/uitest/internal/kit"
)

// Width and Height are the size of the terminal.
const Width, Height = 100, 30

// Options say what to try, since a model has no controls to list.
type Options[Model, ProgramOption any] struct {
	// Keys are the actions, named as a key message prints itself: "enter", "q",
	// "ctrl+s", "space". The default is enter, esc, tab, up and down.
	Keys []string
	// KeysFor, if set, gives the keys for each state, in place of Keys.
	KeysFor func(Model) []string
	// Screen names the screen. By default the first line of the view does, and
	// the rest, with numbers and spinners masked, tells its states apart.
	Screen func(Model) string
	// Text maps a pattern for screens to what [uitest.Fill] types there. A tab
	// in it is the Tab key.
	Text map[string]string
	// Program holds further options, such as WithFilter.
	Program []ProgramOption
}

// A Driver drives a running program whose model is of type M.
type Driver[M, O any] struct {
	Options[M, O]
	Context context.Context // ends when the driver is closed

	backend *uitest.Backend
	render  func(M) string
	stop    func()

	input    chan []string
	model    M
	view     string
	updating bool
	exited   atomic.Bool

	screen  string // at the last Look
	typed   string // what Fill has typed on this screen
	visible bool   // whether the view has shown it
}

// New returns a driver for a program that is yet to be run.
func New[M, O any](b *uitest.Backend, model M, opts Options[M, O], render func(M) string) *Driver[M, O] {
	if opts.Keys == nil {
		opts.Keys = []string{"enter", "esc", "tab", "up", "down"}
	}
	ctx, stop := context.WithCancel(context.Background())
	return &Driver[M, O]{Options: opts, Context: ctx, backend: b, render: render, stop: stop, input: make(chan []string, 1), model: model}
}

// Run starts the program's event loop, which may end with the error interrupted. press sends a key, and may block.
func (d *Driver[M, O]) Run(loop func() (M, error), interrupted error, press func(key string)) {
	go d.backend.Guard(func() {
		defer d.exited.Store(true)
		if _, err := loop(); err != nil && d.Context.Err() == nil && !errors.Is(err, interrupted) {
			panic(err)
		}
	})
	go d.backend.Guard(func() {
		for keys := range d.input {
			for _, key := range keys {
				press(key)
			}
		}
	})
}

// Step wraps a call of the model's Init or Update, so that the driver sees each state and each panic.
func Step[M, O any, Cmd ~func() Msg, Msg any](d *Driver[M, O], step func(M) (M, Cmd)) (cmd Cmd) {
	d.updating = true
	d.model, cmd = step(d.model)
	d.view, d.updating = d.render(d.model), false
	return guard(d.backend, cmd)
}

var (
	escapes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)`)
	changes = regexp.MustCompile(`[\d\x{2800}-\x{28FF}\x{25D0}-\x{25D3}\x{1F311}-\x{1F318}]+|(?m:(^|\s)[|/\\-](\s|$))`)
)

// Look implements [uitest.Driver].
func (d *Driver[M, O]) Look() uitest.View {
	switch {
	case d.exited.Load():
		return uitest.View{Screen: uitest.Exited}
	case d.updating:
		return uitest.View{Screen: uitest.Frozen}
	}
	text := escapes.ReplaceAllString(d.view, "")
	v := uitest.View{Actions: slices.Clone(d.Keys)}
	if d.KeysFor != nil {
		v.Actions = slices.Clone(d.KeysFor(d.model))
	}
	if d.Screen != nil {
		v.Screen = d.Screen(d.model)
	} else {
		v.Screen = heading(text)
		v.Variant = strings.Join(strings.Fields(changes.ReplaceAllString(d.styled(text), "#")), " ")
	}
	if d.unfilled(v.Screen, text) {
		v.Actions = append(v.Actions, uitest.Fill)
	}
	return v
}

// styled adds to text the places at which its style changes, which may be all
// that shows the selected row.
func (d *Driver[M, O]) styled(text string) string {
	if text == d.view {
		return text
	}
	return escapes.ReplaceAllStringFunc(d.view, func(code string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return 'A' + r - '0' // so that it is not masked
			}
			return r
		}, code)
	})
}

// unfilled reports whether the screen has text that has not been typed, or that
// the program has since cleared.
func (d *Driver[M, O]) unfilled(screen, text string) bool {
	first, _, _ := strings.Cut(d.typed, "\t")
	shown := d.typed != "" && strings.Contains(text, first)
	if screen != d.screen || d.visible && !shown {
		d.typed, shown = "", false
	}
	d.screen, d.visible = screen, shown
	want, _ := kit.Lookup(d.Text, screen)
	first, _, _ = strings.Cut(want, "\t")
	return want != "" && d.typed == "" && (first == "" || !strings.Contains(text, first))
}

// heading returns the first line that has a letter, without its frame.
func heading(text string) string {
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			return kit.Label(strings.TrimFunc(line, func(r rune) bool {
				return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.IsSymbol(r) || strings.ContainsRune(`|/\-=*`, r)
			}))
		}
	}
	return ""
}

// Do implements [uitest.Driver].
func (d *Driver[M, O]) Do(action string) {
	keys := []string{action}
	if action == uitest.Fill {
		d.typed, _ = kit.Lookup(d.Text, d.screen)
		keys = strings.Split(d.typed, "")
		for i, key := range keys {
			if name, ok := map[string]string{"\t": "tab", "\n": "enter", " ": "space"}[key]; ok {
				keys[i] = name
			}
		}
	}
	d.input <- keys
}

// Close implements [uitest.Driver].
func (d *Driver[M, O]) Close() {
	close(d.input)
	d.stop()
}

// guard makes the panics of a command, and of those that it batches, faults of
// the application. It drops the messages that would hand the terminal to another
// process, or suspend the test.
func guard[Cmd ~func() Msg, Msg any](b *uitest.Backend, cmd Cmd) Cmd {
	if cmd == nil {
		return nil
	}
	return func() (msg Msg) {
		b.Guard(func() { msg = cmd() })
		v := reflect.ValueOf(msg)
		if !v.IsValid() || v.Type().PkgPath() != reflect.TypeFor[Cmd]().PkgPath() {
			return msg
		}
		switch v.Type().Name() {
		case "execMsg", "SuspendMsg":
			var none Msg
			return none
		case "BatchMsg", "sequenceMsg":
			guarded := make([]Cmd, v.Len())
			for i := range guarded {
				guarded[i] = guard(b, v.Index(i).Interface().(Cmd))
			}
			return reflect.ValueOf(guarded).Convert(v.Type()).Interface().(Msg)
		}
		return msg
	}
}
