package restart

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
	"sync/atomic"
)

type Link struct{ prev, level uint64 }

func (l *Link) Rate(line string, seconds float64) float64 {
	var cur uint64
	fmt.Sscan(line, &cur)
	rate := float64(cur-l.prev) / seconds // want `close to 2\^64 when the total restarts from zero \(it is read from outside the program\); test cur < l.prev first`
	l.prev = cur
	return rate
}

func (l *Link) Guarded(line string) uint64 {
	cur, _ := strconv.ParseUint(line, 10, 64)
	if cur < l.level {
		l.level = 0
	}
	d := cur - l.level
	l.level = cur
	return d
}

type Device interface {
	Sent() (uint64, error)
	Calls() uint64
}

func Watch(d Device, out chan<- float64) {
	var prev, called uint64
	for {
		cur, _ := d.Sent()
		out <- float64(cur - prev) // want `restarts from zero`
		// What cannot fail is most likely counted in this process.
		calls := d.Calls()
		out <- float64(calls - called) // lead `restarts from zero`
		prev, called = cur, calls
	}
}

type sample struct{ Reads, Writes uint64 }

type Disks struct {
	last  map[string]sample
	total uint64
}

func (d *Disks) Update(name string, data []byte) {
	var s sample
	json.Unmarshal(data, &s)
	old := d.last[name]
	d.total += s.Reads - old.Reads // want `restarts from zero`
	d.total += growth(s.Writes, old.Writes)
	d.last[name] = s
}

func growth(cur, prev uint64) uint64 { return cur - prev } // want `restarts from zero`

// One test of the restart is enough for all fields.
func Between(a, b sample) (uint64, uint64) {
	if b.Reads < a.Reads {
		return 0, 0
	}
	return b.Reads - a.Reads, b.Writes - a.Writes
}

func Half(a, b sample) (reads, writes uint64) {
	if b.Reads >= a.Reads {
		reads = b.Reads - a.Reads
	}
	return reads, b.Writes - a.Writes // want `the code guards Reads of the same two values`
}

type Meter struct {
	hits, reported atomic.Uint64
	sum, flushed   int64
	own, shown     uint64
}

func (m *Meter) Hit(n int64) { m.hits.Add(1); m.sum += n; m.own++ }
func (m *Meter) Clear()      { m.hits.Store(0); m.sum = 0; m.own, m.shown = 0, 0 }

func (m *Meter) Report() (uint64, int64, uint64) {
	hits := m.hits.Load()
	a := hits - m.reported.Swap(hits) // want `Clear resets Meter.hits but not the saved copy`
	b := m.sum - m.flushed            // want `is negative when the total restarts`
	c := m.own - m.shown
	m.flushed, m.shown = m.sum, m.own
	return a, b, c
}

type Port struct{ wide, narrow uint32 }

// A 32-bit reading from outside may wrap or restart, so both forms stand.
func (p *Port) Poll(b []byte) (uint64, uint64) {
	a, n := binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:])
	x, y := uint64(a)-uint64(p.wide), uint64(n-p.narrow) // want `two 32-bit readings in 64 bits`
	p.wide, p.narrow = a, n
	return x, y
}

type Gauge struct{ prev uint64 }

func (g *Gauge) Observe(total uint64) float64 {
	defer func() { g.prev = total }()
	return float64(total - g.prev) // lead `restarts from zero`
}

// Delta coding wraps on purpose.
func Encode(values []uint64) (out []byte) {
	var prev uint64
	for _, v := range values {
		out = binary.AppendUvarint(out, v-prev)
		prev = v
	}
	return out
}

type times struct{ user, idle uint64 }

func (t times) all() uint64 { return t.user + t.idle }

func parseTimes(lines map[string][2]string) map[string]times {
	parsed := map[string]times{}
	for name, line := range lines {
		user, _ := strconv.ParseUint(line[0], 10, 64)
		idle, _ := strconv.ParseUint(line[1], 10, 64)
		parsed[name] = times{user, idle}
	}
	return parsed
}

type Cores struct{ before map[string]times }

func (c *Cores) Busy(lines map[string][2]string) (sum uint64) {
	now := parseTimes(lines)
	defer func() { c.before = now }()
	for name, t := range now {
		sum += t.all() - c.before[name].all() // want `restarts from zero`
	}
	return sum
}

type Traffic struct {
	Bytes uint64 `json:"bytes"`
}

func (t Traffic) Sub(earlier Traffic) Traffic { return Traffic{t.Bytes - earlier.Bytes} } // want `restarts from zero`

type Poller struct{ last Traffic }

func (p *Poller) Poll(fetch func() Traffic) Traffic {
	now := fetch()
	grown := now.Sub(p.last)
	p.last = now
	return grown
}

type conn struct{ sent uint64 }

type Client struct {
	conn *conn
	told uint64
}

func (c *Client) Write(b []byte) { c.conn.sent += uint64(len(b)) }
func (c *Client) Redial()        { c.conn = &conn{} }

func (c *Client) News() uint64 {
	d := c.conn.sent - c.told // want `Redial resets conn.sent but not the saved copy`
	c.told = c.conn.sent
	return d
}

type Host struct{ last sample }

// One guard would cure both, so they are one finding.
func (h *Host) Rates(data []byte, seconds uint64) (uint64, uint64) {
	var s sample
	json.Unmarshal(data, &s)
	reads := (s.Reads - h.last.Reads) / seconds // want `restarts from zero`
	writes := (s.Writes - h.last.Writes) / seconds
	h.last = s
	return reads, writes
}

func (h *Host) Plausible(data []byte, seconds uint64) (uint64, uint64) {
	var s sample
	json.Unmarshal(data, &s)
	reads := (s.Reads - h.last.Reads) / seconds
	writes := (s.Writes - h.last.Writes) / seconds
	if h.last = s; reads > 1e9 {
		return 0, 0
	}
	return reads, writes
}

type Usage struct {
	Busy uint64 `json:"busy"`
	All  uint64 `json:"all"`
}

func (u Usage) Share(busy, all uint64) float64 {
	return float64(u.Busy-busy) / // want `restarts from zero`
		float64(u.All-all) // want `restarts from zero`
}

func (u Usage) Above(floor uint64) float64 { return float64(u.Busy-floor) / float64(u.All-floor) }

type Player struct{ position uint64 }

func (p *Player) Seconds(page []byte) float64 {
	position := binary.LittleEndian.Uint64(page)
	played := float64(position-p.position) / 48000 // lead `restarts from zero`
	p.position = position
	return played
}

type Cluster struct{ last uint32 }

func (c *Cluster) Begin() { c.last = 0 }

func (c *Cluster) Step(b []byte) uint32 {
	offset := uint32(binary.BigEndian.Uint16(b))
	step := offset - c.last
	c.last = offset
	return step
}

func (h *Host) PerWrite(data []byte) (ratio uint64) {
	var s sample
	json.Unmarshal(data, &s)
	reads := s.Reads - h.last.Reads // want `restarts from zero`
	if writes := s.Writes - h.last.Writes; writes > 0 {
		ratio = reads / writes
	}
	h.last = s
	return ratio
}
