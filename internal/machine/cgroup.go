package machine

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// cgroupLimit returns the least limit of the process's control group and of those above it, in versions 1 and 2.
// root is Linux's file system, and swap the size of the machine's swap space.
func cgroupLimit(root fs.FS, swap int64) (limit Limit) {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it, no limit is known
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		if controllers != "" && !strings.Contains(controllers, "memory") {
			continue
		}
		// A container may see its own group as the top one, so each folder on the way up is tried.
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			folder := path.Join("sys/fs/cgroup", controllers, group)
			limit = tighter(limit, Limit{groupBytes(root, folder, swap), "this process's cgroup"})
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// groupBytes returns the memory and the swap space that one group may use, or 0 if it has no limit.
func groupBytes(root fs.FS, folder string, swap int64) int64 {
	read := func(name string) (bytes int64, isSet bool) {
		text, _ := fs.ReadFile(root, path.Join(folder, name))
		bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
		const unlimited = 1 << 60 // version 1 writes a huge number, where version 2 writes "max"
		return bytes, err == nil && bytes < unlimited
	}
	if bytes, isSet := read("memory.max"); isSet {
		if most, isSet := read("memory.swap.max"); isSet {
			swap = min(swap, most)
		}
		return bytes + swap
	}
	if bytes, isSet := read("memory.limit_in_bytes"); isSet {
		if withSwap, isSet := read("memory.memsw.limit_in_bytes"); isSet {
			return min(bytes+swap, withSwap)
		}
		return bytes + swap
	}
	return 0
}
