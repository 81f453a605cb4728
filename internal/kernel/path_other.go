//go:build !amd64 && !arm64

package kernel

func nativePaths() []path { return nil }

func pause() {}

func prefetch([]float32) {}
