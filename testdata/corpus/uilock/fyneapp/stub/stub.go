package stub

import "fyne.io/fyne/v2/widget"

func spin()

func chargeCard() error

func buttons() {
	widget.NewButton("No body", spin)
	widget.NewButton("Spin", func() { go spin() })
//line stub.go:13
	widget.NewButton("Pay", func() { go chargeCard() }) // want "calls stub.chargeCard"
}
