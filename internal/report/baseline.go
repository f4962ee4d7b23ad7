package report

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/seqvet/seqvet/internal/baseline"
)

// Entries describes findings as a baseline does.
func (f *Filter) Entries(found []analysis.Diagnostic) ([]baseline.Entry, error) {
	entries, sources := make([]baseline.Entry, len(found)), map[*token.File]*baseline.Source{}
	for i, d := range found {
		file := f.fset.File(d.Pos)
		if sources[file] == nil {
			source, err := baseline.ReadSource(file.Name(), f.files[file].Name)
			if err != nil {
				return nil, err
			}
			sources[file] = source
		}
		entries[i] = sources[file].Entry(file.Offset(d.Pos), d.Category, d.Message)
	}
	return entries, nil
}

// Files returns the package's files as a baseline names them.
func (f *Filter) Files() (names []string) {
	for _, file := range f.files {
		names = append(names, file.Name)
	}
	return names
}

// hideRecorded marks those of the findings that nothing else hides and that the baseline has.
func (f *Filter) hideRecorded(found []analysis.Diagnostic, reasons []Reason) error {
	if !slices.Contains(reasons, Shown) && !slices.Contains(reasons, NeedsAudit) {
		return nil
	}
	recorded, err := baseline.Load(f.Root)
	if err != nil {
		return err
	}
	var open []analysis.Diagnostic
	var places []int
	var candidates []baseline.Entry
	seen := map[string]bool{}
	for i, d := range found {
		name := f.files[f.fset.File(d.Pos)].Name
		if (reasons[i] == Shown || reasons[i] == NeedsAudit) && d.Category != Explanation && len(recorded.ByFile[name]) > 0 {
			open, places = append(open, d), append(places, i)
			if !seen[name] {
				seen[name], candidates = true, append(candidates, recorded.ByFile[name]...)
			}
		}
	}
	entries, err := f.Entries(open)
	for i, matched := range baseline.Match(entries, candidates) {
		if matched {
			reasons[places[i]] = Recorded
		}
	}
	return err
}
