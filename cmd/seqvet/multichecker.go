package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/seqvet/seqvet/internal/config"
	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/passes"
)

// calledByVet recognises the three things that go vet asks of a tool.
func calledByVet(args []string) bool {
	return len(args) > 0 && (args[0] == "-V=full" || args[0] == "-flags" || strings.HasSuffix(args[len(args)-1], ".cfg"))
}

// runMultichecker does not return, unless it fails to start.
func runMultichecker(ctx context.Context, _ *flagSet, args []string) error {
	// go vet asks for the build ID once, and then runs the tool for each package.
	askedForID := slices.Equal(args, []string{"-V=full"})
	if askedForID || !calledByVet(args) {
		if _, err := (driver.Target{}).Environment(ctx); err != nil {
			return err
		}
	}
	if askedForID {
		return printBuildID()
	}
	if err := forwardTags(ctx, args); err != nil {
		return err
	}
	os.Args = append(os.Args[:1], args...)
	passes.RegisterFlags(flag.CommandLine)
	multichecker.Main(passes.Analyzers()...)
	return nil
}

// printBuildID prints the key under which go vet caches findings. It covers the
// settings, or else an edit to them would replay stale findings.
func printBuildID() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	fmt.Printf("seqvet version devel buildID=%x%s\n", sha256.Sum256(program), config.Fingerprint())
	return nil
}

// forwardTags makes -tags work, which multichecker accepts and ignores.
func forwardTags(ctx context.Context, args []string) error {
	tags := ""
	for i, arg := range args {
		if name, value, joined := strings.Cut(arg, "="); name == "-tags" || name == "--tags" {
			if tags = value; !joined && i+1 < len(args) {
				tags = args[i+1]
			}
		}
	}
	if tags == "" || calledByVet(args) {
		return nil
	}
	current, err := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	return os.Setenv("GOFLAGS", strings.TrimSpace(string(current))+" -tags="+strings.Join(strings.Fields(tags), ","))
}
