package importcmd

import (
	"time"

	"nmtx/cli/internal/progress"
)

// announcedBytes is the size from which a download gets a line of its own.
const announcedBytes = 5_000_000

// ShowDownloads returns the Options.Progress that draws on a display.
func ShowDownloads(display *progress.Display) func(file string, done, total int64) {
	var (
		current   string
		started   time.Time
		firstByte int64 // more than 0 if the download was resumed
	)
	return func(file string, done, total int64) {
		if file != current || done < firstByte {
			current = file
			started = time.Now()
			firstByte = done
			if total >= announcedBytes {
				display.Printf("downloading %s, %.0f MB", file, float64(total)/1e6)
			}
		}
		if done == firstByte {
			return
		}
		left := time.Duration(float64(time.Since(started)) * float64(total-done) / float64(done-firstByte))
		display.Update(int(done/1000), int(total/1000), left, "%d of %d MB", done/1e6, total/1e6)
	}
}
