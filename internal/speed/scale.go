//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// unit has work for each analyzer. # stands for its number.
const unit = `
type Queue# struct {
	mu    sync.Mutex
	seq   uint16
	lent  int
	items []int
}

func (q *Queue#) Borrow() { q.lent++ }
func (q *Queue#) Return() { q.lent-- }

func (q *Queue#) Push(item int, seq uint16) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if int16(seq-q.seq) < 0 {
		return os.ErrInvalid
	}
	q.seq++
	q.items = append(q.items, item)
	return nil
}

func Drain#(q *Queue#, name string) (sum int, err error) {
` + statements + `	return sum, below.Next.Push(sum, 0)
}
`

const statements = `	q.Borrow()
	file#, err := os.Open(name)
	if err != nil {
		q.Return()
		return 0, err
	}
	done# := make(chan int, 1)
	go func() { done# <- len(name) }()
	q.mu.Lock()
	for _, item := range q.items {
		sum += item
	}
	q.mu.Unlock()
	sum += <-done#
	file#.Close()
	q.Return()
`

// repeat numbers copies of the text until they have that many lines.
func repeat(text string, lines int) string {
	var all strings.Builder
	for i := range lines / strings.Count(text, "\n") {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// generate writes a module of packages that import each other as a tree, or else of one long function.
func (b *bench) generate(lines int, oneFunction bool) error {
	const linesEach = 2000
	err := errors.Join(os.RemoveAll(b.dir), write(filepath.Join(b.dir, "go.mod"), "module m\ngo 1.26\n"),
		write(filepath.Join(b.dir, "p0", "p.go"), "package p\nvar Next interface{ Push(int, uint16) error }\n"))
	count, text := lines/linesEach, repeat(unit, linesEach)
	if oneFunction {
		count, text = 1, strings.ReplaceAll(strings.Replace(unit, statements, repeat(statements, lines), 1), "#", "0")
	}
	for i := 1; i <= count; i++ {
		head := fmt.Sprintf("package p\nimport (\"os\"; \"sync\"; below \"m/p%d\")\nvar Next Queue0\n", i/2)
		err = errors.Join(err, write(filepath.Join(b.dir, fmt.Sprint("p", i), "p.go"), head+text))
	}
	return err
}

func (b *bench) printScale() error {
	fmt.Println("| generated code | own cache empty | one function edited | nothing changed |\n|---|--:|--:|--:|")
	for _, shape := range []struct {
		name  string
		lines int
	}{{"module", 100_000}, {"module", 1_000_000}, {"function", 2_000}, {"function", 20_000}} {
		err := b.generate(shape.lines, shape.name == "function")
		first, errFirst := b.compare(false, nil, b.seqvet("SEQVET_CACHE"))
		again, errAgain := b.compare(false, b.editor(), b.seqvet(), b.seqvet())
		if err := errors.Join(err, errFirst, errAgain); err != nil {
			return err
		}
		fmt.Printf("| a %s of %d lines | %v | %v | %v |\n", shape.name, shape.lines, first[0], again[0], again[1])
	}
	return nil
}
