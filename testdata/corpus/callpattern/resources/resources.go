package resources

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"example.com/dep"
)

func copyFailure(name string, from io.Reader) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	if _, err := io.Copy(f, from); err != nil {
		return err // want "^os.Create is not followed by Close on this return, so the file stays open$"
	}
	return f.Close()
}

func wrapperCannotClose(name string) error {
	f, err := os.Create(name) // want "os.Create is not followed by Close,"
	if err != nil {
		return err
	}
	packed := gzip.NewWriter(f)
	defer packed.Close()
	return nil
}

func missing(name string) (err error) {
	f, err := os.Open(name)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err = explain(err); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	return nil
}

func explain(err error) error { return err }

func standardInput(name string) error {
	in := os.Stdin
	if name != "-" {
		var err error
		if in, err = os.Open(name); err != nil {
			return err
		}
	}
	if in != os.Stdin {
		in.Close()
	}
	return nil
}

func reassigned(a, b string) {
	f, _ := os.Open(a)
	defer f.Close()
	f, _ = os.Open(b)
	defer f.Close()
}

type journal struct{ file *os.File }

func openJournal(name string) (*journal, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	j := &journal{f}
	if _, err := f.Stat(); err != nil {
		return nil, err // want "os.Open is not followed by Close on this return"
	}
	return j, nil
}

func (j *journal) Close() error { return j.file.Close() }

func (j *journal) current() (*os.File, error) { return j.file, nil }

func forgetsJournal() {
	j, _ := openJournal("x") // want "openJournal is not followed by Close, so what it has opened"
	fmt.Println(j)
}

func borrowsFile(j *journal) {
	f, _ := j.current()
	fmt.Println(f.Name())
}

func sent(files chan<- *os.File) {
	if f, err := os.Open("x"); err == nil {
		files <- f
	}
}

func adopted(adopt func(io.Closer) error) error {
	f, err := os.Open("x")
	if err != nil {
		return err
	}
	if err := adopt(f); err != nil {
		f.Close()
		return err
	}
	return nil
}

func onlyLent(inspect func(io.Closer) error) error {
	f, err := os.Open("x")
	if err != nil {
		return err
	}
	if err := inspect(f); err != nil {
		return err // want "on this return"
	}
	f.Close()
	return nil
}

func usedAfterClose(f *os.File) {
	defer f.Sync()
	f.Close() // want "Close runs before Sync on the same object"
}

func status(url string) (int, error) {
	response, err := http.Get(url) // want "http.Get is not followed by Body.Close"
	if err != nil {
		return 0, err
	}
	return response.StatusCode, nil
}

func body(url string) (io.ReadCloser, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func handshake(address string) (net.Conn, error) {
	raw, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(raw, nil)
	if err := conn.Handshake(); err != nil {
		return nil, err // want "net.Dial is not followed by Close on this return"
	}
	return conn, nil
}

func embeddedClose(to *net.UDPAddr) {
	if conn, err := net.DialUDP("udp", nil, to); err == nil {
		conn.Close()
	}
}

func count(db *sql.DB) (n int) {
	rows, err := db.Query("…")
	if err != nil {
		return 0
	}
	for rows.Next() { // want "the loop over Next is not followed by Err"
		n++
	}
	return n
}

func transfer(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec("…"); err != nil {
		return err // want "Begin is not followed by Commit or Rollback on this return"
	}
	return tx.Commit()
}

func wrappedTransaction(db *sql.DB) error {
	tx, err := dep.BeginTx(db)
	if err != nil {
		return err
	}
	if _, err := tx.Exec("…"); err != nil {
		return err // want "BeginTx is not followed by Commit or Rollback on this return"
	}
	return tx.Commit()
}

func rollsBackByAnotherName(db *sql.DB) {
	if tx, err := dep.BeginTx(db); err == nil {
		defer tx.RollbackIfOpen()
	}
}

func firstRow(db *sql.DB) bool {
	rows, err := dep.Select(db)
	if err != nil {
		return false
	}
	if db.Ping() != nil {
		return false // want "Select is not followed by Close on this return"
	}
	return rows.Close() == nil
}

func greet() error {
	link, err := dep.Connect()
	if err != nil {
		return err
	}
	if err := link.Greet(); err != nil {
		return err // want "Connect is not followed by Close on this return, though other paths"
	}
	return link.Close()
}

func aborts() error {
	link, err := dep.Connect()
	if err != nil {
		return err
	}
	if err := link.Greet(); err != nil {
		link.Abort()
		return err
	}
	return link.Close()
}

func unknownDuty() {
	link, _ := dep.Connect()
	link.Greet()
}

func timeout(ctx context.Context, skip bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	if skip {
		return // want "context.WithTimeout is not followed by a call of the function that it returns on this return"
	}
	<-ctx.Done()
	cancel()
}

func poll(ctx context.Context) {
	ticker := time.NewTicker(time.Second) // want "time.NewTicker is not followed by Stop"
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func forEver() {
	for range time.NewTicker(time.Second).C {
	}
}

func ticks() <-chan time.Time { return time.NewTicker(time.Second).C }

func unflushed(w io.Writer) {
	out := bufio.NewWriter(w) // want "bufio.NewWriter is not followed by Flush, so the end of the output is lost"
	fmt.Fprintln(out, "text")
	packed := dep.NewWriter(w) // want "NewWriter is not followed by Close or Flush"
	fmt.Fprintln(packed, "text")
}

func givesUp(w io.Writer) error {
	out := bufio.NewWriter(w)
	if _, err := out.WriteString("text"); err != nil {
		return err
	}
	return out.Flush()
}

func lines(r io.Reader) {
	for scanner := bufio.NewScanner(r); scanner.Scan(); { // lead "the loop over Scan is not followed by Err"
	}
}
