package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/seqvet/seqvet/internal/spell"
)

// MaxFileSize is the limit for each file in the folder.
const MaxFileSize = 64 << 20

// maxItems bounds the parser's memory, which a file of tiny values takes far more of than its size shows.
const maxItems = 3_000_000

// A Document is a YAML file that people may have edited.
type Document struct {
	Path string
	Root *yaml.Node // a mapping; nil if the file is missing or has no content
	Tree *yaml.Node // with the comments around Root; nil if the file is missing
}

// ReadDocument parses the file, which need not exist.
func ReadDocument(path string) (*Document, error) {
	doc := &Document{Path: path}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return doc, nil
	} else if err == nil && info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MB", path, MaxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.Count(data, []byte("\n"))+bytes.Count(data, []byte(",")) > maxItems {
		return nil, fmt.Errorf("%s: more than the limit of %d lines and commas", path, maxItems)
	}
	// The library doubles the line breaks in comments that end in CRLF.
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
	doc.Tree = new(yaml.Node)
	if err := decoder.Decode(doc.Tree); errors.Is(err, io.EOF) {
		return doc, nil
	} else if err != nil {
		return nil, doc.positioned(err)
	}
	var second yaml.Node
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, doc.Errorf(&second, "a second YAML document starts here; the file must hold one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, doc.positioned(err)
	}
	if root := doc.Tree.Content[0]; root.Tag != "!!null" {
		doc.Root = root
	}
	return doc, nil
}

// Errorf returns an error at the node's line.
func (d *Document) Errorf(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", d.Path, node.Line, fmt.Sprintf(format, args...))
}

var yamlProblem = regexp.MustCompile(`(?:line (\d+): |yaml: )([^\n]*)$`)

// positioned rewords the library's error, which leaves out a line number of 1.
func (d *Document) positioned(err error) error {
	line, problem := "1", err.Error()
	if match := yamlProblem.FindStringSubmatch(strings.Replace(problem, "yaml: line", "line", 1)); match != nil {
		line, problem = cmp.Or(match[1], line), match[2]
	}
	if strings.Contains(problem, "cannot start any token") {
		problem += "; indent with spaces, not tabs, and quote a value that starts with a symbol"
	}
	return fmt.Errorf("%s:%s: %s", d.Path, line, problem)
}

// CheckVersion refuses a format that a later release wrote. Call it before Decode.
func (d *Document) CheckVersion(newest int) error {
	node := Value(d.Root, "version")
	if node == nil {
		return nil
	}
	if version, _ := strconv.Atoi(node.Value); version < 1 || version > newest {
		return d.Errorf(node, "format version %q is unknown; this seqvet reads up to version %d", node.Value, newest)
	}
	return nil
}

// Value returns what a mapping holds for the key, in any letter case, or nil.
func Value(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return pair[1]
		}
	}
	return nil
}

// Decode fills the struct that into points to, by its yaml tags. Keys may have
// any letter case, and one value may stand for a list. An unknown key is an error.
func (d *Document) Decode(node *yaml.Node, into any) error {
	if node == nil || node.IsZero() {
		return nil
	}
	if err := d.conform(node, reflect.TypeOf(into), "the file"); err != nil {
		return err
	}
	if err := node.Decode(into); err != nil {
		return d.positioned(err)
	}
	return nil
}

// conform checks the node against the type, and respells it for the decoder.
func (d *Document) conform(node *yaml.Node, t reflect.Type, name string) error {
	if node.Kind == yaml.AliasNode || node.Tag == "!!null" || t == reflect.TypeFor[yaml.Node]() {
		return nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.conform(node, t.Elem(), name)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			only := *node
			*node = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&only}, Line: only.Line}
		}
		for _, item := range node.Content {
			if err := d.conform(item, t.Elem(), "an entry of "+name); err != nil {
				return err
			}
		}
	case reflect.Struct:
		return d.conformFields(node, t, name)
	case reflect.Bool, reflect.Int, reflect.Float64, reflect.String:
		if node.Kind == yaml.ScalarNode && t.Kind() == reflect.String {
			return nil
		}
		node.Style, node.Tag = 0, "" // a number in quotes is a number
		if node.Decode(reflect.New(t).Interface()) != nil || t.Kind() == reflect.Int && node.ShortTag() != "!!int" {
			return d.Errorf(node, "%s must be %s", name, scalarNames[t.Kind()])
		}
	}
	return nil
}

var scalarNames = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "one piece of text",
}

func (d *Document) conformFields(node *yaml.Node, t reflect.Type, name string) error {
	var keys []string
	var types []reflect.Type
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			keys, types = append(keys, key), append(types, field.Type)
		}
	}
	if node.Kind != yaml.MappingNode {
		return d.Errorf(node, "%s must hold keys and values, such as \"%s: …\"", name, keys[0])
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Tag == "!!merge" {
			continue
		}
		i := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, key.Value) })
		if i < 0 {
			return d.Errorf(key, "unknown key %q%s", key.Value, spell.Hint(key.Value, keys))
		}
		key.Value = keys[i]
		if err := d.conform(pair[1], types[i], keys[i]); err != nil {
			return err
		}
	}
	return nil
}
