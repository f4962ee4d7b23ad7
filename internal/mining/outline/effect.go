package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An Effect is something that a body does with a piece of state.
type Effect struct {
	// State is a field or global, such as "store.Cache.pinned", a parameter as
	// ParamState names it, or "" for anything else.
	State string
	Kind  EffectKind
}

// ParamState names a parameter as state. A receiver is number 0.
func ParamState(index int) string { return "#" + strconv.Itoa(index) }

// An EffectKind is a way of changing or depending on state.
type EffectKind uint8

// The effects. Those up to Spawns are changes.
const (
	Raises  EffectKind = iota // x++
	Lowers                    // x--
	Enables                   // x = true, or another constant
	Clears                    // x = false, nil or 0
	Sets                      // x = anything else
	Inserts                   // x = append(x, …) or x[k] = …
	Removes                   // delete(x, k) or x = x[1:]
	Sends
	Receives
	Closes
	Spawns // a go statement

	Initializes // sets it in an object that it has just made
	Tests       // branches on it
	Yields      // returns it, or something computed from it
	Follows     // crashes if it is nil
	Bounds      // crashes or loses data if it is out of range: an index, a divisor, a narrowing
	Switches    // branches on its type
	Panics
	Refuses // can return false, nil or an error before it has changed anything
	Accepts // can return the constant true, so its result is a verdict and not data
)

// Changes reports whether the kind alters state.
func (k EffectKind) Changes() bool { return k <= Spawns }

// IsField reports whether the state is a field or a global.
func (e Effect) IsField() bool { return e.State != "" && e.State[0] != '#' }

// UndoneBy lists what reverses each change.
var UndoneBy = map[EffectKind][]EffectKind{
	Raises:   {Lowers, Clears},
	Lowers:   {Raises},
	Enables:  {Clears},
	Clears:   {Enables},
	Inserts:  {Removes, Clears},
	Removes:  {Inserts},
	Sends:    {Receives},
	Receives: {Sends},
}

// Has reports whether sorted effects hold one of the kinds on the state.
func Has(effects []Effect, state string, kinds ...EffectKind) bool {
	return slices.ContainsFunc(kinds, func(kind EffectKind) bool {
		_, found := slices.BinarySearchFunc(effects, Effect{State: state, Kind: kind}, CompareEffects)
		return found
	})
}

// SortEffects sorts effects and drops the repeats.
func SortEffects(effects []Effect) []Effect {
	slices.SortFunc(effects, CompareEffects)
	return slices.Compact(effects)
}

// CompareEffects orders effects by state, then kind.
func CompareEffects(a, b Effect) int {
	return cmp.Or(strings.Compare(a.State, b.State), cmp.Compare(a.Kind, b.Kind))
}
