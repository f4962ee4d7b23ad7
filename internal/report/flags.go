package report

import (
	"flag"
	"fmt"
)

var flags = new(flag.FlagSet)

// UseFlags adds -audit to the set. That flag, and each -NAME of an analyzer in
// the set, overrides config.yml when it is given.
func UseFlags(set *flag.FlagSet) {
	set.Bool("audit", false, "add the leads: findings that are worth a look, and less often real")
	flags = set
}

// GivenFlags returns a text that differs where the flags that filters read do.
func GivenFlags() (text string) {
	for _, name := range append(Names(), "audit") {
		if value, ok := given(name); ok {
			text += fmt.Sprintf("-%s=%t ", name, value)
		}
	}
	return text
}

// given returns the value of a boolean flag, and whether it was set.
func given(name string) (value, ok bool) {
	flags.Visit(func(f *flag.Flag) {
		if f.Name == name {
			value, ok = f.Value.String() == "true", true
		}
	})
	return value, ok
}
