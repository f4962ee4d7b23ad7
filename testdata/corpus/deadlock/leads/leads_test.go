package leads

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestLeavesSender(t *testing.T) {
	done := make(chan int)
	go func() { done <- 1 }() // lead `sending on done`
}

func TestTimeoutIsFatal(t *testing.T) {
	done := make(chan bool)
	go func() { done <- true }()
	select {
	case <-done:
	case <-time.After(time.Second):
		t.Fatal("timeout")
	}
}

func TestHangsOnError(t *testing.T) {
	done := make(chan bool)
	go func() {
		if _, err := time.Parse(time.Kitchen, t.Name()); err != nil {
			t.Error(err)
			return
		}
		done <- true
	}()
	<-done // lead `TestHangsOnError blocks for ever`
}

func TestAlwaysHangs(t *testing.T) {
	done := make(chan bool)
	go func() { done <- true }()
	<-done
	<-done // want `TestAlwaysHangs blocks for ever`
}

func TestOrderedBySleep(t *testing.T) {
	ready := make(chan bool)
	go func() {
		time.Sleep(time.Second)
		select {
		case ready <- true:
		default:
		}
	}()
	<-ready // lead `blocks for ever receiving from ready`
}

func TestOrderedByTimer(t *testing.T) {
	var calls atomic.Int32
	done := make(chan bool)
	go func() {
		<-time.After(time.Second)
		if calls.Load() > 0 {
			close(done)
		}
	}()
	calls.Add(1)
	<-done // lead `blocks for ever receiving from done`
}
