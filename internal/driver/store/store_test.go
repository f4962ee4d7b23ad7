package store

import (
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func open(t *testing.T, dir string) *Store {
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestPositionsSurvive(t *testing.T) {
	s := open(t, t.TempDir())
	type mark struct{ At token.Pos }
	rapid.Check(t, func(t *rapid.T) {
		before, after := token.NewFileSet(), token.NewFileSet()
		after.AddFile("earlier.go", -1, rapid.IntRange(0, 300).Draw(t, "shift"))
		marks := []*mark{{}}
		for i, text := range rapid.SliceOfN(rapid.StringMatching(`[a\n]{1,40}`), 1, 5).Draw(t, "files") {
			file := before.AddFile(strconv.Itoa(i)+".go", -1, len(text))
			file.SetLinesForContent([]byte(text))
			if rapid.Bool().Draw(t, "line directive") {
				file.AddLineColumnInfo(len(text)/2, "grammar.y", 90, 1)
			}
			for _, offset := range rapid.SliceOf(rapid.IntRange(0, len(text))).Draw(t, "offsets") {
				marks = append(marks, &mark{file.Pos(offset)})
			}
		}
		var got []*mark
		if s.Put(Hash("marks"), before, &marks); !s.Get(Hash("marks"), after, &got) || len(got) != len(marks) {
			t.Fatalf("got %d of %d marks", len(got), len(marks))
		}
		for i, m := range marks {
			if want, have := before.Position(m.At), after.Position(got[i].At); want != have {
				t.Fatalf("%v became %v", want, have)
			}
		}
	})
}

func TestDamageIsAMiss(t *testing.T) {
	dir, want := t.TempDir(), "a finding"
	s := open(t, dir)
	rapid.Check(t, func(t *rapid.T) {
		var got string
		if s.Put(Hash(1), nil, &want); !s.Get(Hash(1), nil, &got) {
			t.Fatal("a damaged entry is not replaced")
		}
		names, _ := filepath.Glob(filepath.Join(dir, "*", "*-[ad]"))
		name := rapid.SampledFrom(names).Draw(t, "file")
		data, _ := os.ReadFile(name)
		if at := rapid.IntRange(0, len(data)).Draw(t, "at"); at == len(data) || rapid.Bool().Draw(t, "truncate") {
			data = data[:at]
		} else {
			data[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		}
		if err := os.WriteFile(name, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if got = ""; s.Get(Hash(1), nil, &got) && got != want {
			t.Fatalf("got %q", got)
		}
	})
}

func TestUnusedEntriesGo(t *testing.T) {
	dir, value := t.TempDir(), 1
	s := open(t, dir)
	s.Put(Hash("old"), nil, &value)
	names, _ := filepath.Glob(filepath.Join(dir, "*", "*-[ad]"))
	lastWeek := time.Now().AddDate(0, 0, -7)
	for _, name := range names {
		if err := os.Chtimes(name, lastWeek, lastWeek); err != nil {
			t.Fatal(err)
		}
	}
	s.Put(Hash("new"), nil, new(2))
	if err := os.WriteFile(filepath.Join(dir, "trim.txt"), []byte(strconv.FormatInt(lastWeek.Unix(), 10)), 0o666); err != nil {
		t.Fatal(err)
	}
	if s = open(t, dir); s.Get(Hash("old"), nil, &value) || !s.Get(Hash("new"), nil, &value) {
		t.Error("want only the entry that was used this week")
	}
}
