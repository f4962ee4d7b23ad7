package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/output"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/ssax"
	"github.com/seqvet/seqvet/passes"
)

// checkOptions are the flags that say what becomes of the findings.
type checkOptions struct {
	json, fix, diff, exitZero bool
	around                    int
	sarif                     string
}

func check(ctx context.Context, flags *flagSet, args []string) error {
	var o checkOptions
	passes.AddFlags(flags.FlagSet)
	flags.BoolVar(&o.json, "json", false, "print JSON as multichecker does, and exit 0 on findings")
	flags.IntVar(&o.around, "c", -1, "show the source with `N` lines around it, and the evidence")
	flags.BoolVar(&o.fix, "fix", false, "apply the suggested fixes, and report what remains")
	flags.BoolVar(&o.diff, "diff", false, "print the fixes as a unified diff, and change no file")
	flags.BoolVar(&o.exitZero, "exit-zero", false, "exit 0 on findings")
	flags.StringVar(&o.sarif, "sarif", "", "also write SARIF to `file`; - is standard output, in place of the text")
	target, err := flags.parseTarget(args)
	if err == nil {
		err = mistypedCommand(target.Patterns[0])
	}
	if err != nil {
		return err
	}
	if o.diff && o.json || o.sarif == "-" && (o.diff || o.json) {
		return usagef("-diff, -json and -sarif - each take standard output; choose one")
	}
	if strings.HasSuffix(o.sarif, ".go") || strings.HasSuffix(o.sarif, "...") {
		return usagef("-sarif needs the name of a file to write, and %s is code to check", o.sarif)
	}

	screen := watch(&target)
	run := func() *driver.Result {
		return driver.Findings(ctx, target, passes.Chosen(flags.FlagSet), joints, screen.remark(target))
	}
	result := run()
	if o.fix || o.diff {
		err := applyFixes(result, o.diff)
		if !o.diff {
			result = run()
		}
		if err != nil {
			result.Errors = append(result.Errors, err)
		}
	}
	screen.clear()
	if err := errors.Join(append(result.Errors, o.print(result, target.Dir))...); err != nil {
		return err
	}
	screen.close(result)
	if len(result.Findings) > 0 && !o.json && !o.exitZero {
		return errFindings
	}
	return nil
}

func (o checkOptions) print(result *driver.Result, dir string) error {
	var failed error
	if o.sarif != "" {
		log, err := output.SARIF(result, passes.Analyzers(), dir, buildVersion())
		if o.sarif == "-" {
			_, failed = os.Stdout.Write(log)
			return errors.Join(err, failed)
		}
		failed = errors.Join(err, os.WriteFile(o.sarif, log, 0o666))
	}
	if o.json {
		return errors.Join(failed, output.JSON(os.Stdout, result))
	}
	to := os.Stdout
	if o.diff {
		to = os.Stderr // the diff must stay fit for patch
	}
	return errors.Join(failed, output.Text(to, result, textStyle(to, dir, o.around)))
}

// mistypedCommand refuses a first operand that is close to a command and can be no package.
func mistypedCommand(word string) error {
	if strings.ContainsAny(word, `./\`) || ssax.IsStandard(word) || slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, word) {
		return nil
	}
	if _, err := os.Stat(word); err == nil {
		return nil
	}
	if slices.Contains(commandNames(), word) {
		return usagef("put the command first: seqvet %s [flags]", word)
	}
	if nearest := spell.Nearest(word, commandNames()); nearest != "" {
		return usagef("unknown command %q; did you mean %s?", word, nearest)
	}
	return nil
}
