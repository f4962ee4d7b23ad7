// Package dep is a versioned dependency, so its bodies are not seen.
package dep

import (
	"database/sql"
	"io"
)

type Tape struct{ open bool }

func (t *Tape) Open()  { t.open = true }
func (t *Tape) Read()  {}
func (t *Tape) Close() { t.open = false }

type Rows struct{ *sql.Rows }

func Select(db *sql.DB) (*Rows, error) { return nil, nil }

type Link struct{}

func Connect() (*Link, error) { return nil, nil }
func (*Link) Greet() error    { return nil }
func (*Link) Abort()          {}
func (*Link) Close() error    { return nil }

type Writer struct{ io.Writer }

func NewWriter(w io.Writer) *Writer { return &Writer{w} }
func (*Writer) Close() error        { return nil }

type Tx struct{ *sql.Tx }

func BeginTx(db *sql.DB) (*Tx, error) { return nil, nil }

func (*Tx) RollbackIfOpen() {}
