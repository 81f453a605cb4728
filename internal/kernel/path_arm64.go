package kernel

import "golang.org/x/sys/cpu"

func nativePaths() []path {
	neon := path{name: "neon", routines: routinesNEON, tiles: tilesNEON, width: 16, depth: 256, peak: peakNEON}
	neon.sparse = sparseNEON
	if cpu.ARM64.HasASIMDDP {
		neon.inference = &inferenceNEON
	}
	return []path{neon}
}
