package store

import (
	"go/token"
	"maps"
	"reflect"
	"slices"
	"sort"
)

// A fileTable is what [token.FileSet.Write] writes.
type fileTable struct {
	Files []struct {
		Name       string
		Base, Size int
		Lines      []int
		Infos      []struct {
			Offset       int
			Filename     string
			Line, Column int
		}
	}
}

// Files returns the files that the positions in value lie in.
func Files(fset *token.FileSet, value any) []*token.File {
	files := map[*token.File]bool{}
	eachPos(reflect.ValueOf(value), func(pos reflect.Value) { files[fset.File(token.Pos(pos.Int()))] = true })
	delete(files, nil)
	return slices.Collect(maps.Keys(files))
}

// rebase adds the table's files to fset, and moves the positions in value along with them.
func (t fileTable) rebase(fset *token.FileSet, value any) {
	shifts := make([]int, len(t.Files))
	for i, old := range t.Files {
		file := fset.AddFile(old.Name, -1, old.Size)
		file.SetLines(old.Lines)
		for _, info := range old.Infos {
			file.AddLineColumnInfo(info.Offset, info.Filename, info.Line, info.Column)
		}
		shifts[i] = file.Base() - old.Base
	}
	eachPos(reflect.ValueOf(value), func(pos reflect.Value) {
		if i := sort.Search(len(t.Files), func(i int) bool { return int64(t.Files[i].Base) > pos.Int() }); i > 0 {
			pos.SetInt(pos.Int() + int64(shifts[i-1]))
		}
	})
}

var posType = reflect.TypeFor[token.Pos]()

// eachPos visits the valid positions in the exported fields of v. Those in a map,
// or in an interface that holds no pointer, could not be set, and so make Get panic.
func eachPos(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Int:
		if v.Type() == posType && v.Int() != 0 {
			visit(v)
		}
	case reflect.Pointer, reflect.Interface:
		eachPos(v.Elem(), visit)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			eachPos(v.Index(i), visit)
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			eachPos(entry.Key(), visit)
			eachPos(entry.Value(), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				eachPos(field, visit)
			}
		}
	}
}
