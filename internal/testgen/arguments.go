package testgen

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seqvet/seqvet/internal/ssax"
)

// An inventor makes up the arguments of one test. Each differs from the others
// and from likely defaults, so that it shows when one replaces another. A
// result lists the values to try: more than one where any may be the default.
type inventor struct {
	*namer
	test    string
	numbers map[int]bool
	stubs   map[string]string // names, by the interface
	decls   strings.Builder
}

// A slot is where a value goes.
type slot struct {
	event string // as in the rows
	name  string // of the parameter or field
	depth int
}

const maxNesting = 3

func (s slot) inner(name string) slot { return slot{s.event, name, s.depth + 1} }

// number returns an unused prime from 11 up. It depends on the event's name, so a new option changes few others.
func (in *inventor) number(s slot) int {
	hash := fnv.New32a()
	hash.Write([]byte(s.event))
	for n := 11 + int(hash.Sum32()%60); ; n++ {
		if !in.numbers[n] && n%2 != 0 && n%3 != 0 && n%5 != 0 && n%7 != 0 {
			in.numbers[n] = true
			return n
		}
	}
}

var camelWord = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

// word returns text that is the event's own, such as "baseurl-17".
func (in *inventor) word(s slot) string {
	words := camelWord.FindAllString(s.event, -1)
	if len(words) > 1 && setterName.MatchString(s.event) {
		words = words[1:]
	}
	return fmt.Sprintf("%s-%d", strings.ToLower(strings.Join(words, "")), in.number(s))
}

// arguments returns argument lists for the parameters, or the first parameter that it cannot serve.
func (in *inventor) arguments(event string, signature *types.Signature, count, depth int) ([]string, *types.Var) {
	var columns [][]string
	for i := range count {
		param := signature.Params().At(i)
		typ := param.Type()
		if signature.Variadic() && i == signature.Params().Len()-1 {
			typ = typ.(*types.Slice).Elem()
		}
		values := in.value(typ, slot{event, param.Name(), depth})
		if values == nil {
			return nil, param
		}
		columns = append(columns, values)
	}
	return zip(columns), nil
}

// zip makes lists in which each value of each column occurs.
func zip(columns [][]string) (lists []string) {
	for i := 0; i == 0 || slices.ContainsFunc(columns, func(column []string) bool { return i < len(column) }); i++ {
		var list []string
		for _, column := range columns {
			list = append(list, column[i%len(column)])
		}
		lists = append(lists, strings.Join(list, ", "))
	}
	return lists
}

func wrap(before string, values []string, after string) (wrapped []string) {
	for _, value := range values {
		wrapped = append(wrapped, before+value+after)
	}
	return wrapped
}

func (in *inventor) value(t types.Type, s slot) []string {
	if known := in.wellKnown(t, s); known != "" {
		return []string{known}
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		if constants := in.constants(t); constants != nil {
			return constants
		}
		return in.basic(basic, s)
	}
	if s.depth > maxNesting {
		return nil
	}
	switch under := t.Underlying().(type) {
	case *types.Signature:
		return in.function(under, s)
	case *types.Interface:
		return in.implementation(t, under, s)
	}
	if !in.canWrite(t) {
		return in.constructed(t, s)
	}
	switch under := t.Underlying().(type) {
	case *types.Pointer:
		if _, ok := under.Elem().Underlying().(*types.Struct); ok {
			return in.structure(t, s)
		}
		return wrap(in.seqtest()+"Ptr["+in.typ(under.Elem())+"](", in.value(under.Elem(), s.inner(s.name)), ")")
	case *types.Struct:
		return in.structure(t, s)
	case *types.Slice:
		if types.Identical(under.Elem(), types.Typ[types.Byte]) {
			return []string{fmt.Sprintf("%s(%q)", in.typ(t), in.word(s))}
		}
		return wrap(in.typ(t)+"{", in.value(under.Elem(), s.inner(s.name)), "}")
	case *types.Array:
		return wrap(in.typ(t)+"{", in.value(under.Elem(), s.inner(s.name)), "}")
	case *types.Map:
		if keys := in.value(under.Key(), s.inner("key")); keys != nil {
			return wrap(in.typ(t)+"{"+keys[0]+": ", in.value(under.Elem(), s.inner("value")), "}")
		}
	case *types.Chan:
		return []string{fmt.Sprintf("make(%s, %d)", in.typ(t), in.number(s))}
	}
	return nil
}

