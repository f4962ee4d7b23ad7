//go:build unix

// Command speed measures seqvet beside its peers, and prints the tables of
// docs/performance.md. Run it in seqvet's checkout, on a machine that is idle:
//
//	go run ./internal/speed [flags] DIR [packages]
//	go run ./internal/speed -scale
//
// It works on a copy of DIR, which is a module's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	runs  = flag.Int("runs", 5, "how many runs each median is taken of")
	tags  = flag.String("tags", "", "a comma-separated list of build tags")
	tests = flag.Bool("test", false, "include test files, as go vet always does")
	rows  = flag.String("rows", "warm,edit,same,vet,golangci,cold", "the situations to measure")
	scale = flag.Bool("scale", false, "measure generated code of growing size instead")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() == 0 && !*scale || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	scratch, err := os.MkdirTemp("", "seqvet-speed")
	if err == nil {
		err = errors.Join(run(scratch), os.RemoveAll(scratch))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(scratch string) error {
	b := &bench{scratch: scratch, dir: filepath.Join(scratch, "module"), patterns: []string{"./..."}}
	if err := b.build(".", "./cmd/seqvet", "seqvet"); err != nil {
		return err
	}
	if *scale {
		return b.printScale()
	}
	if flag.NArg() > 1 {
		b.patterns = flag.Args()[1:]
	}
	// The peers have the versions that the plugin's tests pin.
	if err := errors.Join(
		b.build("testdata/golangci", "honnef.co/go/tools/cmd/staticcheck", "staticcheck"),
		b.build("testdata/golangci", ".", "golangci-lint"),
		os.CopyFS(b.dir, os.DirFS(flag.Arg(0))),
	); err != nil {
		return err
	}
	if _, err := b.time(b.goList("-export")); err != nil { // warms Go's build cache
		return err
	}
	all := b.situations()
	fmt.Println("| situation | peer | its time and memory | seqvet's | peer's time ÷ seqvet's | seqvet's memory |\n|---|---|--:|--:|--:|--:|")
	for name := range strings.SplitSeq(*rows, ",") {
		i := slices.IndexFunc(all, func(s situation) bool { return s.name == name })
		if i < 0 {
			return fmt.Errorf("no situation is named %q", name)
		}
		s := all[i]
		medians, err := b.compare(s.warmUp, s.before, s.peer, s.ours)
		if err != nil {
			return err
		}
		peer, ours := medians[0], medians[1]
		fmt.Printf("| %s | %s | %v | %v | %.2f | %.0f%% |\n", s.title, s.peerName, peer, ours, peer.seconds/ours.seconds, 100*ours.megabytes/peer.megabytes)
	}
	return nil
}

func (b *bench) build(module, pkg, name string) error {
	if said, err := exec.Command("go", "-C", module, "build", "-o", b.tool(name), pkg).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", name, err, said)
	}
	return nil
}
