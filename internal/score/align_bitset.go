package score

import "math/bits"

// A bitset holds 64 bits in each number, the lowest first.
type bitset []uint64

// bitsetLength returns how many numbers hold n bits.
func bitsetLength(n int) int { return (n + 63) / 64 }

func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 == 1 }

func (b bitset) set(i int) { b[i/64] |= 1 << (i % 64) }

// nextClear returns the first clear bit from i on. If there is none before end, it returns end or more.
func (b bitset) nextClear(i, end int) int {
	for ; i < end; i += 64 - i%64 {
		if free := ^b[i/64] >> (i % 64); free != 0 {
			return i + bits.TrailingZeros64(free)
		}
	}
	return end
}

// previousClear returns the last clear bit up to i. If there is none from first on, it returns less than first.
func (b bitset) previousClear(i, first int) int {
	for ; i >= first; i -= i%64 + 1 {
		if free := ^b[i/64] << (63 - i%64); free != 0 {
			return i - bits.LeadingZeros64(free)
		}
	}
	return first - 1
}
