package counters

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/guard"
)

// Lister lists a package's counters for [Merge]. Its result holds no syntax and no SSA.
var Lister = &analysis.Analyzer{
	Name:       "seqinventory",
	Doc:        "list counters and clocks",
	Requires:   []*analysis.Analyzer{Analyzer},
	ResultType: reflect.TypeFor[*Listing](),
	Run: guard.Run(func(pass *analysis.Pass) (any, error) {
		if p := pass.ResultOf[Analyzer].(*Package); p != nil {
			return p.list(), nil
		}
		return new(Listing), nil
	}),
}

// A Counter is a variable or field that counts or holds the time, or a clock that is cut short.
type Counter struct {
	Name     string // such as "link.Conn.next"
	Package  string
	Position token.Position
	Bits     int
	Signed   bool
	Class    Class
	Evidence string
	Advances []Advance
	Steps    float64 // from zero to the wrap; zero if it does not get there
	Tick     float64 // seconds a step, or zero
	Start    string  // where it starts, in words
	NearWrap bool    // it starts so close to its wrap that tests cross it
	Uses     []Use

	IsClock    bool
	FromZero   bool   // a clock that starts at zero, unlike the time of day
	Unseedable string // why it cannot be made to start elsewhere, or ""
	Family     *Family

	id    string
	rank  rank
	links []string
}

// An Advance is what moves a counter on.
type Advance struct {
	Position token.Position
	Text     string
}

// A Use is an operation on a counter, with its verdict.
type Use struct {
	Position token.Position
	Kind     Kind // "" if it is right
	Verdict  string

	reads, links []string
}

// A Family is the variables and fields that hold copies of some counters. They
// have to start near a wrap together.
type Family struct {
	Members []Member
	Clocks  []*Counter
}

// A Member is a variable or field of a family.
type Member struct {
	Name     string
	Position token.Position   // of its declaration
	Starts   []token.Position // where it is given a first value from outside
	Random   []token.Position // where that value is random
	Advances []token.Position // where it is assigned its own next value

	local bool
	links []string
}

// A Listing is one package's part of the inventory.
type Listing struct {
	counters []*Counter
	uses     []Use
	members  []Member
	links    [][]string // each lists names that are one family
}

type lister struct {
	*Package
	Listing
	groups map[*node][]*place
	driven map[*node]bool // the groups that have a counter listed
	totals map[*place]string
}

func (p *Package) list() *Listing {
	l := &lister{Package: p, groups: map[*node][]*place{}, driven: map[*node]bool{}, totals: map[*place]string{}}
	verdicts := p.Check(true)
	l.findTotals()
	places := slices.DeleteFunc(slices.Clone(p.allPlaces), func(pl *place) bool { return pl.width.Bits == 0 || !pl.pos.IsValid() })
	for _, pl := range places {
		if pl.width.narrow() && !pl.span {
			l.groups[pl.root()] = append(l.groups[pl.root()], pl)
		}
	}
	for _, conversion := range p.clocks {
		l.add(l.clockCounter(conversion), p.nodeOf(conversion))
	}
	for _, pl := range places {
		l.add(l.advancing(pl), &pl.node)
	}
	for _, pl := range places {
		l.add(l.holding(pl), &pl.node)
		if root := pl.root(); pl.width.narrow() && !pl.span && (root.wraps() || root.counter != nil) || pl.declared.Class == Wraps {
			l.addMember(pl)
		}
	}
	for _, v := range verdicts {
		l.addUse(v)
	}
	return &l.Listing
}

func (l *lister) position(pos token.Pos) token.Position { return l.fset.Position(pos) }

func (l *lister) idOf(pl *place) string {
	if pl.obj == nil && pl.summary != nil || pl.obj != nil && pl.obj.Pkg() != l.pkg && pl.summary == nil {
		return pl.key()
	}
	return l.position(pl.pos).String()
}

