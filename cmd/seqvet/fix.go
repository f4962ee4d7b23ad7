package main

import (
	"bytes"
	"errors"
	"os"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/fix"
)

// applyFixes applies the first fix of each finding, or only prints what that would change.
func applyFixes(result *driver.Result, show bool) error {
	var fixes []analysis.SuggestedFix
	for _, finding := range result.Findings {
		fixes = append(fixes, finding.SuggestedFixes[:min(1, len(finding.SuggestedFixes))]...)
	}
	changes, err := fix.Changes(result.Fset, fixes)
	for _, change := range changes {
		if show {
			// Its first line is a command, which multichecker's diffs do not have.
			_, hunks, _ := bytes.Cut(diff.Diff(change.Name+" (old)", change.Before, change.Name+" (new)", change.After), []byte("\n"))
			_, failed := os.Stdout.Write(hunks)
			err = errors.Join(err, failed)
		} else {
			err = errors.Join(err, config.WriteFile(change.Name, change.After))
		}
	}
	return err
}
