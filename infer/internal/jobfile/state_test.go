package jobfile

import (
	"bytes"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzState(f *testing.F) {
	f.Add(`{"format":"nmtx-job","version":1,"settings":{"beam":"5"},` +
		`"names":["a","b/c"],"shards":2,"shard":1,"sizes":[1,0]}` + "\nx")
	f.Fuzz(func(t *testing.T, content string) {
		s, _, err := readState(strings.NewReader(content))
		if err != nil {
			return
		}
		const separator = string(filepath.Separator)
		for _, name := range s.Names {
			path := Target{Path: "out"}.File(name)
			if !strings.HasPrefix(path+separator, "out"+separator) {
				t.Fatalf("%q leaves the folder", name)
			}
		}
		var written bytes.Buffer
		if err := s.write(&written); err != nil {
			t.Fatal(err)
		}
		again, _, err := readState(&written)
		if err != nil || again.differences(s.Job) != nil || s.size() < 0 {
			t.Fatalf("it reads back with %v, %v", again.differences(s.Job), err)
		}
	})
}

func TestTheFlagsOfEarlierVersionsBecomeFields(t *testing.T) {
	for flags, want := range map[string]Settings{
		`"beam":"5","format":"jsonl"`:            {"Beam": "5", "JSON": "true", "NoProtect": "true"},
		`"protect":"on","ban-unk":"true"`:        {"BanUnknown": "true"},
		`"protect":"on --protect a --protect b"`: {"Protect": "a" + ValueSeparator + "b"},
	} {
		line := `{"format":"nmtx-job","version":1,"settings":{` + flags + `},"names":[""],"sizes":[0]}` + "\n"
		if s, _, err := readState(strings.NewReader(line)); err != nil || !maps.Equal(s.Settings, want) {
			t.Errorf("%s: got %v, %v", flags, s.Settings, err)
		}
	}
}
