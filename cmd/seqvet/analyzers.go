package main

import (
	"flag"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/passes"
	"github.com/seqvet/seqvet/passes/callpattern"
)

var (
	mineTogether = driver.Joint{Analyzer: callpattern.Analyzer, Summary: outline.Summary, Link: outline.Link, Check: callpattern.CheckTogether}
	joints       = []driver.Joint{mineTogether}
)

// analyzerArgs returns the given flags that multichecker knows too.
func (f *flagSet) analyzerArgs() (args []string) {
	f.Visit(func(f *flag.Flag) {
		name, _, _ := strings.Cut(f.Name, ".")
		if name == "audit" || name == "test" || slices.Contains(passes.Names(), name) {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	return args
}
