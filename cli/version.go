package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// commit is set by make, since Go records none where GOFLAGS says so.
var commit string

// version names the commit that the program was built from.
func version() string {
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			settings[s.Key] = s.Value
		}
	}
	text := "commit " + cmp.Or(commit, settings["vcs.revision"], "unknown")
	if commit == "" && settings["vcs.modified"] == "true" {
		text += "-dirty"
	}
	if settings["CGO_ENABLED"] == "0" {
		text += ", without cgo: it cannot translate"
	}
	return fmt.Sprintf("%s (%s, %s/%s)", text, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
