//go:build go1.22

package seqtest

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// A snapshot lists all that a value reaches, unexported fields too.
// reflect.DeepEqual is no use here: it finds any two functions different.
type snapshot []entry

type entry struct {
	path  string // such as .http.Timeout
	field string // the innermost one on the path, such as Client.Timeout
	value string
}

const (
	maxEntries = 1 << 20
	maxDepth   = 1000
	maxText    = 128 << 20 // of all paths, which are long in a deep value
)

type walker struct {
	entries  snapshot
	unstable []string
	visited  map[visit]string // the path of the first visit
	outer    *walker          // when this one spells out a map's key, which may lead back to the map
	root     reflect.Type     // the outermost struct
	depth    int
	text     int
	tooLarge bool
}

type visit struct {
	address unsafe.Pointer
	typ     reflect.Type
	length  int
}

func capture(value any, unstable []string) (snapshot, error) {
	w := &walker{unstable: unstable, visited: map[visit]string{}}
	if value == nil {
		return nil, nil
	}
	if w.walk(reflect.ValueOf(value), entry{}); w.tooLarge {
		return nil, fmt.Errorf("the value is too large to compare near %.80s; leave a field out with //seqvet:unstable, or use observe=", w.entries[len(w.entries)-1].path)
	}
	return w.entries, nil
}

func (e entry) at(suffix string) entry { return entry{path: e.path + suffix, field: e.field} }

func (w *walker) add(e entry, value string) {
	w.text += len(e.path)
	w.entries = append(w.entries, entry{cmp.Or(e.path, "."), cmp.Or(e.field, e.path, "."), value})
}

func (w *walker) walk(v reflect.Value, e entry) {
	if w.tooLarge || e.path != "" && (slices.Contains(w.unstable, e.path) || slices.Contains(w.unstable, e.field)) {
		return
	}
	if w.tooLarge = w.depth > maxDepth || len(w.entries) > maxEntries || w.text > maxText; w.tooLarge {
		w.add(e, "")
		return
	}
	w.depth++
	defer func() { w.depth-- }()
	if v = readable(v); w.special(v, e) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		w.indirect(v, e)
	case reflect.Struct:
		w.fields(v, e)
	case reflect.Slice, reflect.Array:
		w.elements(v, e)
	case reflect.Map:
		if v.Len() > 0 && w.first(v, e) {
			var pairs [][2]reflect.Value
			for iter := v.MapRange(); iter.Next(); {
				pairs = append(pairs, [2]reflect.Value{iter.Key(), iter.Value()})
			}
			w.pairs(pairs, e)
		}
	default:
		w.add(e, scalar(v))
	}
}

// readable returns the value in a form that has an address and allows Interface, even if it is unexported.
func readable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

// first reports whether this is the first visit to what v refers to, and notes a later one.
func (w *walker) first(v reflect.Value, e entry) bool {
	key := visit{address: v.UnsafePointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		key.length = v.Len()
	}
	for each := w; each != nil; each = each.outer {
		if path, again := each.visited[key]; again {
			w.add(e, "the same as "+cmp.Or(path, "the whole"))
			return false
		}
	}
	w.visited[key] = e.path
	return true
}

func (w *walker) indirect(v reflect.Value, e entry) {
	switch {
	case v.IsNil():
		w.add(e, "nil")
	case v.Kind() == reflect.Interface:
		w.add(e.at(".(type)"), v.Elem().Type().String())
		w.walk(v.Elem(), e)
	case v.Elem().Kind() != reflect.Struct && v.Elem().Kind() != reflect.Pointer && v.Elem().Kind() != reflect.Interface:
		w.walk(v.Elem(), e)
	case v.Type().Elem().Size() == 0 || w.first(v, e): // empty values may or may not share an address
		w.walk(v.Elem(), e)
	}
}

func (w *walker) fields(v reflect.Value, e entry) {
	if w.root == nil {
		w.root = v.Type()
	}
	owner, _, _ := strings.Cut(v.Type().Name(), "[")
	if v.Type() != w.root && v.Type().Name() == w.root.Name() {
		owner = e.path // a namesake from another package
	}
	if v.NumField() == 0 {
		w.add(e, "{}")
	}
	for i := range v.NumField() {
		if name := v.Type().Field(i).Name; name != "_" {
			w.walk(v.Field(i), entry{path: e.path + "." + name, field: cmp.Or(owner, e.field) + "." + name})
		}
	}
}

// elements makes no difference between a nil slice and an empty one.
func (w *walker) elements(v reflect.Value, e entry) {
	element := v.Type().Elem().Kind()
	switch {
	case v.Len() == 0:
	case element == reflect.Uint8:
		w.add(e, text(string(v.Bytes())))
	case v.Kind() == reflect.Array || element != reflect.Slice && element != reflect.Interface && element != reflect.Struct || w.first(v, e):
		for i := 0; i < v.Len() && !w.tooLarge; i++ {
			w.walk(v.Index(i), e.at("["+strconv.Itoa(i)+"]"))
		}
	}
}

