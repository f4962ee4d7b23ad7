package toolkit

import (
	"go/types"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/seqvet/seqvet/internal/config"
)

// FuzzSection checks that any uilock section gives an error, or tables that can be looked up.
func FuzzSection(f *testing.F) {
	f.Add("toolkits: [{like: fyne, path: example.com/ui}]")
	f.Add("toolkits:\n- path: example.com/ui\n  handlers: &h ['(*Button).OnPress', 'menu/x.Item.Set(a, b)']\n  hops: *h")
	f.Add("toolkits: [[path, example.com/ui, like], 1, ~]")
	f.Fuzz(func(t *testing.T, text string) {
		var root yaml.Node
		if yaml.Unmarshal([]byte(text), &root) != nil || len(root.Content) == 0 {
			return
		}
		toolkits, err := parser{Document: new(config.Document), strict: true}.section(root.Content[0], Builtin())
		if err != nil {
			return
		}
		for _, table := range toolkits {
			if table.Path == "" || len(table.Entries) == 0 {
				t.Errorf("%q gives the empty table %q", text, table.Name)
			}
			_, _ = NewIndex(toolkits, types.NewPackage(table.Path, "ui")) // its errors are for the user
		}
	})
}

func TestWorkspaceFollowsTheEnvironment(t *testing.T) {
	for gowork, want := range map[string]bool{"": false, "off": false, "/elsewhere/go.work": true} {
		t.Setenv("GOWORK", gowork)
		if got := inWorkspace(t.TempDir()); got != want {
			t.Errorf("with GOWORK=%s, inWorkspace = %t", gowork, got)
		}
	}
}
