// Package config locates and stores the settings in a module's .seqvet folder.
package config

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"
)

// Folder holds a module's settings, beside its go.mod.
const Folder = ".seqvet"

// ModuleRoot returns the directory of the module that holds the package, or "".
func ModuleRoot(pass *analysis.Pass) string {
	if pass.Module != nil && pass.Module.Dir != "" {
		return pass.Module.Dir
	}
	// go vet gives no directory. cgo's files lie in the build cache and point
	// home with a line directive, so try both names of each file.
	for _, file := range pass.Files {
		for _, adjusted := range []bool{false, true} {
			if root := RootOf(filepath.Dir(pass.Fset.PositionFor(file.Package, adjusted).Filename)); root != "" {
				return root
			}
		}
	}
	return ""
}

// UnderVet recognises go vet, the one driver that gives no directory. It hides the errors of required analyzers.
func UnderVet(pass *analysis.Pass) bool { return pass.Module == nil || pass.Module.Dir == "" }

// RootOf returns the nearest directory at or above dir that has a go.mod, or "".
func RootOf(dir string) string {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ""
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// IsFirstParty reports whether the package is outside Go's own tree and in no
// versioned module.
func IsFirstParty(pass *analysis.Pass) bool {
	if pass.Module != nil && pass.Module.Path != "" {
		return pass.Module.Version == ""
	}
	// No module is given for the standard library, file arguments and GOPATH.
	root := ModuleRoot(pass)
	if root == "" {
		return len(pass.Files) > 0
	}
	gomod, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module := modfile.ModulePath(gomod)
	return module != "std" && module != "cmd"
}
