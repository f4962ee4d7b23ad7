package toolkit

import (
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/spell"
	"github.com/seqvet/seqvet/internal/ssax"
)

// A Toolkit is one table.
type Toolkit struct {
	Name    string
	Path    string // the import path that its entries are relative to
	Entries []Entry
}

// An Entry gives a role to a name such as "widget.Button.OnTapped".
type Entry struct {
	Name string
	Role Role
	// When restricts the role to calls that begin with these strings, or whose receiver is a field of that name.
	When []string

	fail func(format string, args ...any) error // nil in a built-in table, whose names vary with the version
}

//go:embed builtin.yml
var builtinSource []byte

// Builtin returns the tables that come with seqvet.
var Builtin = sync.OnceValue(func() []Toolkit {
	var root yaml.Node
	if err := yaml.Unmarshal(builtinSource, &root); err != nil {
		panic(err)
	}
	toolkits, err := parser{Document: new(config.Document)}.section(root.Content[0], nil)
	if err != nil {
		panic(err)
	}
	return toolkits
})

var configured sync.Map // from *config.Config to a function that returns its toolkits

// Configured returns the built-in tables and those of the module at root.
func Configured(root string) ([]Toolkit, error) {
	c, err := config.Load(root)
	if err != nil || c.Uilock.IsZero() {
		return Builtin(), err
	}
	load, _ := configured.LoadOrStore(c, sync.OnceValues(func() ([]Toolkit, error) {
		return parser{c.Document, true, importable(root)}.section(&c.Uilock, Builtin())
	}))
	return load.(func() ([]Toolkit, error))()
}

type parser struct {
	*config.Document
	strict  bool
	modules []string // what the module can import from; nil if that is not known
}

func (p parser) section(node *yaml.Node, known []Toolkit) ([]Toolkit, error) {
	var section struct {
		Toolkits []yaml.Node `yaml:"toolkits"`
	}
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		return nil, p.Errorf(node, `uilock must hold keys and values, such as "toolkits: …"`)
	}
	if err := p.Decode(node, &section); err != nil {
		return nil, err
	}
	known = slices.Clone(known)
	for i := range section.Toolkits {
		toolkit, err := p.toolkit(&section.Toolkits[i], known)
		if err != nil {
			return nil, err
		}
		known = append(known, toolkit)
	}
	return known, nil
}

func (p parser) toolkit(node *yaml.Node, known []Toolkit) (t Toolkit, err error) {
	path := config.Value(node, "path")
	if path == nil {
		return t, p.Errorf(node, `uilock: toolkit %q needs "path:", its import path`, nameOf(node))
	}
	t.Name, t.Path = nameOf(node), strings.TrimSuffix(strings.TrimSpace(path.Value), "/")
	failAt := func(at *yaml.Node) func(string, ...any) error {
		return func(format string, args ...any) error {
			return p.Errorf(at, "uilock: toolkit %q: "+format, append([]any{t.Name}, args...)...)
		}
	}
	if module.CheckImportPath(t.Path) != nil {
		return t, failAt(path)("path %q is not an import path", path.Value)
	}
	if p.modules != nil && !ssax.IsStandard(t.Path) && !slices.ContainsFunc(p.modules, t.overlaps) {
		return t, failAt(path)("go.mod has no module for the path %q%s", t.Path, spell.Hint(t.Path, p.modules))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1]
		switch role, ok := keys[key]; {
		case key == "like":
			base, names := named(known, value.Value)
			if base == nil {
				return t, failAt(value)("like: no toolkit is named %q%s", value.Value, spell.Hint(value.Value, names))
			}
			t.Entries = append(t.Entries, base.Entries...)
		case ok:
			if t.Entries, err = p.entries(t.Entries, key, role, value, failAt); err != nil {
				return t, err
			}
		case key != "name" && key != "path":
			all := append(slices.Sorted(maps.Keys(keys)), "name", "path", "like")
			return t, failAt(pair[0])("unknown key %q%s", pair[0].Value, spell.Hint(key, all))
		}
	}
	if len(t.Entries) == 0 {
		return t, failAt(node)(`it needs "like:" or a list such as "handlers:"`)
	}
	return t, nil
}

func nameOf(node *yaml.Node) string {
	for _, key := range []string{"name", "path", "like"} {
		if value := config.Value(node, key); value != nil {
			return value.Value
		}
	}
	return node.Value
}

func named(toolkits []Toolkit, name string) (found *Toolkit, names []string) {
	for i, t := range toolkits {
		if strings.EqualFold(t.Name, name) || t.Path == name {
			found = &toolkits[i]
		}
		names = append(names, t.Name)
	}
	return found, names
}

var (
	entrySyntax = regexp.MustCompile(`^((?:[\w.~-]+/)*[\pL_][\pL\d_-]*(?:\.[\pL_][\pL\d_]*){0,2})\s*(?:\(([^()]*)\))?$`)
	// People write methods as Go does: (*Button).Disable.
	receiver = regexp.MustCompile(`\(\*?([\w./]+)\)\.`)
)

func (p parser) entries(to []Entry, key string, role Role, list *yaml.Node, failAt func(*yaml.Node) func(string, ...any) error) ([]Entry, error) {
	if list.Alias != nil {
		list = list.Alias
	}
	items := list.Content
	if list.Kind != yaml.SequenceNode {
		items = []*yaml.Node{list}
	}
	for _, item := range items {
		match := entrySyntax.FindStringSubmatch(receiver.ReplaceAllString(strings.TrimSpace(item.Value), "$1."))
		if match == nil {
			return nil, failAt(item)("%s: %q is not a name such as Func, Type.Member or package.Type.Member", key, item.Value)
		}
		entry := Entry{Name: match[1], Role: role}
		entry.When = strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
		if p.strict {
			entry.fail = func(format string, args ...any) error { return failAt(item)(key+": "+format, args...) }
		}
		to = append(to, entry)
	}
	return to, nil
}

func (t Toolkit) overlaps(module string) bool {
	return within(t.Path, module) || within(module, t.Path)
}

func within(path, root string) bool {
	return strings.HasPrefix(path, root) && (len(path) == len(root) || path[len(root)] == '/')
}

// importable lists the module and its requirements. A workspace can import more than those.
func importable(root string) []string {
	if inWorkspace(root) {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	gomod, err := modfile.ParseLax("go.mod", data, nil)
	if err != nil || gomod.Module == nil {
		return nil
	}
	modules := []string{gomod.Module.Mod.Path}
	for _, required := range gomod.Require {
		modules = append(modules, required.Mod.Path)
	}
	return modules
}

func inWorkspace(root string) bool {
	if gowork := os.Getenv("GOWORK"); gowork != "" && gowork != "auto" {
		return gowork != "off"
	}
	for dir, last := root, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return true
		}
	}
	return false
}
