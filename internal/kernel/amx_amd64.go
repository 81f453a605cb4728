package kernel

import (
	"slices"
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	amxHeight = 32
	amxDepth  = 16 // the words of a row of a tile register
)

// tileConfig is what LDTILECFG reads: palette 1, then the bytes of each register's row as 16 bits, and then its rows.
var tileConfig = [64]byte{ //nolint:unused // the assembly reads it
	0:  1,
	16: 64, 18: 64, 20: 64, 22: 64, 24: 64, 26: 64, 28: 64, 30: 64,
	48: 16, 49: 16, 50: 16, 51: 16, 52: 16, 53: 16, 54: 16, 55: 16,
}

var hasAMX = sync.OnceValue(func() bool { return cpu.X86.HasAMXTile && cpu.X86.HasAMXBF16 && requestTiles() })

// withAMX returns the AVX-512 path with its bfloat16 products in tile registers.
func withAMX(avx512 path) path {
	amx := avx512
	amx.name = "amx"
	amx.pairTiles = slices.Repeat([]func(*tileArgs){tileAMX}, amxHeight)
	amx.wholePairTiles = true
	amx.pairDepthStep = amxDepth
	amx.slowPairs = false
	amx.pairPeak = nil
	return amx
}
