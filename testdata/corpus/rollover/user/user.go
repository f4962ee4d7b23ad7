package user

import "example.com/rollover/lib"

type State struct {
	stamp, seen   uint32
	want, got     uint16
	first, second lib.Serial
	total         uint64
	width, height uint32
}

func (s *State) Mark() { s.stamp, s.seen = lib.Millis(), lib.Ticks() }

func (s *State) Check(b []byte, text string) []any {
	total := lib.Total(text)
	defer func() { s.total = total }()
	return []any{
		lib.Millis() > s.stamp,           // want `after 49.7 days`
		lib.Same(lib.Millis()) > s.stamp, // want `after 49.7 days`
		lib.Less(s.stamp, lib.Millis()),  // want `lib.Less\(s.stamp, lib.Millis\(\)\) gives the wrong order`
		lib.Gap(lib.Millis(), s.stamp),   // want `off by 2\^32`
		lib.Ticks() > s.seen,             // want `lib.ticks only ever counts up`
		lib.Before(s.want, s.got),
		s.want > s.got,                     // want `Before compares it modulo 2\^16`
		s.first < s.second,                 // want `declared`
		make([]byte, lib.Parse(b).Size-20), // want `comes from input`
		total - s.total,                    // want `restarts from zero`
		lib.Less(s.width, s.height), lib.Gap(s.width, s.height), lib.Same(s.width) > s.height,
	}
}

func Later(a, b lib.Wire) bool { return a.Number > b.Number } // want `Wire.Number is declared`

func Stale(w lib.Wire) bool { return lib.Latest > w.Number } // want `is declared`
