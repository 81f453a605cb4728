package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version names the commit that the program was built from.
func version() string {
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			settings[s.Key] = s.Value
		}
	}
	commit := "commit " + cmp.Or(settings["vcs.revision"], "unknown")
	if time := settings["vcs.time"]; time != "" {
		commit += " of " + time
	}
	if settings["vcs.modified"] == "true" {
		commit += ", with changes"
	}
	if settings["CGO_ENABLED"] == "0" {
		commit += ", without cgo: it cannot translate"
	}
	return fmt.Sprintf("%s (%s, %s/%s)", commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
