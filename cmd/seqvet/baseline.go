package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/baseline"
	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/output"
	"github.com/seqvet/seqvet/internal/report"
	"github.com/seqvet/seqvet/passes"
)

func recordBaseline(ctx context.Context, flags *flagSet, args []string) error {
	passes.AddFlags(flags.FlagSet)
	prune := flags.Bool("prune", false, "only remove the entries that are fixed, and add none")
	target, err := flags.parseTarget(args)
	if err != nil {
		return err
	}
	surveys, err := survey(ctx, target, passes.Chosen(flags.FlagSet))
	for _, s := range surveys {
		if err == nil {
			err = s.write(target, *prune)
		}
	}
	return err
}

// A moduleSurvey is what one run has seen of a module.
type moduleSurvey struct {
	filter    *report.Filter // of any package: the settings are the module's
	files     map[string]bool
	analyzers map[string]bool
	found     map[string]baseline.Entry
}

// survey checks the target, and returns all that a baseline would have to hide, by module.
func survey(ctx context.Context, target driver.Target, analyzers []*analysis.Analyzer) (surveys []*moduleSurvey, err error) {
	screen := watch(&target)
	result := driver.Check(ctx, target, analyzers, joints)
	screen.clear()
	modules := map[string]*moduleSurvey{}
	for _, filter := range result.Filters {
		for _, judged := range filter.Judged {
			if modules[filter.Root] == nil {
				modules[filter.Root] = &moduleSurvey{filter, map[string]bool{}, map[string]bool{}, map[string]baseline.Entry{}}
			}
			result.Errors = append(result.Errors, modules[filter.Root].add(filter, judged))
		}
	}
	if err := errors.Join(result.Errors...); err != nil {
		return nil, errors.Join(err, errors.New("the baseline is left as it is, because not all of the code could be checked"))
	}
	for _, root := range slices.Sorted(maps.Keys(modules)) {
		if err := checkOwnModule(ctx, target, root); err != nil {
			return nil, err
		}
		surveys = append(surveys, modules[root])
	}
	return surveys, nil
}

func (s *moduleSurvey) add(filter *report.Filter, judged report.Judgement) error {
	var found []analysis.Diagnostic
	for i, d := range judged.Found {
		if reason := judged.Reasons[i]; reason == report.Shown || reason == report.Recorded && filter.Wants(report.KindNamed(d.Category)) {
			found = append(found, d)
		}
	}
	s.analyzers[judged.Analyzer] = true
	for _, name := range filter.Files() {
		s.files[name] = true
	}
	entries, err := filter.Entries(found)
	for i, entry := range entries {
		s.found[filter.Identify(found[i])] = entry
	}
	return err
}

// covers reports whether the run would have seen the entry's finding, if it is still there.
func (s *moduleSurvey) covers(target driver.Target, entry baseline.Entry) bool {
	if s.files[entry.File] {
		kind := report.KindNamed(entry.Kind)
		return s.analyzers[kind.Analyzer()] && s.filter.Wants(kind)
	}
	// A file that still exists belongs to another package, platform or tag.
	path := filepath.Join(s.filter.Root, filepath.FromSlash(entry.File))
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) && target.Spans(filepath.Dir(path))
}

func (s *moduleSurvey) write(target driver.Target, prune bool) error {
	old, err := baseline.Load(s.filter.Root)
	if err != nil {
		return err
	}
	var kept, judged []baseline.Entry
	for _, file := range slices.Sorted(maps.Keys(old.ByFile)) {
		for _, entry := range old.ByFile[file] {
			if s.covers(target, entry) {
				judged = append(judged, entry)
			} else {
				kept = append(kept, entry)
			}
		}
	}
	var found []baseline.Entry
	for _, place := range slices.Sorted(maps.Keys(s.found)) {
		found = append(found, s.found[place])
	}
	added, remaining := 0, 0
	for i, known := range baseline.Match(found, judged) {
		switch {
		case known:
			kept, remaining = append(kept, found[i]), remaining+1
		case !prune:
			kept, added = append(kept, found[i]), added+1
		}
	}
	text, err := baseline.Format(kept)
	if err == nil {
		err = config.WriteFile(old.Path, text)
	}
	if err == nil {
		fmt.Printf("Wrote %s: %s, %d added, %d removed.\n", output.RelativeName(target.Dir, old.Path), amount(len(kept), "finding"), added, len(judged)-remaining)
	}
	return err
}
