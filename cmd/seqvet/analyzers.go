package main

import (
	"github.com/seqvet/seqvet/internal/driver"
	"github.com/seqvet/seqvet/internal/mining/outline"
	"github.com/seqvet/seqvet/passes/callpattern"
)

var (
	mineTogether = driver.Joint{Analyzer: callpattern.Analyzer, Summary: outline.Summary, Link: outline.Link, Check: callpattern.CheckTogether}
	joints       = []driver.Joint{mineTogether}
)
