package probe

import (
	"testing"

	"pgregory.net/rapid"
)

// A shifted zero value must behave as a plain variable that starts at the offset.
func TestShiftedActsAsPlain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offset := rapid.Uint64().Draw(t, "offset")
		shifts = []shift{{on: true, offset: offset}}
		var raw int16
		plain := int16(offset)
		for range 20 {
			n := rapid.Int16().Filter(func(n int16) bool { return n != 0 }).Draw(t, "n")
			results := map[string]int16{
				"+": plain + n, "-": plain - n, "*": plain * n, "/": plain / n, "%": plain % n,
				"&": plain & n, "|": plain | n, "^": plain ^ n, "&^": plain &^ n, "=": n,
			}
			op := rapid.SampledFrom([]string{"+", "-", "*", "/", "%", "&", "|", "^", "&^", "="}).Draw(t, "op")
			if plain = results[op]; op == "=" {
				raw = Put(0, n)
			} else {
				Update(-1, 0, &raw, op, n)
			}
			if got := Get(0, raw); got != plain {
				t.Fatalf("after %s %d: got %d, want %d", op, n, got, plain)
			}
			if Get(1, raw) != raw {
				t.Fatal("another family was shifted")
			}
		}
	})
}