func (in *inventor) basic(t *types.Basic, s slot) []string {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return []string{"true", "false"}
	case info&types.IsString != 0:
		return []string{in.text(s)}
	case info&types.IsFloat != 0: // often a ratio
		return []string{"0." + strconv.Itoa(in.number(s))}
	case t.Kind() == types.Int8 || t.Kind() == types.Uint8:
		return []string{strconv.Itoa(1 + (in.number(s)-1)%127)}
	case info&types.IsNumeric != 0 && strings.HasSuffix(declared(s.event), "Port"):
		return []string{strconv.Itoa(8100 + in.number(s))}
	case info&types.IsNumeric != 0:
		return []string{strconv.Itoa(in.number(s))}
	}
	return nil
}

// text goes by the last word of the parameter's name, or else the event's. Hosts
// never resolve, and paths lie in the test's own folder.
func (in *inventor) text(s slot) string {
	word := in.word(s)
	for _, name := range []string{s.name, declared(s.event)} {
		words := camelWord.FindAllString(name, -1)
		if len(words) == 0 {
			continue
		}
		switch strings.ToLower(plural.ReplaceAllString(words[len(words)-1], "$1")) {
		case "url", "uri", "endpoint", "proxy":
			return strconv.Quote("https://" + word + ".invalid")
		case "addr", "address":
			return strconv.Quote(word + ".invalid:8100")
		case "host", "hostname", "domain", "server":
			return strconv.Quote(word + ".invalid")
		case "dir", "directory", "folder", "path", "file", "filename", "filepath":
			if folderName.MatchString(s.name + " " + s.event) {
				return fmt.Sprintf("%sDir(t, %q)", in.seqtest(), word)
			}
			return fmt.Sprintf("%sFile(t, %q)", in.seqtest(), word)
		}
	}
	return strconv.Quote(word)
}

var (
	plural     = regexp.MustCompile(`([^s])s$`)
	folderName = regexp.MustCompile(`^dir($|[^a-z]|ectory)|Dir($|[^a-z]|ectory)|[Ff]older`)
)

// wellKnown holds expressions for the standard types that the general rules
// would serve badly. WORD and NUMBER stand for made-up ones.
var wellKnown = map[string]string{
	"*testing.T":            "t",
	"testing.TB":            "t",
	"error":                 `errors.New("WORD")`,
	"time.Duration":         "NUMBER * time.Second",
	"time.Time":             "time.Unix(NUMBER, 0).UTC()",
	"*time.Location":        `time.FixedZone("WORD", NUMBER*60)`,
	"context.Context":       `context.WithValue(context.Background(), struct{ name string }{"WORD"}, NUMBER)`,
	"io.Reader":             `strings.NewReader("WORD")`,
	"io.Writer":             `bytes.NewBufferString("WORD")`,
	"*bytes.Buffer":         `bytes.NewBufferString("WORD")`,
	"io/fs.FileMode":        "0o751",
	"io/fs.FS":              `fstest.MapFS{"WORD": {}}`,
	"*log.Logger":           `log.New(io.Discard, "WORD", 0)`,
	"log/slog.Handler":      "slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.Level(NUMBER)})",
	"*log/slog.Logger":      "slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.Level(NUMBER)}))",
	"*regexp.Regexp":        `regexp.MustCompile("WORD")`,
	"*math/rand.Rand":       "rand.New(rand.NewSource(NUMBER))",
	"net.IP":                "net.IPv4(192, 0, 2, NUMBER%256)",
	"net.Addr":              "&net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: NUMBER}",
	"net/netip.Addr":        "netip.AddrFrom4([4]byte{192, 0, 2, NUMBER % 256})",
	"*net/url.URL":          `&url.URL{Scheme: "https", Host: "WORD.invalid"}`,
	"*net/http.Client":      "&http.Client{Timeout: NUMBER * time.Second}",
	"net/http.RoundTripper": "&http.Transport{MaxIdleConns: NUMBER}",
	"*net/http.Transport":   "&http.Transport{MaxIdleConns: NUMBER}",
	"*crypto/tls.Config":    `&tls.Config{ServerName: "WORD.invalid"}`,
	"*crypto/x509.CertPool": "x509.NewCertPool()",
}

