package rule

import (
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/mining/outline"
)

// Builtin holds the standard library's conventions.
var Builtin = slices.Concat(
	each("sync.Mutex.", "Lock TryLock", held("sync.Mutex.Unlock")),
	each("sync.RWMutex.", "Lock TryLock", held("sync.RWMutex.Unlock")),
	each("sync.RWMutex.", "RLock TryRLock", held("sync.RWMutex.RUnlock")),
	each("sync.Locker.", "Lock", held("sync.Locker.Unlock")),
	each("sync.", "Mutex.TryLock RWMutex.TryLock RWMutex.TryRLock", Rule{Family: Checked, Standard: Standard{Group: "locks"}}),

	each("os.", "Open Create OpenFile CreateTemp OpenInRoot Root.Open Root.Create Root.OpenFile", owned("files", "os.File.Close")),
	each("io/ioutil.", "TempFile", owned("files", "os.File.Close")),
	each("os.", "OpenRoot Root.OpenRoot", owned("files", "os.Root.Close")),
	each("io/fs.", "FS.Open", owned("files", "io/fs.File.Close")),
	each("net/http.", "FileSystem.Open Dir.Open", owned("files", "io.Closer.Close")),
	each("archive/zip.", "OpenReader", owned("files", "archive/zip.ReadCloser.Close")),
	each("debug/", "elf.Open macho.Open pe.Open plan9obj.Open", // their sections are read lazily, so tools keep them open
		Rule{On: first, Needs: []string{"io.Closer.Close"}, Standard: Standard{Group: "files", Lead: true}}),
	each("os.File.", "Close", final("files", "os.File.", "Read ReadAt ReadDir Seek Stat Sync Truncate Write WriteAt WriteString Chmod")),

	each("net.", "Dial DialTimeout DialTCP DialUDP DialUnix Dialer.Dial Dialer.DialContext Listener.Accept TCPListener.Accept TCPListener.AcceptTCP UnixListener.Accept UnixListener.AcceptUnix", owned("network", "net.Conn.Close")),
	each("net.", "Listen ListenTCP ListenUnix ListenConfig.Listen", owned("network", "net.Listener.Close")),
	each("net.", "ListenPacket ListenUDP ListenConfig.ListenPacket", owned("network", "net.PacketConn.Close")),
	each("crypto/tls.", "Dial DialWithDialer Dialer.Dial Dialer.DialContext Listen", owned("network", "crypto/tls.Conn.Close")),

	each("net/http.", "Get Post PostForm Client.Do Client.Get Client.Post Client.PostForm RoundTripper.RoundTrip Transport.RoundTrip",
		Rule{On: first, Field: "/http.Response.Body", Needs: []string{"io.Closer.Close"}, Standard: Standard{Group: "bodies"}}),

	each("database/sql.", "DB.Query DB.QueryContext Tx.Query Tx.QueryContext Conn.QueryContext Stmt.Query Stmt.QueryContext",
		Rule{On: first, Needs: []string{"database/sql.Rows.Close"}, Standard: Standard{Group: "rows", Until: "Next"}}),
	each("database/sql.", "DB.Prepare DB.PrepareContext Conn.PrepareContext", owned("rows", "database/sql.Stmt.Close")),
	each("database/sql.", "Open", owned("rows", "database/sql.DB.Close")),
	each("database/sql.", "DB.Conn", owned("rows", "database/sql.Conn.Close")),
	each("database/sql.", "Rows.Close", final("rows", "database/sql.Rows.", "Next Scan")),
	each("database/sql.", "Rows.Next", Rule{Family: Loop, On: self, Needs: []string{"database/sql.Rows.Err"}, Standard: Standard{Group: "rowserr"}}),
	each("database/sql.", "DB.Begin DB.BeginTx Conn.BeginTx", owned("transactions", "database/sql.Tx.Commit", "database/sql.Tx.Rollback")),
	each("database/sql.", "Tx.Commit", final("transactions", "database/sql.Tx.", "Exec ExecContext Query QueryContext QueryRow QueryRowContext")),

	each("context.", "WithCancel WithCancelCause WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause", cancelled),
	each("os/signal.", "NotifyContext", cancelled),

	each("time.", "NewTicker", Rule{On: first, Needs: []string{"time.Ticker.Stop"}, Standard: Standard{Group: "tickers", Outlet: "/time.Ticker.C"}}),

	each("bufio.", "NewWriter NewWriterSize", written("bufio.Writer.Flush")),
	each("encoding/csv.", "NewWriter", written("encoding/csv.Writer.Flush", "encoding/csv.Writer.WriteAll")),
	each("text/tabwriter.", "NewWriter", written("text/tabwriter.Writer.Flush")),
	each("compress/gzip.", "NewWriter NewWriterLevel", written("compress/gzip.Writer.Close", "compress/gzip.Writer.Flush")),
	each("compress/zlib.", "NewWriter NewWriterLevel", written("compress/zlib.Writer.Close", "compress/zlib.Writer.Flush")),
	each("archive/zip.", "NewWriter", written("archive/zip.Writer.Close")),
	each("archive/tar.", "NewWriter", written("archive/tar.Writer.Close", "archive/tar.Writer.Flush")),
	each("mime/multipart.", "NewWriter", written("mime/multipart.Writer.Close")),
	each("encoding/", "base64.NewEncoder base32.NewEncoder", written("io.Closer.Close")),

	each("bufio.", "Scanner.Scan", Rule{Family: Loop, On: self, Needs: []string{"bufio.Scanner.Err"}, Standard: Standard{Group: "scanners", Lead: true}}),

	each("runtime/pprof.", "StartCPUProfile", profiled("runtime/pprof.StopCPUProfile")),
	each("runtime/trace.", "Start", profiled("runtime/trace.Stop")),

	each("os/exec.Cmd.", "Start", Rule{On: self, Needs: []string{"os/exec.Cmd.Wait"}, Standard: Standard{Group: "processes", Lead: true}}),
	each("os/exec.Cmd.", "Start Run", final("processes", "os/exec.Cmd.", "StdinPipe StdoutPipe StderrPipe Output CombinedOutput Run Start")),
)

