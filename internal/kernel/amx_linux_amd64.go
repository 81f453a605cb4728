package kernel

import "golang.org/x/sys/unix"

// requestTiles asks Linux to let this process use the tile registers, whose state makes signal frames larger.
func requestTiles() bool {
	const archRequestPermission, tileData = 0x1023, 18
	_, _, errno := unix.Syscall(unix.SYS_ARCH_PRCTL, archRequestPermission, tileData, 0)
	return errno == 0
}
