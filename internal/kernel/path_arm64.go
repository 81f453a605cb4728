package kernel

func nativePaths() []path {
	return []path{{name: "neon", routines: routinesNEON, tiles: tilesNEON, width: 16, depth: 256, peak: peakNEON}}
}
