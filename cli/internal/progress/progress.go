// Package progress shows how far a job has come: a bar on a terminal, and plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	// barInterval is the least time between two updates on a terminal. Elsewhere that is a tenth of the time so far,
	// within bounds, so that a short job shows progress and a long one does not flood its log.
	barInterval                      = 100 * time.Millisecond
	minLineInterval, maxLineInterval = 2 * time.Second, 30 * time.Second

	// The bar's size in columns. Where there is no room for the narrowest, only the text is shown.
	narrowestBar = 5
	widestBar    = 30
	// defaultColumns is the width of a terminal that does not tell its own.
	defaultColumns = 80

	// eraseRest makes a terminal erase from the cursor to the end of the line.
	eraseRest = "\x1b[K"
)

// Display writes messages and progress to one stream. It is used by one goroutine at a time.
type Display struct {
	out io.Writer
	// width returns the terminal's columns. It is nil if out is no terminal.
	width   func() int
	now     func() time.Time
	started time.Time
	shown   time.Time // when progress was last shown
	drawn   bool      // whether the bar is on the screen
}

// New returns a display on out.
func New(out io.Writer) *Display {
	d := &Display{out: out, now: time.Now, started: time.Now(), shown: time.Now()}
	if IsTerminal(out) {
		d.width = func() int { return columns(out.(*os.File)) }
	}
	return d
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func columns(terminal *os.File) int {
	width, _, err := term.GetSize(int(terminal.Fd()))
	if err != nil || width <= 0 {
		return defaultColumns
	}
	return width
}

// Printf removes the bar, and writes a line that stays on the screen.
func (d *Display) Printf(format string, args ...any) {
	d.Close()
	fmt.Fprintln(d.out, Printable(fmt.Sprintf(format, args...)))
}

// Printable escapes the control characters in a message, but for tabs and line feeds. A message may quote a file's
// name or content, and a terminal would obey the escape codes in those.
func Printable(message string) string {
	return controls.ReplaceAllStringFunc(message, func(c string) string { return strings.Trim(strconv.Quote(c), `"`) })
}

var controls = regexp.MustCompile(`[^\P{Cc}\t\n]`)

// Update shows that done of total steps are done, with details in ASCII, unless it has just done so.
// A total of 0 is one that is not known.
func (d *Display) Update(done, total int, left time.Duration, format string, args ...any) {
	interval := min(max(d.now().Sub(d.started)/10, minLineInterval), maxLineInterval)
	if d.width != nil {
		interval = barInterval
	}
	if d.now().Sub(d.shown) < interval {
		return
	}
	d.shown = d.now()
	line := fmt.Sprintf(format, args...)
	if total > 0 {
		line = fmt.Sprintf("%d%% %s, %v left", 100*done/total, line, left.Round(time.Second))
	}
	if d.width == nil {
		fmt.Fprintln(d.out, line)
		return
	}
	room := d.width() - 1 // a full row would wrap
	size := min(room-len(line)-len("[] "), widestBar)
	if size >= narrowestBar && total > 0 {
		filled := size * done / total
		line = "[" + strings.Repeat("#", filled) + strings.Repeat("-", size-filled) + "] " + line
	}
	fmt.Fprintf(d.out, "\r%.*s"+eraseRest, room, line)
	d.drawn = true
}

// Close removes the bar.
func (d *Display) Close() {
	if d.drawn {
		fmt.Fprint(d.out, "\r"+eraseRest)
		d.drawn = false
	}
}