// linksOf returns the names by which all packages know the node's group.
func (l *lister) linksOf(n *node) (links []string) {
	if n == nil {
		return nil
	}
	if members := l.groups[n.root()]; len(members) > 0 {
		links = append(links, l.idOf(members[0]))
	}
	if e := n.root().evidence; e != nil && e.Rank == byClock {
		links = append(links, e.Home)
	}
	return links
}

func (l *lister) add(c *Counter, n *node) {
	if c != nil {
		c.links = append(l.linksOf(n), c.id)
		l.counters, l.links = append(l.counters, c), append(l.links, c.links)
		l.driven[n.root()] = true
	}
}

func (l *lister) newCounter(pl *place) *Counter {
	pkg := l.pkg
	if pl.obj != nil {
		pkg = pl.obj.Pkg()
	}
	name := pl.name()
	if pl.obj == nil && len(pl.writes) > 0 {
		name = funcName(pl.writes[0].at.Parent()) + "." + name
	}
	return &Counter{
		Name: pkg.Name() + "." + name, Package: pkg.Path(), Position: l.position(pl.pos),
		Bits: pl.width.Bits, Signed: pl.width.Signed, id: l.idOf(pl),
	}
}

func (l *lister) clockCounter(conversion *ssa.Convert) *Counter {
	n, w, c := l.nodeOf(conversion), l.width(conversion), l.originOf(conversion.X).clock
	if c.Tick == 0 {
		c = n.root().evidence.Clock
	}
	if !n.wraps() || c.Epoch == objectEpoch && !n.root().stored {
		return nil
	}
	position := l.position(conversion.Pos())
	counter := &Counter{
		Name: l.pkg.Name() + "." + funcName(conversion.Parent()), Package: l.pkg.Path(), Position: position,
		Bits: w.Bits, Signed: w.Signed, Class: Wraps, Evidence: fmt.Sprintf("it keeps %d bits of a clock", w.Bits),
		Advances: []Advance{{position, "the clock, every " + inWords(c.Tick)}}, Steps: w.steps(), Tick: c.Tick,
		IsClock: true, FromZero: c.Epoch != unixEpoch, Start: "at 0", id: position.String(), rank: byClock,
	}
	if added := binary(conversion.X, token.ADD); added != nil {
		l.startsAt(counter, added.Y, w)
	}
	for _, user := range users(conversion) {
		if added := binary(valueOf(user), token.ADD); added != nil && isConst(added.Y) {
			l.startsAt(counter, added.Y, w)
		}
	}
	if c.Epoch == unixEpoch {
		counter.Steps, counter.Start, counter.NearWrap = w.lap(), "wherever the time of day puts it", false
	}
	return counter
}

// startsAt notes a start that is a constant in the last 256th of the way to the wrap.
func (l *lister) startsAt(c *Counter, v ssa.Value, w width) {
	if k, ok := number(v); ok && k >= w.steps()*255/256 && k < w.steps() {
		c.Start, c.NearWrap = lasts(w.steps()-k, c.Tick)+" before its wrap", true
	}
}

// advancing describes a place that adds to itself, and returns nil for any other.
func (l *lister) advancing(pl *place) *Counter {
	moves := pl.has(advances) != nil || pl.has(cycles) != nil || pl.has(lowers) != nil
	if !moves || pl.span || pl.obj == nil && (pl.has(advances) == nil || !pl.endless && !l.isCaptured(pl)) {
		return nil
	}
	c := l.newCounter(pl)
	c.Start, c.Tick = "at 0", l.tickOf(pl)
	for _, w := range pl.writes {
		k, constant := number(w.value)
		switch o := l.originOfWrite(w); {
		case w.kind != copies:
			c.Advances = append(c.Advances, Advance{l.position(w.at.Pos()), l.describe(w)})
		case constant && k != 0 && !c.NearWrap && (w.fresh || k >= pl.width.steps()/2):
			c.Start = fmt.Sprintf("at %.0f", k)
			l.startsAt(c, w.value, pl.width)
		case w.fresh && o.from&random != 0:
			c.Start = "at random"
		case w.fresh && o.from&^constants != 0:
			c.Start = "where its maker says"
		}
	}
	l.classify(c, pl)
	return c
}

