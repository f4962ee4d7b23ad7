package testutil

import "os"

func Size() (os.FileInfo, error) {
	f, _ := os.Open("x") // lead "os.Open is not followed by Close"
	return f.Stat()
}
