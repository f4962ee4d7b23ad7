// Package paths follows one object along the paths of a function's outline, to
// see whether a rule is kept at a call.
//
// Whatever it cannot follow counts in the code's favour: a path is a leak only
// if nothing on it could have made the needed call or passed the duty on.
package paths

import (
	"slices"

	"github.com/seqvet/seqvet/internal/mining/outline"
)

// A Scope is the code that one package's findings may depend on. It is not safe
// for concurrent use.
type Scope struct {
	Home     *outline.Package
	packages map[string]*outline.Package
	helpers  map[helperKey]Outcome
	sites    [][]Site
	callers  map[string][]Site
	lenders  map[dutyKey]*duties
	acquired map[acquiredKey]map[outline.Ref]bool
}

// NewScope returns the scope of home, which sees the bodies in others.
func NewScope(home *outline.Package, others []*outline.Package) *Scope {
	s := &Scope{
		Home: home, packages: map[string]*outline.Package{}, helpers: map[helperKey]Outcome{},
		lenders: map[dutyKey]*duties{}, acquired: map[acquiredKey]map[outline.Ref]bool{},
	}
	for _, pkg := range others {
		s.packages[pkg.Path] = pkg
	}
	s.packages[home.Path] = home
	return s
}

// A Function is an outlined function, with the package that holds its callees.
type Function struct {
	*outline.Func
	Pkg *outline.Package
}

// Callee returns what a call in the function names.
func (f Function) Callee(call *outline.Event) *outline.Callee { return &f.Pkg.Callees[call.Callee] }

// A Site is an event in a function.
type Site struct {
	Function
	outline.Point
}

// Event returns the site's event.
func (s Site) Event() *outline.Event { return s.At(s.Point) }

// Called returns what the site calls.
func (s Site) Called() *outline.Callee { return s.Callee(s.Event()) }

// IsInternal reports whether a method calls another on its own receiver.
func (s Site) IsInternal() bool {
	return s.Method && s.Called().Method && s.Event().Args[0] == s.Bodies[0].Params[0]
}

// Sees reports whether the package's bodies are in scope.
func (s *Scope) Sees(path string) bool { return s.packages[path] != nil }

// Targets returns the bodies that a call may run. exact is false if there may
// be others, as behind an interface.
func (s *Scope) Targets(callee *outline.Callee) (targets []Function, exact bool) {
	pkg := s.packages[callee.Pkg]
	if pkg == nil {
		return nil, false
	}
	add := func(name string) bool {
		fn := pkg.Func(name)
		if fn != nil {
			targets = append(targets, Function{fn, pkg})
		}
		return fn != nil
	}
	if add(callee.Name) {
		return targets, true
	}
	for _, implementation := range pkg.Implementations {
		if implementation.Abstract == callee.Name {
			add(implementation.Concrete)
		}
	}
	return targets, false
}

// sitesOf returns the home package's calls, by the index of their callee.
func (s *Scope) sitesOf() [][]Site {
	if s.sites == nil {
		s.sites = make([][]Site, len(s.Home.Callees))
		for _, fn := range s.Home.Funcs {
			for point, event := range fn.Events() {
				if event.IsCall() {
					s.sites[event.Callee] = append(s.sites[event.Callee], Site{Function{fn, s.Home}, point})
				}
			}
		}
	}
	return s.sites
}

// Callers returns the calls of f in the home package. Tests count only for a
// test's own function, so that findings are the same with and without them.
func (s *Scope) Callers(f Function) []Site {
	if s.callers == nil {
		s.callers = map[string][]Site{}
		for i, sites := range s.sitesOf() {
			if callee := &s.Home.Callees[i]; callee.Pkg == s.Home.Path {
				s.callers[callee.Name] = append(s.callers[callee.Name], sites...)
			}
		}
		for _, implementation := range s.Home.Implementations {
			s.callers[implementation.Concrete] = append(s.callers[implementation.Concrete], s.callers[implementation.Abstract]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.callers[f.Name]), func(caller Site) bool { return caller.Test && !f.Test })
}
