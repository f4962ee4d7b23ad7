// Package uilock reports UI actions that can start twice or stay locked.
//
// A handler that hands work to another goroutine returns at once, and its
// control takes the next tap while the work is still under way:
//
//	pay.OnTapped = func() {
//		go func() { gateway.Charge(cart) }() // a second tap charges again
//	}
//
// The lock belongs in the handler, before the launch, and its release at every
// end of the work:
//
//	pay.OnTapped = func() {
//		pay.Disable()
//		go func() {
//			defer fyne.Do(pay.Enable)
//			gateway.Charge(cart)
//		}()
//	}
//
// A missing lock is reported when the work is harmful: it adds something
// outside or to shared state, or opens a screen. So is a lock that comes
// late, ends early, is never released, sits on the wrong control or on a copy,
// is never tested, or can be skipped by a second way in. Under -audit, every
// other unlocked launch is a lead.
//
// The analyzer knows Fyne, tview, Bubble Tea, Gio, ebitenui, syscall/js and
// home-made widgets; .seqvet/config.yml takes forks and other toolkits. In a
// function's comment, a directive overrides its guess:
//
//	//seqvet:harmful      a second call does damage
//	//seqvet:repeatable   a second call does none
package uilock
