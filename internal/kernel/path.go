package kernel

import (
	"fmt"
	"strings"
)

// PathVariable names the environment variable with which users force a path.
const PathVariable = "NMTX_KERNEL"

// path is the set of kernels for one instruction set.
type path struct {
	name string
	routines
	// tiles[r-1] computes r rows by width columns; pairTiles does so in bfloat16, and may be nil.
	tiles, pairTiles []func(*tileArgs)
	width            int
	// wholePairTiles says that each of pairTiles computes as many rows as the last, and pairDepthStep, unless it is 0,
	// that they take only multiples of that depth.
	wholePairTiles bool
	pairDepthStep  int
	// slowPairs says that pairTiles take longer than tiles do for the same product.
	slowPairs bool
	// depth is the most words that one tile call sums over.
	depth int
	// transpose8 turns 8 rows of n words, n a positive multiple of 8, into n rows of 8. It may be nil.
	transpose8 func(dst *float32, dstBytes int, src *float32, srcBytes, n int)
	// peak and pairPeak run n rounds of peakRound vector multiplications. They may be nil.
	peak, pairPeak func(n int)
}

// Paths lists the paths that this CPU can run, the fastest first.
func Paths() []string {
	var names []string
	for _, p := range paths() {
		names = append(names, p.name)
	}
	return names
}

func paths() []path { return append(nativePaths(), plainPath()) }

func findPath(name string) (path, error) {
	for _, p := range paths() {
		if name == "" || name == p.name {
			return p, nil
		}
	}
	return path{}, fmt.Errorf("%s=%s: this CPU can run %s", PathVariable, name, strings.Join(Paths(), ", "))
}
