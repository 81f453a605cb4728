//go:build !linux

package kernel

// requestTiles declines, since the AMX kernel has run only under Linux.
func requestTiles() bool { return false }
