package driver

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// dropCode removes what has no bearing on the types of a file's declarations.
func dropCode(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			node.Body = new(ast.BlockStmt)
		case *ast.FuncLit:
			node.Body = new(ast.BlockStmt)
		case *ast.CompositeLit:
			if array, ok := node.Type.(*ast.ArrayType); !ok || array.Len == nil { // [...]T is as long as its elements
				node.Elts = nil
			}
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && node.Tok == token.VAR && spec.Type != nil {
					spec.Values = nil
				}
			}
		}
		return true
	})
}

// A part is a declaration, or one spec of it, that can be kept or dropped.
type part struct {
	node ast.Node
	file *ast.File
}

// A pruner finds the declarations that a package's exported ones are made of. It
// goes by names alone, so it may keep more than that.
type pruner struct {
	named      map[string][]part // what has not been reached; methods stand under their receiver
	kept       map[ast.Node]bool
	qualifiers map[*ast.File]map[string]bool // each x of x.y in what is kept
}

// prune leaves the files with what importers can see, and with the imports that
// this needs, which spares most dependencies from being read at all. nameOf
// returns the name of the package at an import path.
func prune(files []*ast.File, keepTypes bool, nameOf func(path string) string) {
	p := pruner{map[string][]part{}, map[ast.Node]bool{}, map[*ast.File]map[string]bool{}}
	var roots []string
	for _, file := range files {
		p.qualifiers[file] = map[string]bool{}
		for _, decl := range file.Decls {
			roots = append(roots, p.index(decl, file, keepTypes)...)
		}
	}
	for _, name := range roots {
		p.reach(name)
	}
	for _, file := range files {
		file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			name := nameOf(importPath(spec))
			if spec.Name != nil {
				name = spec.Name.Name
			}
			p.kept[spec] = name == "." || name == "" || p.qualifiers[file][name]
			return !p.kept[spec]
		})
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.CONST {
				group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !p.kept[spec] })
				return len(group.Specs) == 0
			}
			return !p.kept[decl]
		})
	}
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// index files the declaration under its names, and returns those that are kept in any case.
func (p pruner) index(decl ast.Decl, file *ast.File, keepTypes bool) (roots []string) {
	add := func(name string, node ast.Node, keep bool) {
		if name != "_" {
			p.named[name] = append(p.named[name], part{node, file})
		}
		if keep || token.IsExported(name) {
			roots = append(roots, name)
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			add(decl.Name.Name, decl, false)
		} else {
			add(receiverName(decl.Recv), decl, false)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec.Name.Name, spec, keepTypes || isLocalAlias(spec))
			case *ast.ValueSpec:
				var whole ast.Node = spec
				if decl.Tok == token.CONST { // iota counts the whole group
					whole = decl
				}
				for _, name := range spec.Names {
					add(name.Name, whole, false)
				}
			}
		}
	}
	return roots
}

// isLocalAlias reports whether methods of another type may stand under this one's name.
func isLocalAlias(spec *ast.TypeSpec) bool {
	_, local := spec.Type.(*ast.Ident)
	_, pointer := spec.Type.(*ast.StarExpr)
	return spec.Assign.IsValid() && (local || pointer)
}

func receiverName(receiver *ast.FieldList) string {
	for _, field := range receiver.List {
		for node := range ast.Preorder(field.Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return "_"
}

func (p pruner) reach(name string) {
	parts := p.named[name]
	delete(p.named, name)
	for _, part := range parts {
		if !p.kept[part.node] {
			p.kept[part.node] = true
			p.follow(part.node, part.file)
		}
	}
}

func (p pruner) follow(root ast.Node, file *ast.File) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			p.reach(node.Name)
		case *ast.Field:
			p.follow(node.Type, file)
			return false
		case *ast.SelectorExpr:
			if qualifier, ok := node.X.(*ast.Ident); ok {
				p.qualifiers[file][qualifier.Name] = true
			}
			p.follow(node.X, file)
			return false
		}
		return true
	})
}
