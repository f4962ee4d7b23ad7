package negative

import (
	"strconv"
	"time"
)

type Token struct {
	expires, issued, created time.Time
	opens                    time.Time
}

func New(text string) *Token {
	issued, _ := time.Parse(time.RFC3339, text)
	return &Token{issued: issued, created: time.Now(), expires: time.Now().Add(time.Hour)}
}

func (t *Token) TTL() uint32  { return uint32(time.Until(t.expires).Seconds()) }      // want `once the end is in the past`
func (t *Token) Left() uint64 { return uint64(t.expires.Unix() - time.Now().Unix()) } // want `once the end is in the past`
func (t *Token) Age() uint64  { return uint64(time.Since(t.issued) / time.Second) }   // want `it comes from input`
func (t *Token) Life() uint64 { return uint64(time.Since(t.created).Milliseconds()) }

func (t *Token) At(now time.Time) uint64 { return uint64(t.expires.Sub(now) / time.Second) } // want `once the end is in the past`

func (t *Token) Early() bool  { return time.Now().Before(t.opens) }
func (t *Token) Slot() uint64 { return uint64(time.Since(t.opens) / time.Minute) } // want `Early tests whether it is`

func (t *Token) Checked() uint64 {
	if t.Early() {
		return 0
	}
	return uint64(time.Since(t.opens) / time.Minute)
}

func (t *Token) Clamped() uint64 { return uint64(max(0, time.Until(t.expires))) }

func (t *Token) Tested() uint64 {
	if left := time.Until(t.expires); left > 0 {
		return uint64(left.Seconds())
	}
	return 0
}

func Skew(header string) uint64 {
	sent, _ := strconv.ParseInt(header, 10, 64)
	return uint64(time.Now().Unix() - sent) // want `it comes from input`
}

type Message struct {
	Sent time.Time `json:"sent"`
}

func Lag(m Message) uint64 { return uint64(time.Since(m.Sent).Milliseconds()) } // want `it comes from input`

func (m Message) After(earlier time.Time) uint64 { return uint64(m.Sent.Sub(earlier)) }
