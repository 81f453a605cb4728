package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHugePages(s []float32) {
	const hugePage = 2 << 20
	if 4*len(s) < hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), 4*len(s))
	skip := -uintptr(unsafe.Pointer(&s[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // advice only: small pages work too
}
