// Package lib holds the evidence for what package user does.
package lib

import (
	"encoding/binary"
	"strconv"
	"sync/atomic"
	"time"
)

var start = time.Now()

func Millis() uint32 { return uint32(time.Since(start) / time.Millisecond) }

func Before(a, b uint16) bool { return int16(a-b) < 0 }

func Less[T ~uint16 | ~uint32](a, b T) bool { return a < b }

func Gap(a, b uint32) int64 { return int64(a) - int64(b) }

func Same[T any](v T) T { return v }

type Segment struct{ Seq, Size uint32 }

func (s Segment) After(t Segment) bool { return int32(s.Seq-t.Seq) > 0 }

func Parse(b []byte) Segment {
	return Segment{binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:])}
}

//seqvet:counter wraps
type Serial uint16

var ticks atomic.Uint32

func Tick()         { ticks.Add(1) }
func Ticks() uint32 { return ticks.Load() }

func Total(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// Nothing in this package touches these.
type Wire struct {
	Number uint16 //seqvet:counter wraps
}

var Latest uint16 //seqvet:counter wraps