func (w *walker) pairs(pairs [][2]reflect.Value, e entry) {
	values := map[string][]reflect.Value{}
	var keys []string
	for _, pair := range pairs {
		inner := &walker{unstable: w.unstable, visited: map[visit]string{}, depth: w.depth, outer: w}
		if inner.walk(pair[0], entry{}); inner.tooLarge {
			w.tooLarge = true
			w.add(e, "")
			return
		}
		var parts []string
		for _, part := range inner.entries {
			parts = append(parts, part.value)
		}
		key := strings.Join(parts, " ")
		if values[key] = append(values[key], pair[1]); len(values[key]) == 1 {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		if same := values[key]; len(same) == 1 {
			w.walk(same[0], e.at("["+key+"]"))
		} else { // pointers to equal values have no order
			w.add(e.at("["+key+"]"), strconv.Itoa(len(same))+" entries")
		}
	}
}

// special handles the types whose fields belong to the runtime, or change as they are used.
func (w *walker) special(v reflect.Value, e entry) bool {
	if v.Kind() != reflect.Struct {
		return false
	}
	switch value := v.Addr().Interface().(type) {
	case *time.Time:
		w.add(e, value.Format(time.RFC3339Nano))
	case *time.Location, *regexp.Regexp, reflect.Type:
		w.add(e, value.(fmt.Stringer).String())
	case *os.File:
		w.add(e, "file "+text(value.Name()))
	case *sync.Map:
		var pairs [][2]reflect.Value
		value.Range(func(key, element any) bool {
			pairs = append(pairs, [2]reflect.Value{reflect.ValueOf(&key).Elem(), reflect.ValueOf(&element).Elem()})
			return true
		})
		w.pairs(pairs, e)
	case *time.Timer, *time.Ticker:
		w.add(e, v.Type().String())
	default:
		switch path := v.Type().PkgPath(); {
		case path == "sync/atomic" && v.Addr().MethodByName("Load").IsValid():
			w.walk(v.Addr().MethodByName("Load").Call(nil)[0], e)
		case path == "sync", path == "runtime", path == "testing", strings.HasPrefix(path, "internal/poll"):
			w.add(e, v.Type().String())
		default:
			return false
		}
	}
	return true
}

func scalar(v reflect.Value) string {
	switch v.Kind() {
	case reflect.String:
		return text(v.String())
	case reflect.Func:
		if v.IsNil() {
			return "nil"
		}
		// Names differ with inlining, and places do not.
		file, line := runtime.FuncForPC(v.Pointer()).FileLine(v.Pointer())
		if strings.HasPrefix(file, "<") {
			return "func " + runtime.FuncForPC(v.Pointer()).Name()
		}
		return fmt.Sprintf("func at %s:%d", lastElements.FindString(file), line)
	case reflect.Chan:
		if v.IsNil() {
			return "nil"
		}
		return fmt.Sprintf("channel for %d", v.Cap())
	case reflect.UnsafePointer:
		return fmt.Sprintf("pointer (nil: %t)", v.IsNil())
	}
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(v.Int()).String()
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return fmt.Sprint(v.Float())
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	}
	return strconv.FormatBool(v.Bool())
}

var (
	lastElements = regexp.MustCompile(`([^/]*/)?[^/]*$`)
	// Each call of t.TempDir gives another path: a folder named for the test, and a counter.
	tempDir = regexp.MustCompile(`(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\])*Test[^\s/\\]*\d[/\\]\d{3,}`)
)

func text(value string) string {
	if strings.Contains(value, "Test") {
		value = tempDir.ReplaceAllLiteralString(value, "$TMP")
	}
	return strconv.Quote(value)
}

// A difference is a path at which two snapshots disagree.
type difference struct{ path, field, first, second string }

func differences(a, b snapshot) (found []difference) {
	const absent, longest = "(none)", 100
	rest := map[string]entry{}
	for _, e := range b {
		rest[e.path] = e
	}
	add := func(e entry, first, second string) {
		found = append(found, difference{e.path, e.field, fmt.Sprintf("%.*s", longest, first), fmt.Sprintf("%.*s", longest, second)})
	}
	// Where one side is nil, the other has entries further down.
	lacking := func(e entry) string {
		if e.value == "nil" {
			return "(not nil)"
		}
		return absent
	}
	for _, e := range a {
		if other, ok := rest[e.path]; !ok {
			add(e, e.value, lacking(e))
		} else if other.value != e.value {
			add(e, e.value, other.value)
		}
		delete(rest, e.path)
	}
	for _, e := range b {
		if _, ok := rest[e.path]; ok {
			add(e, lacking(e), e.value)
		}
	}
	return outermost(found)
}

// outermost drops the differences that only follow from a nil, or another dynamic type, above them.
func outermost(found []difference) []difference {
	causes := map[string]string{} // the path of each cause, by what it is above
	for _, d := range found {
		if above, isType := strings.CutSuffix(d.path, ".(type)"); isType && causes[above] == "" || d.first == "nil" || d.second == "nil" {
			causes[above] = d.path
		}
	}
	return slices.DeleteFunc(found, func(d difference) bool {
		for end := range len(d.path) + 1 {
			if end == len(d.path) || d.path[end] == '.' || d.path[end] == '[' {
				if cause := causes[d.path[:end]]; cause != "" && cause != d.path {
					return true
				}
			}
		}
		return false
	})
}

func (d difference) unstable() string {
	return fmt.Sprintf("unstable: the same order gave %s = %s, and then %s\n  if intended: //seqvet:unstable %s", d.path, d.first, d.second, d.field)
}
