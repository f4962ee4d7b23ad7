package driver

import (
	"cmp"
	"os"
	"runtime"
	"slices"
)

// schedule calls work for each node that is read from source, on all cores, once
// its prerequisites are done. The node with the most source waiting on it goes
// first, and a node's types are dropped when nothing is left that needs them.
func schedule(nodes []*node, work func(*node), progress func(done, total int)) {
	waiting, needs, users := map[*node]int{}, map[*node][]*node{}, map[*node][]*node{}
	var ready []*node
	total := 0
	for _, n := range nodes {
		if !n.source {
			continue
		}
		for _, need := range n.prerequisites() {
			if need.source {
				waiting[n]++
				needs[n], users[need] = append(needs[n], need), append(users[need], n)
			}
		}
		if total++; waiting[n] == 0 {
			ready = append(ready, n)
		}
	}
	urgency, served := map[*node]int64{}, map[*node]int{}
	var weigh func(n *node) int64
	weigh = func(n *node) int64 {
		if _, ok := urgency[n]; !ok {
			urgency[n] = 0
			for _, user := range users[n] {
				urgency[n] = max(urgency[n], weigh(user))
			}
			urgency[n] += n.size()
		}
		return urgency[n]
	}
	// Facts are looked up through all imports, so a node is kept until its users are dropped.
	var drop func(n *node)
	drop = func(n *node) {
		n.forget()
		for _, need := range needs[n] {
			if served[need]++; served[need] == len(users[need]) {
				drop(need)
			}
		}
	}

	finished := make(chan *node)
	for running, done := 0, 0; running > 0 || len(ready) > 0; {
		slices.SortFunc(ready, func(a, b *node) int { return cmp.Compare(weigh(b), weigh(a)) })
		for ; running < runtime.GOMAXPROCS(0) && len(ready) > 0; running, ready = running+1, ready[1:] {
			go func(n *node) { work(n); finished <- n }(ready[0])
		}
		n := <-finished
		running, done = running-1, done+1
		for _, user := range users[n] {
			if waiting[user]--; waiting[user] == 0 {
				ready = append(ready, user)
			}
		}
		if len(users[n]) == 0 {
			drop(n)
		}
		if progress != nil {
			progress(done, total)
		}
	}
}

// size returns the bytes of source that are to be read for the node.
func (n *node) size() (bytes int64) {
	if n.standIn != nil {
		return 0
	}
	for _, name := range n.abs(n.GoFiles) {
		if info, err := os.Stat(name); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}
