package main

import (
	"log"
	"os"
)

func main() {
	if err := setUp(); err != nil {
		log.Fatal(err)
	}
	for {
		if err := save(); err != nil {
			log.Print(err)
		}
	}
}

func setUp() error {
	f, err := os.Create("x")
	if err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err // lead "os.Create is not followed by Close on this return"
	}
	return f.Close()
}

func save() error {
	f, err := os.Create("x")
	if err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err // want "os.Create is not followed by Close on this return"
	}
	return f.Close()
}