var placeholder = regexp.MustCompile(`WORD|NUMBER|\b[a-z][a-z0-9]+\.[A-Z]`)

func (in *inventor) wellKnown(t types.Type, s slot) string {
	return placeholder.ReplaceAllStringFunc(wellKnown[types.TypeString(types.Unalias(t), nil)], func(match string) string {
		switch match {
		case "WORD":
			return in.word(s)
		case "NUMBER":
			return strconv.Itoa(in.number(s))
		}
		pkg, initial, _ := strings.Cut(match, ".")
		return in.std(pkg) + initial
	})
}

// constants returns the first few constants of an enumeration. The zero one is usually the default, so it comes last.
func (in *inventor) constants(t types.Type) []string {
	const most = 6
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return nil
	}
	var found []*types.Const
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && in.sees(c) && (c.Exported() || !named.Obj().Exported()) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b *types.Const) int { return in.comparePos(a.Pos(), b.Pos()) })
	var others, zero []string
	seen := map[string]bool{}
	for _, c := range found {
		value := c.Val().ExactString()
		if seen[value] {
			continue
		}
		if seen[value] = true; value == `""` || c.Val().Kind() == constant.Int && constant.Compare(c.Val(), token.LEQ, constant.MakeInt64(0)) {
			zero = append(zero, in.object(c))
		} else {
			others = append(others, in.object(c))
		}
	}
	if all := append(others, zero...); len(all) >= 2 {
		return all[:min(len(all), most)]
	}
	return nil
}

// structure fills a few fields of a struct, or of one that t points to, or else calls its constructor.
func (in *inventor) structure(t types.Type, s slot) []string {
	const filled = 3
	elem := ssax.Deref(t)
	fields := slices.Collect(elem.Underlying().(*types.Struct).Fields())
	// Unexported fields suggest that the zero value is not ready for use.
	if slices.ContainsFunc(fields, func(field *types.Var) bool { return !field.Exported() }) {
		if made := in.constructed(t, s); made != nil {
			return made
		}
	}
	var columns [][]string
	for _, plainOnly := range []bool{true, false} {
		for _, field := range fields {
			plain := ssax.IsBasic(field.Type(), types.IsString|types.IsNumeric)
			if plain == plainOnly && in.sees(field) && field.Name() != "_" && (plain && len(columns) < filled || len(columns) == 0) {
				if values := in.value(field.Type(), s.inner(field.Name())); values != nil {
					columns = append(columns, wrap(field.Name()+": ", values, ""))
				}
			}
		}
	}
	if len(columns) == 0 && slices.ContainsFunc(fields, func(field *types.Var) bool { return !in.sees(field) }) {
		return nil
	}
	literal := in.typ(elem) + "{"
	if elem != t {
		literal = "&" + literal
	}
	return wrap(literal, zip(columns), "}")
}

// constructed calls the New function that returns just a t and has the fewest parameters.
func (in *inventor) constructed(t types.Type, s slot) []string {
	home := homeOf(t)
	if home == nil {
		return nil
	}
	var candidates []*types.Func
	for _, name := range home.Scope().Names() {
		fn, ok := home.Scope().Lookup(name).(*types.Func)
		if ok && strings.HasPrefix(name, "New") && in.sees(fn) && fn.Signature().TypeParams() == nil &&
			fn.Signature().Results().Len() == 1 && types.AssignableTo(fn.Signature().Results().At(0).Type(), t) {
			candidates = append(candidates, fn)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *types.Func) int { return required(a.Signature()) - required(b.Signature()) })
	for _, fn := range candidates {
		if lists, lacking := in.arguments(s.event, fn.Signature(), required(fn.Signature()), s.depth+1); lacking == nil {
			return wrap(in.object(fn)+"(", lists, ")")
		}
	}
	return nil
}

// required counts the parameters that a call cannot leave out.
func required(signature *types.Signature) int {
	if signature.Variadic() {
		return signature.Params().Len() - 1
	}
	return signature.Params().Len()
}
