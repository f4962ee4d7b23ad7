// Package heap paces the garbage collector for a run whose cost in memory is its
// peak. Collecting below a size that the heap has had, or is about to have, costs
// time and saves nothing. Above that size it is given little slack.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

var pace struct {
	sync.Mutex
	slack   uint64 // in percent; 0 while the runtime is left alone
	ceiling uint64 // the size at which to collect
}

// Pace lets the heap grow to slack percent above the most that was ever live. GOGC or GOMEMLIMIT overrides it.
func Pace(slack uint64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const smallHeap = 64 << 20
	pace.slack = slack
	Expect(smallHeap)
	afterEachCollection()
}

func afterEachCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		Expect(0)
		afterEachCollection()
	}, struct{}{})
}

// Expect says that the heap will have to grow to this size.
func Expect(bytes uint64) {
	pace.Lock()
	defer pace.Unlock()
	if pace.slack == 0 {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	const firstGoal = 4 << 20 // the runtime's, which it scales by the percentage
	live := sample[0].Value.Uint64()
	pace.ceiling = max(pace.ceiling, bytes, live+live*pace.slack/100)
	debug.SetGCPercent(int(100 * (pace.ceiling - live) / max(live, firstGoal)))
}
