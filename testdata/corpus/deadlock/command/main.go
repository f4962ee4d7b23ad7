package main

import (
	"errors"
	"os"
	"time"
)

// run is the whole program, so what it leaves behind ends with the process.
func run(args []string) error {
	done := make(chan error)
	go func() { done <- os.Remove(args[0]) }() // lead `blocks for ever sending on done`
	select {
	case err := <-done:
		return err
	case <-time.After(time.Second):
		return errors.New("too slow")
	}
}

func main() {
	if run(os.Args[1:]) != nil {
		os.Exit(1)
	}
}
