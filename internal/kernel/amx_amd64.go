package kernel

import (
	"slices"
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	amxHeight = 32
	amxDepth  = 16 // the number of words in a row of a tile register
)

// tileConfig is the operand of LDTILECFG. It selects palette 1, and gives each of the eight tile registers
// 64 bytes a row (16-bit fields from byte 16) and 16 rows (from byte 48).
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
	amx.bf16Tiles = slices.Repeat([]func(*tileArgs){tileAMX}, amxHeight)
	amx.fixedBF16Height = true
	amx.bf16DepthStep = amxDepth
	amx.slowBF16 = false
	amx.bf16Peak = nil
	return amx
}
