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
	sparse sparseKernels
	// tiles[r-1] computes r rows by width columns of a product. bf16Tiles, which may be nil, does so in bfloat16.
	tiles, bf16Tiles []func(*tileArgs)
	width            int
	// fixedBF16Height says that every bfloat16 tile computes len(bf16Tiles) rows, however few are wanted.
	fixedBF16Height bool
	// bf16DepthStep, unless it is 0, is the number of words that a bfloat16 tile's depth must be a multiple of.
	bf16DepthStep int
	// slowBF16 says that a product takes longer in bfloat16 than in float32.
	slowBF16 bool
	// depth is the greatest depth of one call of a tile, in words. It keeps a panel in the cache.
	depth int
	// transpose8 transposes src, [8, n], into dst, [n, 8], where n is a positive multiple of 8. It may be nil.
	transpose8 func(dst *float32, dstBytes int, src *float32, srcBytes, n int)
	// peak and bf16Peak run n rounds of peakRound vector multiplications. They may be nil.
	peak, bf16Peak func(n int)
	// inference holds the kernels of translation. It is nil if the CPU lacks an instruction that they need.
	inference *inference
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