func (l *lister) originOfWrite(w write) origin {
	if w.kind != copies {
		return origin{}
	}
	return l.originOf(w.value)
}

func (l *lister) describe(w write) string {
	verb := []string{advances: "adds", cycles: "cycles it", lowers: "lowers it"}[w.kind]
	if w.kind == advances {
		switch k, constant := number(w.value); {
		case w.value == nil:
			verb += " 1"
		case constant:
			verb += fmt.Sprintf(" %.0f", k)
		default:
			verb += " to it"
		}
	}
	if pace := l.pace(w.at, callDepth); pace != 0 {
		verb += " every " + inWords(pace)
	}
	return funcName(w.at.Parent()) + " " + verb
}

func (l *lister) classify(c *Counter, pl *place) {
	e := pl.root().evidence
	if e != nil && e.Rank == byClock {
		c.Tick = e.Clock.Tick
	}
	switch reset := pl.reset; {
	case e != nil && e.Rank == byDirective:
		c.Class, c.Evidence, c.rank = e.Class, e.Why, e.Rank
	case pl.has(cycles) != nil:
		c.Class, c.Evidence, c.rank = Wraps, "it counts modulo a limit of its own", byDirective
		c.Unseedable = "it wraps at a limit of its own, not at its type's"
		return
	case e != nil:
		c.Class, c.Evidence, c.rank = e.Class, e.Why, e.Rank
		if e.Rank == byClock {
			c.Unseedable = "it follows a clock, which is tested in its place"
		}
	case pl.has(lowers) != nil:
		c.Class, c.Evidence = Quantity, "it goes down as well as up"
		if pl.has(advances) == nil {
			c.Evidence = "it counts down"
		}
	case pl.bounded:
		c.Class, c.Evidence = Quantity, "the code holds it to a limit, or indexes with it"
	case reset != nil:
		c.Class, c.Evidence = Restarts, funcName(reset.at.Parent())+" sets it back to zero"
	case !l.isFreeRunning(pl):
		c.Class, c.Evidence = Quantity, "it is assigned other values too"
	case pl.width.narrow():
		c.Class, c.Evidence, c.rank = Wraps, "it only ever counts up", byCounting
	default:
		c.Class, c.Evidence = Quantity, "it only ever counts up, and 64 bits do not run out"
	}
	if c.Class == Wraps {
		c.Steps = pl.width.steps()
	} else if c.NearWrap {
		c.Start, c.NearWrap = "at 0", false // the large constant is a marker
	}
}

// holding describes a place that is handed its values: a declared counter, a time
// stamp, the last reading of a total, or a serial number that others advance.
func (l *lister) holding(pl *place) *Counter {
	if pl.obj == nil || pl.span || l.driven[pl.root()] {
		return nil
	}
	c, e := l.newCounter(pl), pl.root().evidence
	c.Start, c.Unseedable = "where it is set", "its values come from elsewhere"
	own := pl.obj.Pkg() == l.pkg
	switch o := l.originOfPlace(pl); {
	case e != nil && e.Rank == byClock:
		return nil // a copy of another package's clock, or the age of an object
	case e != nil && (own || pl.summary.evidence() == nil && !slices.ContainsFunc(l.groups[pl.root()], l.owns)):
		c.Class, c.Evidence, c.rank = e.Class, e.Why, e.Rank
		if c.Class == Wraps {
			c.Steps = pl.width.steps()
		}
	case own && l.totals[pl] != "":
		c.Class, c.Evidence = Restarts, l.totals[pl]
	case own && o.only(timed) && o.clock.Epoch != objectEpoch:
		c.Class, c.Evidence, c.Tick, c.Steps = Quantity, "it holds a clock that lasts for decades", o.clock.Tick, pl.width.steps()
		c.Advances = []Advance{{c.Position, "the clock, every " + inWords(c.Tick)}}
	default:
		return nil
	}
	return c
}

func (l *lister) owns(pl *place) bool { return pl.obj != nil && pl.obj.Pkg() == l.pkg }