var (
	first     = Subject{Role: Result}
	self      = Subject{Role: Receiver}
	cancelled = Rule{On: Subject{Result, 1}, Needs: []string{outline.FuncValue}, Standard: Standard{Group: "cancel"}}
)

func each(prefix, calls string, model Rule) (rules []*Rule) {
	if model.Family == "" {
		model.Family = Then
	}
	for call := range strings.FieldsSeq(calls) {
		rule := model
		rule.Call = prefix + call
		rules = append(rules, &rule)
	}
	return rules
}

func held(release string) Rule {
	return Rule{On: self, Needs: []string{release}, Standard: Standard{Group: "locks", Lock: true}}
}

func owned(group string, releases ...string) Rule {
	return Rule{On: first, Needs: releases, Standard: Standard{Group: group}}
}

func written(ends ...string) Rule {
	return Rule{On: first, Needs: ends, Standard: Standard{Group: "writers", Output: true}}
}

// profiled is a lead, because programs often stop a profile from an exit hook.
func profiled(stop string) Rule {
	return Rule{On: Subject{Role: Nothing}, Needs: []string{stop}, Standard: Standard{Group: "profiles", Lead: true}}
}

func final(group, prefix, uses string) Rule {
	rule := Rule{Family: Order, On: self, Standard: Standard{Group: group}}
	for use := range strings.FieldsSeq(uses) {
		rule.Needs = append(rule.Needs, prefix+use)
	}
	return rule
}

// Groups lists the groups of Builtin, each of which can be switched off.
func Groups() (groups []string) {
	for _, rule := range Builtin {
		groups = append(groups, rule.Group)
	}
	return append(slices.Compact(groups), Closers)
}
