package counters

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/seqvet/seqvet/internal/ssax"
)

// A clock describes a reading of the time as a number. It is zero for any other number.
type clock struct {
	Tick  float64 // seconds a step
	Epoch epoch
}

// An epoch is the moment at which a clock reads zero.
type epoch int

const (
	unixEpoch    epoch = iota + 1
	processEpoch       // a package-level variable that is set once
	objectEpoch        // any other that is set in one place; it may be short-lived
)

const (
	day  = 24 * 60 * 60
	year = 365.25 * day
	// Nobody changes code for a wrap that is further off.
	horizon = 10 * year
)

var (
	unixTicks     = map[string]float64{"Unix": 1, "UnixMilli": 1e-3, "UnixMicro": 1e-6, "UnixNano": 1e-9}
	durationTicks = map[string]float64{"Hours": 3600, "Minutes": 60, "Seconds": 1, "Milliseconds": 1e-3, "Microseconds": 1e-6, "Nanoseconds": 1e-9}
)

func isTime(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Time" && ssax.PackagePath(named.Obj()) == "time"
}

// timeCall returns the name and operands of a call to package time, or "".
func timeCall(v ssa.Value) (string, []ssa.Value) {
	if call, ok := v.(*ssa.Call); ok {
		if fn := ssax.Callee(&call.Call); fn != nil && ssax.PackagePath(fn) == "time" && !call.Call.IsInvoke() {
			return fn.Name(), call.Call.Args
		}
	}
	return "", nil
}

// clockRead returns the clock that the call reads.
func (p *Package) clockRead(v *ssa.Call) clock {
	switch fn := ssax.Callee(&v.Call); {
	case fn == nil:
	case fn.Name() == "nanotime":
		return clock{1e-9, processEpoch}
	case fn.Name() == "Nano" && fn.Signature().Recv() != nil && systemEpoch(fn.Signature().Recv().Type()) != 0:
		return clock{1e-9, systemEpoch(fn.Signature().Recv().Type())}
	}
	switch name, args := timeCall(v); {
	case unixTicks[name] != 0 && len(args) == 1:
		return clock{unixTicks[name], unixEpoch}
	case name == "Since", name == "Sub":
		if epoch := p.epochOf(args[len(args)-1]); epoch != 0 {
			return clock{1e-9, epoch}
		}
	}
	return clock{}
}

// systemEpoch returns zero unless t is a type that system calls tell the time in.
func systemEpoch(t types.Type) epoch {
	switch ssax.TypeName(t) {
	case "syscall.Timeval", "golang.org/x/sys/unix.Timeval":
		return unixEpoch
	case "syscall.Timespec", "golang.org/x/sys/unix.Timespec":
		return processEpoch
	}
	return 0
}

// epochOf returns zero for an instant that moves or is local: the time since that is a span.
func (p *Package) epochOf(instant ssa.Value) epoch {
	obj := variableOf(instant)
	if obj == nil || len(p.instants[obj]) == 0 {
		return 0
	}
	writes := p.instants[obj]
	if !obj.IsField() && len(writes) == 1 && writes[0].fresh {
		return processEpoch
	}
	for _, w := range few(writes) {
		if !w.fresh && len(writes) > 1 {
			return 0
		}
	}
	return objectEpoch
}

// inWords writes seconds in the unit that people would choose, such as "49.7 days".
func inWords(seconds float64) string {
	units := []struct {
		size, from float64
		name       string
	}{{year, 2 * year, "years"}, {day, 2 * day, "days"}, {3600, 2 * 3600, "hours"}, {60, 120, "minutes"}, {1, 2, "seconds"}, {1, 1, "s"}, {1e-3, 1e-3, "ms"}, {1e-6, 1e-6, "µs"}}
	for _, unit := range units {
		if seconds >= unit.from*0.9999 {
			return significant(seconds/unit.size) + " " + unit.name
		}
	}
	return significant(seconds*1e9) + " ns"
}

func significant(x float64) string {
	if x >= 1000 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// lasts says how long a counter takes to make so many steps.
func lasts(steps, tick float64) string {
	switch {
	case tick != 0:
		return inWords(steps * tick)
	case steps >= 1e12:
		return fmt.Sprintf("%.2g steps", steps)
	case steps >= 1e9:
		return significant(steps/1e9) + " billion steps"
	case steps >= 1e6:
		return significant(steps/1e6) + " million steps"
	}
	return fmt.Sprintf("%.0f steps", steps)
}

// pace returns the seconds between two runs of the instruction, if a loop with a
// constant ticker or sleep drives it, and else zero.
func (p *Package) pace(at ssa.Instruction, depth int) float64 {
	if !p.inLoop(at.Block()) {
		if callers := p.callers[at.Parent()]; len(callers) == 1 && depth > 0 {
			return p.pace(callers[0], depth-1)
		}
		return 0
	}
	var intervals []float64
	for site := at; site != nil && len(intervals) == 0; site = maker(site.Parent()) {
		for _, instr := range p.near(site) {
			switch name, args := timeCall(valueOf(instr)); {
			case name == "NewTicker", name == "Tick", name == "Sleep" && site == at && p.inLoop(instr.Block()):
				nanoseconds, _ := number(args[0])
				intervals = append(intervals, nanoseconds*1e-9)
			}
			if choice, ok := instr.(*ssa.Select); ok && site == at && !onTimerCase(choice, at.Block()) {
				return 0
			}
		}
	}
	if len(intervals) != 1 {
		return 0
	}
	return intervals[0]
}

// onTimerCase reports whether the block belongs to a case of the select that receives a time.
func onTimerCase(choice *ssa.Select, block *ssa.BasicBlock) bool {
	for _, c := range conditionsAt(block) {
		if test := binary(c.value, token.EQL); test != nil && c.holds {
			index, isIndex := test.X.(*ssa.Extract)
			if n, ok := number(test.Y); ok && isIndex && index.Tuple == choice {
				channel, ok := choice.States[int(n)].Chan.Type().Underlying().(*types.Chan)
				return ok && isTime(channel.Elem())
			}
		}
	}
	return choice.Block().Dominates(block) && !choice.Blocking
}

func valueOf(instr ssa.Instruction) ssa.Value {
	v, _ := instr.(ssa.Value)
	return v
}

// maker returns the instruction that makes a closure of fn, or nil.
func maker(fn *ssa.Function) ssa.Instruction {
	for _, user := range users(fn) {
		if made, ok := user.(*ssa.MakeClosure); ok {
			return made
		}
	}
	return nil
}
