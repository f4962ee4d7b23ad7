// Package store keeps values between runs, under the hash of all that they depend on.
//
// Nothing here can fail a run: an entry that is missing, damaged or half written
// is a miss, and one that cannot be written is left out.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"go/token"
	"io"
	"os"
	"sync"

	"github.com/rogpeppe/go-internal/cache"
)

// A Key is a hash. The zero key stands for something unknown.
type Key [sha256.Size]byte

// Hash returns the key of the values, as fmt prints them in Go syntax. They must hold no pointers.
func Hash(values ...any) Key {
	hash := sha256.New()
	for _, value := range values {
		switch value := value.(type) {
		case Key:
			hash.Write(value[:])
		case string: // quoting is slow
			fmt.Fprintf(hash, "%d:%s", len(value), value)
		default:
			fmt.Fprintf(hash, "%#v\n", value)
		}
	}
	return Key(hash.Sum(nil))
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// HashFile returns the key of a file's content.
func HashFile(name string) (Key, error) {
	file, err := os.Open(name)
	if err != nil {
		return Key{}, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:]) // a File would bring a new buffer of its own
	return Key(hash.Sum(nil)), err
}

// A Store is a folder of entries in the format of Go's build cache, which has a
// checksum for each, and which any number of processes may share.
type Store struct {
	entries *cache.Cache
	program Key // no entry outlives the code that wrote it
}

// Open opens the store in dir, and removes what has not been used for five days.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := cache.Open(dir)
	if err != nil {
		return nil, err
	}
	_ = entries.Trim() // a read-only store still serves
	s := &Store{entries: entries}
	s.program, err = s.hashProgram()
	return s, err
}

// hashProgram remembers its answer, which would be much of a run that has nothing to do.
func (s *Store) hashProgram() (program Key, err error) {
	self, err := os.Executable()
	if err != nil {
		return program, err
	}
	file, err := os.Open(self)
	if err != nil {
		return program, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return program, err
	}
	const reachOfBuildID = 32 << 10 // some installers give all files the same time
	head, _ := io.ReadAll(io.LimitReader(file, reachOfBuildID))
	stamp := Hash(self, info.Size(), info.ModTime().UnixNano(), Key(sha256.Sum256(head)))
	if !s.Get(stamp, nil, &program) {
		if program, err = HashFile(self); err == nil {
			s.Put(stamp, nil, &program)
		}
	}
	return program, err
}

// Put stores what value points to. Its exported fields are kept, and its positions are in fset.
func (s *Store) Put(key Key, fset *token.FileSet, value any) {
	var data bytes.Buffer
	encoder, used := gob.NewEncoder(&data), token.NewFileSet()
	used.AddExistingFiles(Files(fset, value)...)
	if used.Write(encoder.Encode) == nil && encoder.Encode(value) == nil {
		_ = s.entries.PutBytes(cache.ActionID(Hash(s.program, key)), data.Bytes())
	}
}

// Get reads into what value points to, and adds the files of its positions to fset.
func (s *Store) Get(key Key, fset *token.FileSet, value any) bool {
	data, _, err := s.entries.GetBytes(cache.ActionID(Hash(s.program, key)))
	if err != nil {
		return false
	}
	var table fileTable
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&table) != nil || decoder.Decode(value) != nil {
		return false
	}
	table.rebase(fset, value)
	return true
}
