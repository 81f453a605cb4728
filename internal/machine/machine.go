// Package machine finds how much memory this process may use.
package machine

import "fmt"

// Limit is the tightest bound on the memory of the process.
type Limit struct {
	// Bytes includes any swap space. 0: no bound is known.
	Bytes int64
	// Holder names what sets the bound, as the subject of a sentence: "this machine".
	Holder string
}

// Memory returns the limit. Other processes may be using a part of it.
func Memory() Limit { return memory() }

// tighter returns the lower of two limits, of those that are known.
func tighter(a, b Limit) Limit {
	if a.Bytes <= 0 || b.Bytes > 0 && b.Bytes < a.Bytes {
		return b
	}
	return a
}

// Size formats a number of bytes, as in "6.0 GiB".
func Size(bytes int64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}
