// Package review finds the faults of a translation that can be told without knowing what it means.
package review

import "math/bits"

// Flags is a set of reasons for a person to review a translation.
type Flags uint

// The flags. Users see the names that Names returns.
const (
	Number Flags = 1 << iota
	Repetition
	Short
	Long
	Unknown
	Placeholder
	Term
	Tense
)

var names = []string{"number", "repetition", "short", "long", "unknown", "placeholder", "term", "tense"}

// Names lists the flags in a fixed order. It returns nil for none.
func (f Flags) Names() []string {
	var list []string
	for i, name := range names {
		if f&(1<<i) != 0 {
			list = append(list, name)
		}
	}
	return list
}

// Count returns the number of flags.
func (f Flags) Count() int { return bits.OnesCount(uint(f)) }
