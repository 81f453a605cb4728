package align

import (
	"math/bits"
	"sync"
)

// fixed is an expected count in units of 2⁻²⁴. Unlike floats, integers have the same sum in any order.
type fixed int64

func toFixed(x float64) fixed  { return fixed(x * (1 << 24)) }
func (f fixed) float() float64 { return float64(f) / (1 << 24) }

// A tally gathers the expected links of one pass, in a row for each source unit (a word or a stem).
type tally []struct {
	sync.Mutex
	counts map[int32]fixed
}

// A linkCount is the expected count of the links to one target unit.
type linkCount struct {
	target int32
	count  fixed
}

func (t tally) add(source int32, linkCounts []linkCount) {
	row := &t[source]
	row.Lock()
	defer row.Unlock()
	if row.counts == nil {
		row.counts = map[int32]fixed{}
	}
	for _, s := range linkCounts {
		row.counts[s.target] += s.count
	}
}

// A table holds the counts of a finished tally, laid out for fast look-up. Alignment by agreement gives both
// directions the same counts, so one look-up serves both.
type table struct {
	rows           []row
	source, target []fixed // the links of each unit
}

// row is a hash table with linear probing, at most half full. Its length is a power of two.
type row []slot

type slot struct {
	key   int32 // the target unit plus 1; 0 in a free slot
	count float32
}

// finish empties the tally into a table.
func (t tally) finish(targets int) table {
	done := table{
		rows:   make([]row, len(t)),
		source: make([]fixed, len(t)),
		target: make([]fixed, targets),
	}
	for source := range t {
		r := make(row, 1<<bits.Len(uint(2*len(t[source].counts))))
		for target, count := range t[source].counts {
			done.source[source] += count
			done.target[target] += count
			*r.find(target) = slot{target + 1, float32(count.float())}
		}
		done.rows[source] = r
		t[source].counts = nil
	}
	return done
}

// find returns the target's slot, or else a free one, whose count is 0.
func (r row) find(target int32) *slot {
	const fibonacciHash = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
	for at := uint64(target) * fibonacciHash >> 32; ; at++ {
		s := &r[at&uint64(len(r)-1)]
		if s.key == target+1 || s.key == 0 {
			return s
		}
	}
}
