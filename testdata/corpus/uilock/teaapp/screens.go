package teaapp

import (
	"example.com/uilock/shop"
	tea "github.com/charmbracelet/bubbletea"
)

// A screen that returns no screen is closed by whoever holds it.
type screen interface {
	Update(tea.KeyMsg) (screen, tea.Cmd)
}

type dialog struct{ shop.Service }

func (d *dialog) Update(msg tea.KeyMsg) (screen, tea.Cmd) {
	switch msg.String() {
	case "enter":
		return nil, func() tea.Msg { return d.Charge(1) }
	case "ctrl+s":
		return d, func() tea.Msg { return d.Charge(2) } // want "calls Service.Charge"
	}
	return d, nil
}

type drafts struct {
	shop.Service
	api shop.Client
}

type questionMsg struct{ yes tea.Cmd }

func prompt(yes tea.Cmd) tea.Cmd { return func() tea.Msg { return questionMsg{yes} } }

func (d drafts) updateList(msg tea.KeyMsg) tea.Cmd {
	switch msg.String() {
	case "n": // to press it twice is to ask for two
		return func() tea.Msg { return d.api.CreateDraft() } // lead "calls Client.CreateDraft"
	case "enter":
		return func() tea.Msg { return d.api.CreateDraft() } // want "calls Client.CreateDraft"
	case "p":
		return prompt(func() tea.Msg { return d.Charge(1) })
	}
	return nil
}

// The result of a search has nothing to do with the form.
type wizard struct {
	shop.Service
	complete bool
}

func (w *wizard) Update(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case tea.KeyMsg:
		return func() tea.Msg { rows, _ := w.Fetch(); return rowsMsg(rows) } // lead "waits for Service.Charge"
	}
	if w.complete {
		return func() tea.Msg { return w.Charge(1) }
	}
	return nil
}

// The release is under a test that holds while the work runs.
type rollback struct {
	shop.Service
	busy     bool
	dialog   *dialog
	OnSubmit func() tea.Msg
}

func (r *rollback) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		if msg.String() == "enter" {
			return func() tea.Msg { return r.OnSubmit() } // lead "calls OnSubmit"
		}
		if !r.busy {
			r.busy = true
			return func() tea.Msg {
				if err := r.Charge(1); err != nil {
					return errMsg(err)
				}
				return sentMsg{}
			}
		}
	case errMsg:
		if r.dialog != nil {
			r.busy = false
		}
	case sentMsg:
		r.busy = false
	}
	return nil
}

// Two forms start the same work, and each closes. A sheet is closed through its parent's field.
type studio struct {
	shop.Service
	quick, full bool
	sheet       interface {
		handle(*studio, tea.KeyMsg) tea.Cmd
	}
}

func (s *studio) pay() tea.Cmd { return func() tea.Msg { return s.Charge(1) } }

func (s *studio) Update(msg tea.KeyMsg) tea.Cmd {
	switch {
	case s.sheet != nil:
		return s.sheet.handle(s, msg)
	case msg.String() != "enter":
	case s.quick:
		s.quick = false
		return s.pay()
	case s.full:
		s.full = false
		return s.pay()
	}
	return nil
}

type paySheet struct{}

func (paySheet) handle(s *studio, _ tea.KeyMsg) tea.Cmd {
	s.sheet = nil
	return func() tea.Msg { return s.Charge(2) }
}
