package project

import (
	"context"
	"fmt"
	"strings"

	"github.com/seqvet/seqvet/internal/testgen/flow"
)

// Subject loads a function for which a contract is to be written.
func Subject(ctx context.Context, o Options, name string) (*flow.Subject, error) {
	folders, err := o.folders(ctx)
	if err != nil {
		return nil, err
	}
	if len(folders) > 1 {
		return nil, fmt.Errorf("%s matches %d packages; name the one that declares %s", strings.Join(o.Patterns, " "), len(folders), name)
	}
	overlay := map[string][]byte{}
	folders[0].prepare(overlay)
	loaded, err := o.load(ctx, folders, overlay, false)
	if err != nil {
		return nil, err
	}
	for _, pkg := range loaded[folders[0]] {
		if pkg.PkgPath == folders[0].listed.PkgPath && len(pkg.Errors) > 0 {
			return nil, firstCause(pkg)
		} else if pkg.PkgPath == folders[0].listed.PkgPath {
			return flow.Find(pkg.Types, name)
		}
	}
	return nil, fmt.Errorf("%s has no Go files in this build", folders[0].listed.PkgPath)
}
