package testutil

import "os"

func Touch() error {
	f, _ := os.Create("x")
	if err := f.Sync(); err != nil {
		return err // lead "os.Create is not followed by Close"
	}
	return f.Close()
}
