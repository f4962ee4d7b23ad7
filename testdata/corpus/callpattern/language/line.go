package language

import "os"

//line line.go:6
func renumbered() {
	f, _ := os.Open("x") // want "os.Open is not followed by Close"
	f.Stat()
}
