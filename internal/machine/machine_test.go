package machine

import (
	"runtime"
	"testing"
	"testing/fstest"
)

func TestCgroupLimitIsTheLeastOnTheWayUp(t *testing.T) {
	const swap = 50
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   int64
	}{
		"no files":  {"0::/a\n", nil, 0},
		"unlimited": {"0::/a\n", map[string]string{"a/memory.max": "max\n"}, 0},
		"parent":    {"0::/a/b\n", map[string]string{"a/b/memory.max": "900\n", "a/memory.max": "600\n"}, 650},
		"no swap":   {"0::/\n", map[string]string{"memory.max": "600\n", "memory.swap.max": "0\n"}, 600},
		"version 1 in a container": {"5:cpu:/x\n4:memory:/docker/1f\n", map[string]string{
			"memory/memory.limit_in_bytes": "600\n", "memory/memory.memsw.limit_in_bytes": "620\n",
		}, 620},
		"version 1 unlimited": {"4:memory:/\n", map[string]string{
			"memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, 0},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}}
		for path, content := range c.files {
			root["sys/fs/cgroup/"+path] = &fstest.MapFile{Data: []byte(content)}
		}
		if got := cgroupLimit(root, swap).Bytes; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestLinuxKnowsALimit(t *testing.T) {
	if limit := Memory(); runtime.GOOS == "linux" && (limit.Bytes < 1<<20 || limit.Holder == "") {
		t.Errorf("got %+v", limit)
	}
}
