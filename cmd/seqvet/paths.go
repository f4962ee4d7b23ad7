package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/seqvet/seqvet/internal/testgen/project"
)

func paths(ctx context.Context, flags *flagSet, args []string) error {
	const deepest = 10
	depth := flags.Int("depth", 4, "go down `n` fields and indexes from each parameter, argument, reply and result")
	target, err := flags.parseTarget(args)
	if err != nil {
		return err
	}
	operands := target.Patterns
	if len(operands) == 1 {
		operands = []string{".", operands[0]}
	}
	if len(operands) != 2 || strings.Contains(operands[1], "/") || operands[1] == "." {
		return usagef("name a package and a function, as in: seqvet paths ./travel Service.Search")
	}
	if *depth < 1 || *depth > deepest {
		return usagef("-depth must be from 1 to %d", deepest)
	}
	options := projectOptions(target)
	options.Patterns = operands[:1]
	subject, err := project.Subject(ctx, options, operands[1])
	if err != nil {
		return err
	}
	entries, err := subject.Tree(*depth)
	if err != nil {
		return usagef("%v; choose a smaller -depth", err)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		fmt.Fprintf(table, "%s%s\t%s\n", strings.Repeat("  ", entry.Level), entry.Path, entry.Note)
	}
	_ = table.Flush() // it writes to memory
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(os.Stdout, strings.TrimRight(line, " \n"))
	}
	return nil
}
