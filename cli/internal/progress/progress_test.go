package progress

import (
	"strings"
	"testing"
	"time"
)

// show makes ten updates, a given time apart, and then prints a line.
func show(width func() int, apart time.Duration) string {
	var out strings.Builder
	d := New(&out)
	clock := d.shown
	d.width = width
	d.now = func() time.Time { return clock }
	for step := 1; step <= 10; step++ {
		clock = clock.Add(apart)
		d.Update(step, 10, time.Duration(10-step)*time.Minute, "loss %d", step)
	}
	d.Printf("done")
	return out.String()
}

func TestAFileGetsAPlainLineEveryFewSeconds(t *testing.T) {
	if got := show(nil, 400*time.Millisecond); got != "50% loss 5, 5m0s left\n100% loss 10, 0s left\ndone\n" {
		t.Errorf("got %q", got)
	}
}

func TestAfterAnHourAFileGetsALineEveryHalfMinute(t *testing.T) {
	var out strings.Builder
	d := New(&out)
	clock := d.started.Add(time.Hour)
	d.now = func() time.Time { return clock }
	for range 90 {
		d.Update(1, 2, 0, "")
		clock = clock.Add(time.Second)
	}
	if got := strings.Count(out.String(), "\n"); got != 3 {
		t.Errorf("got %d lines", got)
	}
}

func TestEscapeCodesDoNotReachTheTerminal(t *testing.T) {
	if got := Printable("a\x1b[2J\r\u009b\té\n"); got != `a\x1b[2J\r\u009b`+"\té\n" {
		t.Errorf("got %q", got)
	}
}

func TestATerminalGetsABarThatFitsAndIsErased(t *testing.T) {
	got := show(func() int { return 35 }, time.Second)
	const halfway = "\r[#####-----] 50% loss 5, 5m0s left\x1b[K\r"
	if !strings.Contains(got, halfway) || !strings.HasSuffix(got, "\r\x1b[Kdone\n") {
		t.Errorf("got %q", got)
	}
	for width := 1; width < 90; width++ {
		shown := show(func() int { return width }, time.Second)
		for row := range strings.SplitSeq(strings.TrimSuffix(shown, "done\n"), "\r") {
			if len(row)-len(eraseRest) >= width {
				t.Fatalf("%q wraps at %d columns", row, width)
			}
		}
	}
}
