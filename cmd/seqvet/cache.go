package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/seqvet/seqvet/internal/driver/store"
)

// openCache returns nil if there is to be no cache, or can be none: a run is then slower, and no different.
func openCache() *store.Store {
	chosen := os.Getenv("SEQVET_CACHE")
	if chosen == "off" {
		return nil
	}
	dir, err := filepath.Abs(chosen)
	if chosen == "" {
		dir, err = os.UserCacheDir()
		dir = filepath.Join(dir, "seqvet")
	}
	var cache *store.Store
	if err == nil {
		cache, err = store.Open(dir)
	}
	if err == nil {
		return cache
	}
	if chosen != "" {
		fmt.Fprintln(os.Stderr, "seqvet: running without SEQVET_CACHE:", err)
	}
	return nil
}
