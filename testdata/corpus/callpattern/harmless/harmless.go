// Package harmless breaks rules where nothing is lost, next to like cases where something is.
package harmless

import (
	"bufio"
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/xml"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"
)

var errBad = errors.New("bad")

type index struct{ n int }

func loadIndex() (*index, error) { return &index{}, nil }
func (*index) Close() error      { return nil }

func Hollow(bad bool) (*index, error) {
	ix, err := loadIndex()
	if err != nil {
		return nil, err
	}
	if bad {
		return nil, errBad // lead "loadIndex is not followed by Close"
	}
	return ix, nil
}

type pump struct{ stop chan struct{} }

func newPump() *pump {
	p := &pump{make(chan struct{})}
	go func() { <-p.stop }()
	return p
}

func (p *pump) Close() { close(p.stop) }

func Running(bad bool) error {
	p := newPump()
	if bad {
		return errBad // want "newPump is not followed by Close on this return"
	}
	p.Close()
	return nil
}

type server struct {
	public, admin net.Listener
	cancel        func()
}

func Listeners() (s *server, err error) {
	public, err := net.Listen("tcp", ":1")
	if err != nil {
		return nil, err
	}
	admin, err := net.Listen("tcp", ":2")
	if err != nil {
		return nil, err // lead "net.Listen is not followed by Close"
	}
	return &server{public: public, admin: admin}, nil
}

func Rooted(bad bool) (*server, error) {
	_, cancel := context.WithCancel(context.Background())
	if bad {
		return nil, errBad // lead "context.WithCancel is not followed"
	}
	return &server{cancel: cancel}, nil
}

func Child(ctx context.Context, bad bool) (*server, error) {
	_, cancel := context.WithCancel(ctx)
	if bad {
		return nil, errBad // want "context.WithCancel is not followed"
	}
	return &server{cancel: cancel}, nil
}

func (s *server) Start(ctx context.Context) { go s.tick(ctx) }

func (s *server) tick(ctx context.Context) {
	ticker := time.NewTicker(time.Second) // lead "time.NewTicker is not followed by Stop"
	for ctx.Err() == nil {
		<-ticker.C
	}
}

func send(address string) (*http.Response, error) {
	response, err := http.Get(address)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusNoContent {
		response.Body.Close()
		return nil, nil
	}
	return response, nil
}

func Dropped() error {
	_, err := send("x") // lead "send is not followed by Body.Close"
	return err
}

func Accepted() error {
	//nolint:bodyclose // the server sends none
	_, err := http.Get("x") // lead "http.Get is not followed by Body.Close"
	return err
}

func spool() (*os.File, error) {
	f, err := os.CreateTemp("", "")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f, nil
}

func ClosedAlready() string {
	f, _ := spool()
	return f.Name()
}

func Constant() (*os.File, error) {
	f, err := os.Open("x")
	if err != nil {
		return nil, err
	}
	if _, err := url.Parse("http://localhost/"); err != nil {
		return nil, err
	}
	return f, nil
}

