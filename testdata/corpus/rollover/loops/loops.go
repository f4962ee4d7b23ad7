package loops

import (
	"encoding/binary"
	"math"
)

func use(...any) {}

func Constant(n uint) {
	for b := byte(0); b <= 255; b++ { // want `b wraps at 255`
		use(b)
	}
	for i := int8(0); i <= math.MaxInt8; i++ { // want `i wraps at 127`
		use(i)
	}
	for b := byte(0); b < 250; b += 16 { // want `b wraps at 255`
		use(b)
	}
	for b := byte(0); int(b) < 256; b++ { // want `b wraps at 255`
		use(b)
	}
	for i := n - 1; i >= 0; i-- { // want `always true`
		use(i)
	}
	for i := uint(9); i > 0; i -= 2 { // want `steps over zero`
		use(i)
	}
	for i := uint(10); i > 0; i -= 2 {
		use(i)
	}
	for b := byte(0); b < 255; b += 5 {
		use(b)
	}
	for i := n - 1; i < n; i-- {
		use(i)
	}
	for b := byte(0); b <= 255; b++ {
		if use(b); b == 255 {
			break
		}
	}
}

func Letters(lo, hi byte) {
	for c := lo; c <= hi; c++ { // want `if the bound reaches 255 \(a caller chooses it\)`
		use(c)
	}
}

func Stopping(lo, hi byte) {
	for c := lo; c <= hi; c++ {
		if use(c); c == hi {
			break
		}
	}
}

func Limited(lo, hi byte) {
	if hi > 100 {
		return
	}
	for c := lo; c <= hi; c++ {
		use(c)
	}
}

func Addresses(from, to []byte) {
	for ip := binary.BigEndian.Uint32(from); ip <= binary.BigEndian.Uint32(to); ip++ { // want `it comes from input`
		use(ip)
	}
}

func scan(last uint64) {
	for i := uint64(0); i <= last; i++ { // want `the code sets it to that`
		use(i)
	}
}

func All() { scan(math.MaxUint64); down(9, 0) }

func down(from, to uint64) {
	for i := from; i >= to; i-- { // want `if the bound is 0`
		use(i)
	}
}

func Above(from, to uint64) {
	for i := from; i >= to+1; i-- {
		use(i)
	}
}

func Items(items []string) {
	for i := uint8(0); int(i) < len(items); i++ { // lead `it is a length`
		use(items[i])
	}
}

func Ports(b []byte) {
	for i := uint32(1); i <= binary.BigEndian.Uint32(b); i++ { // lead `it comes from input`
		use(i)
	}
}

func Captured(n uint) {
	for i := n; i >= 0; i-- { // want `always true`
		use(func() uint { return i })
	}
	for i := n; i >= 0; i-- {
		if use(&i); i == 0 {
			break
		}
	}
}

func Column(top int16) {
	for y := int16(0); y <= top; y++ { // lead `a caller chooses it`
		use(y)
	}
}

func Since(done uint32, b []byte) {
	for height := done + 1; height <= binary.BigEndian.Uint32(b); height++ { // lead `it comes from input`
		use(height)
	}
}

func Blocks(b []byte, fetch func(uint32) error) error {
	for n := binary.BigEndian.Uint32(b); n <= binary.BigEndian.Uint32(b[4:]); n++ { // lead `it comes from input`
		if err := fetch(n); err != nil {
			return err
		}
	}
	return nil
}

func Ancestors(n uint64, visit func(uint64) error) error {
	for i := n; i >= 0; i-- { // lead `always true`
		if err := visit(i); err != nil {
			return err
		}
	}
	return nil
}

func Versions(b []byte) {
	for v := int16(binary.BigEndian.Uint16(b)); v <= int16(binary.BigEndian.Uint16(b[2:])); v++ { // lead `it comes from input`
		use(v)
	}
}
