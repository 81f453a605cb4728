//go:build !linux

package machine

// macOS and Windows grow their swap space as it is needed, so the size of the memory is no bound there.
func memory() Limit { return Limit{} }
