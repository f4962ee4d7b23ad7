package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/report"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/passes"
)

func help(ctx context.Context, flags *flagSet, args []string) error {
	topics, err := flags.parse(args)
	if err != nil {
		return err
	}
	if len(topics) == 0 {
		return check(ctx, newFlagSet(checkCommand()), []string{"-h"})
	}
	topic, _, _ := strings.Cut(strings.ToLower(topics[0]), "/") // a kind is described with its analyzer
	for _, analyzer := range passes.Analyzers() {
		if analyzer.Name == topic {
			return printManual(analyzer)
		}
	}
	for _, c := range commands() {
		if c.name == topic {
			return c.run(ctx, newFlagSet(c), []string{"-h"})
		}
	}
	return usagef("no analyzer or command is named %q%s", topics[0], spell.Hint(topic, append(passes.Names(), commandNames()...)))
}

func printOverview() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name, text string) { fmt.Fprintf(table, "  %s\t%s\n", name, text) }
	fmt.Fprint(table, "seqvet finds the bugs of order and time that ordinary Go tests miss.\n\n")
	row("seqvet "+checkCommand().operands, checkCommand().summary)
	for _, c := range commands() {
		row("seqvet "+c.name, c.summary)
	}
	fmt.Fprint(table, "\nAnalyzers:\n")
	for _, analyzer := range passes.Analyzers() {
		summary, _, _ := strings.Cut(analyzer.Doc, "\n\n")
		row(analyzer.Name, strings.ReplaceAll(summary, "\n", " "))
	}
	fmt.Fprint(table, "\nExit status: 0 clean, 1 something could not be analyzed, 2 wrong usage, 3 findings.\n")
	fmt.Fprint(table, "SEQVET_CACHE names the folder that results are cached in, or is \"off\".\n")
	_ = table.Flush()
}

func printManual(analyzer *analysis.Analyzer) error {
	fmt.Printf("%s %s\n\nKinds:\n", analyzer.Name, analyzer.Doc)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, kind := range report.Kinds() {
		if kind.Analyzer() == analyzer.Name {
			level := "default"
			if kind.Lead {
				level = "-audit"
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", kind.Name, level, kind.Summary)
		}
	}
	return table.Flush()
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func version(_ context.Context, flags *flagSet, args []string) error {
	if _, err := flags.parse(args); err != nil {
		return err
	}
	fmt.Printf("seqvet %s, built with %s for %s/%s\n", buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}

func buildVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
