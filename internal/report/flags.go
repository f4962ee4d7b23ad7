package report

import (
	"flag"
	"slices"
	"strings"
)

var flags = new(flag.FlagSet)

// UseFlags adds -audit to the set. That flag, and each -NAME of an analyzer in
// the set, overrides config.yml when it is given.
func UseFlags(set *flag.FlagSet) {
	set.Bool("audit", false, "add the leads: findings that are worth a look, and less often real")
	flags = set
}

// GivenFlags returns those of the flags that can change a finding: -audit, -NAME and -NAME.flag.
func GivenFlags() (args []string) {
	flags.Visit(func(f *flag.Flag) {
		if name, _, _ := strings.Cut(f.Name, "."); name == "audit" || slices.Contains(Names(), name) {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	return args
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
