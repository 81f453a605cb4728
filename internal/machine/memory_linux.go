package machine

import (
	"os"

	"golang.org/x/sys/unix"
)

func memory() (limit Limit) {
	var system unix.Sysinfo_t
	_ = unix.Sysinfo(&system) // zeros mean that no bound is known
	swap := int64(system.Totalswap) * int64(system.Unit)
	limit = Limit{int64(system.Totalram)*int64(system.Unit) + swap, "this machine"}
	limit = tighter(limit, cgroupLimit(os.DirFS("/"), swap))
	limit = tighter(limit, resourceLimit(unix.RLIMIT_AS, "this process's ulimit -v"))
	return tighter(limit, resourceLimit(unix.RLIMIT_DATA, "this process's ulimit -d"))
}

func resourceLimit(resource int, holder string) Limit {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return Limit{}
	}
	return Limit{int64(limit.Cur), holder}
}