// findTotals finds the places that keep the last reading of a total from outside.
func (l *lister) findTotals() {
	for _, b := range l.arithmetic {
		if b.Op != token.SUB || !l.width(b).unsigned() || isConst(b.Y) {
			continue
		}
		o := l.originOf(b.X)
		if o.from&(input|foreign) == 0 || o.from&(counted|lowered|timed) != 0 || !l.isPrevious(b, b.X, b.Y, callDepth) {
			continue
		}
		if through := l.originOf(b.Y).through; len(through) > 0 {
			l.totals[through[0]] = funcName(b.Parent()) + " takes the growth of a total from outside the program"
		}
	}
}

func (l *lister) addMember(pl *place) {
	m := Member{Name: pl.name(), local: pl.obj == nil, Position: l.position(pl.pos), links: append(l.linksOf(&pl.node), l.idOf(pl))}
	if pl.summary != nil && pl.summary.Counter != "" {
		m.links = append(m.links, pl.summary.Counter)
	} else if pl.key() != "" && l.isFreeRunning(pl) {
		m.links = append(m.links, pl.key())
	}
	l.links = append(l.links, m.links)
	if pl.has(advances) == nil && (l.hasSentinel(pl) || pl.obj == nil && len(pl.writes) > 0 && !slices.ContainsFunc(pl.writes, func(w write) bool { return !w.fresh })) {
		return
	}
	for _, w := range pl.writes {
		switch o := l.originOfWrite(w); {
		case w.kind == advances:
			m.Advances = append(m.Advances, l.position(w.at.Pos()))
		case !w.fresh || !l.startsCounter(pl, w.at.Parent()):
		case o.only(random):
			m.Random = append(m.Random, l.position(w.at.Pos()))
		case o.from&^(constants|given) == 0:
			m.Starts = append(m.Starts, l.position(w.at.Pos()))
		}
	}
	l.members = append(l.members, m)
}

// startsCounter reports whether fn initializes a counter of the place's group.
func (l *lister) startsCounter(pl *place, fn *ssa.Function) bool {
	return slices.ContainsFunc(append(l.groups[pl.root()], pl), func(other *place) bool {
		return other.has(advances) != nil && slices.ContainsFunc(other.writes, func(w write) bool { return w.fresh && w.at.Parent() == fn })
	})
}

// hasSentinel reports whether zero means "not yet set" in the place.
func (l *lister) hasSentinel(pl *place) bool {
	return slices.ContainsFunc(l.tests, func(test *ssa.BinOp) bool { return isNumber(test.Y, 0) && l.placeOf(test.X) == pl })
}

func (l *lister) addUse(v Verdict) {
	use := Use{Position: l.position(v.Pos), Kind: v.Kind, Verdict: v.Message}
	for _, operand := range v.operands {
		if operand == nil || isConst(operand) || l.held(bare(operand).Type()).Bits == 0 {
			continue
		}
		operands := []ssa.Value{operand}
		if b, ok := bare(operand).(*ssa.BinOp); ok && b.Op == token.SUB {
			operands = []ssa.Value{b.X, b.Y}
		}
		for _, operand := range operands {
			o := l.originOf(operand)
			for _, pl := range o.through {
				use.reads = append(use.reads, l.idOf(pl))
			}
			if o.counter != nil {
				use.reads, use.links = append(use.reads, l.idOf(o.counter)), append(use.links, o.counter.key())
			}
			if narrow := l.narrowOf(operand); narrow != nil && l.nodeOf(narrow).wraps() {
				use.links = append(use.links, l.linksOf(l.nodeOf(narrow))...)
			}
		}
	}
	if len(use.reads)+len(use.links) > 0 {
		l.uses = append(l.uses, use)
	}
}

// Period says how long the counter takes to wrap, or "" if it does not.
func (c *Counter) Period() string {
	switch seconds := c.Steps * c.Tick; {
	case c.Steps == 0:
		return ""
	case seconds > 1e4*year:
		return "over 10000 years"
	}
	return lasts(c.Steps, c.Tick)
}
