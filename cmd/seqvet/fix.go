package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/report"
)

// applyFixes applies or shows the result's fixes.
// The code that merges edits is internal to x/tools, so multichecker does that,
// on just the packages that have a fix.
func applyFixes(ctx context.Context, target driver.Target, result *driver.Result, diff bool) error {
	var packages []string
	for _, finding := range result.Findings {
		if len(finding.SuggestedFixes) > 0 {
			packages = append(packages, finding.PackagePattern())
		}
	}
	if len(packages) == 0 {
		return nil
	}
	if slices.Sort(packages); slices.Contains(packages, "command-line-arguments") {
		packages = target.Patterns
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"multichecker", "-fix", fmt.Sprintf("-diff=%t", diff), fmt.Sprintf("-test=%t", target.Tests), "-tags=" + target.Tags}
	fixer := exec.CommandContext(ctx, self, slices.Concat(args, report.GivenFlags(), slices.Compact(packages))...)
	var said strings.Builder
	fixer.Stdout, fixer.Stderr = os.Stdout, &said
	if err := fixer.Run(); err != nil {
		return fmt.Errorf("not all fixes were applied (%w): %s", err, strings.TrimSpace(said.String()))
	}
	return nil
}
