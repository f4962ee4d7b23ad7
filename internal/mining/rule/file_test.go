package rule

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/seqvet/seqvet/internal/config"
)

func parseText(t *testing.T, text []byte) (*File, error) {
	name := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(name, text, 0o666); err != nil {
		t.Fatal(err)
	}
	doc, err := config.ReadDocument(name)
	if err != nil {
		return nil, err
	}
	return Parse(doc)
}

// FuzzParse checks that a file which opens still has the same rules, and the new one, once mine has rewritten it.
func FuzzParse(f *testing.F) {
	f.Add("version: 1\nrules:\n  - {call: (*a.B).C(), needs: D, object: argument 2, enabled: false} # why\n")
	f.Add("version: 1\r\nrules:\r\n  - call: a.B\r\n    family: sequence\r\n    needs: [a.B, IF]\r\n    mined: {support: 1, sites: 2}\r\n")
	f.Add("version: 1\nrules:\n  - &one {call: a.B, family: checked}\n  - *one\n")
	f.Add("version: 1\nrules:\n")
	f.Add("version: 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseText(t, []byte(text))
		if err != nil {
			return
		}
		added := &Rule{Family: Then, Call: "m.Pin", On: first, Needs: []string{"m.Unpin"}, Support: 5, Sites: 5, Why: "a test"}
		want := map[string]bool{added.String(): true}
		for _, r := range file.Rules {
			want[r.String()] = true
		}
		rewritten, err := file.Update([]*Rule{added}, nil)
		if err != nil {
			return
		}
		again, err := parseText(t, rewritten)
		if err != nil {
			t.Fatalf("%v in\n%s", err, rewritten)
		}
		for _, r := range again.Rules {
			delete(want, r.String())
		}
		if len(want) > 0 {
			t.Errorf("lost %v in\n%s", want, rewritten)
		}
	})
}