func Modes(mode int) (f *os.File, err error) {
	if mode == 1 {
		if f, err = os.Open("x"); err != nil {
			return nil, err
		}
	}
	if mode == 2 {
		if f, err = os.Create("x"); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func Writers(w io.Writer, level int) error {
	if _, err := gzip.NewWriterLevel(io.Discard, level); err != nil {
		return err
	}
	return xml.NewEncoder(bufio.NewWriter(w)).Encode(level)
}

type screen struct {
	mu    sync.Mutex
	paint sync.Mutex
	parts []*screen
}

func once(l sync.Locker) func() { return sync.OnceFunc(l.Unlock) }

func (s *screen) Serve() {
	unlock := once(&s.mu)
	s.mu.Lock()
	defer unlock()
}

func (s *screen) Bound() {
	unlock := sync.OnceFunc(s.mu.Unlock)
	s.mu.Lock()
	defer unlock()
}

func (s *screen) Freeze() { s.paint.Lock() }
func (s *screen) Thaw()   { s.paint.Unlock() }

func (s *screen) Close() {
	for _, part := range s.parts {
		part.mu.Lock()
	}
}

func (s *screen) All(ids []int) {
	defer func() {
		for _, id := range ids {
			s.part(id).mu.Unlock()
		}
	}()
	for _, id := range ids {
		s.part(id).mu.Lock()
	}
}

func (s *screen) part(id int) *screen { return s.parts[id] }

type journal struct{ file *os.File }

func Rotating(names chan string) *journal {
	j := &journal{}
	go func() {
		for name := range names {
			j.file, _ = os.Create(name)
		}
	}()
	return j
}

func Head() error {
	request, _ := http.NewRequest(http.MethodHead, "x", nil)
	_, err := http.DefaultClient.Do(request) // lead "Do is not followed by Body.Close"
	return err
}

func parse(r *bufio.Reader) (*http.Response, error) { return http.ReadResponse(r, nil) }

func Parsed(r *bufio.Reader) int {
	response, _ := parse(r) // lead "parse is not followed by Body.Close"
	return response.StatusCode
}

func Serve() {
	ln, _ := net.Listen("tcp", ":1") // lead "net.Listen is not followed by Close"
	for {
		conn, err := ln.Accept()
		if err != nil {
			return
		}
		conn.Close()
	}
}

func FreePort() string {
	ln, _ := net.Listen("tcp", ":0") // want "net.Listen is not followed by Close"
	return ln.Addr().String()
}

func InTransaction(tx *sql.Tx) error {
	rows, err := tx.Query("…")
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(); err != nil {
			return err // lead "Query is not followed by Close"
		}
	}
	return rows.Err()
}

func secure(conn net.Conn) (net.Conn, error) { return conn, nil }

func Wrapped(conn net.Conn) {
	if secured, err := secure(conn); err == nil {
		secured.Write(nil)
	}
}

func Relayed(w io.Writer) {
	if response, err := http.Get("x"); err == nil {
		response.Write(w)
	}
}

func Deadline(ctx context.Context) context.Context {
	ctx, _ = context.WithTimeout(ctx, time.Second) // lead "context.WithTimeout is not followed"
	return ctx
}

func Database() (*sql.DB, error) {
	db, _ := sql.Open("x", "y")
	if err := db.Ping(); err != nil {
		return nil, err // lead "sql.Open is not followed by Close"
	}
	return db, nil
}

var header []byte

func init() {
	f, _ := os.Open("x") // lead "os.Open is not followed by Close"
	header, _ = io.ReadAll(f)
}

var buffers sync.Pool

func takeBuffer() *bufio.Reader     { return buffers.Get().(*bufio.Reader) }
func releaseBuffer(b *bufio.Reader) { buffers.Put(b) }

func PeekA() { b := takeBuffer(); defer releaseBuffer(b); b.Peek(1) }
func PeekB() { b := takeBuffer(); defer releaseBuffer(b); b.Peek(2) }
func PeekC() { b := takeBuffer(); defer releaseBuffer(b); b.Peek(3) }

func PeekFails() error {
	b := takeBuffer()
	if _, err := b.Peek(1); err != nil {
		return err // lead "takeBuffer is not followed by releaseBuffer"
	}
	releaseBuffer(b)
	return nil
}

type link struct{ users int }

var current *link

func newLink() *link    { return &link{} }
func (l *link) attach() { l.users++ }
func (l *link) detach() { l.users-- }

func UseA(l *link) { l.attach(); defer l.detach() }
func UseB(l *link) { l.attach(); defer l.detach() }
func UseC(l *link) { l.attach(); defer l.detach() }

func Forgets() { newLink().attach() } // want "attach is not followed by detach"

func Replace() {
	l := newLink()
	current = l
	l.attach()
}

func (l *link) Connect() error {
	l.attach()
	if _, err := os.Stat("x"); err != nil {
		l.detach()
		return err
	}
	return nil
}
