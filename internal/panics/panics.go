// Package panics turns a panic into an error, so that a fault in nmtx ends in one message and not in a stack dump.
package panics

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Error is a panic that was caught.
type Error struct {
	Value any
	// Place is the function, file and line that panicked.
	Place string
}

func (e *Error) Error() string {
	return fmt.Sprintf("internal error in %s: %v; this is a fault of nmtx, so please report it with the command line",
		e.Place, e.Value)
}

// Catch calls f, and returns its error, or an *Error if it panics. A panic can be caught only in its own
// goroutine. To pass one on to another, panic there with the *Error, which keeps its place.
func Catch(f func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Error:
			err = value
		default:
			err = &Error{Value: value, Place: place()}
		}
	}()
	return f()
}

// place returns the innermost caller below the runtime's own frames, while a panic is under way.
func place() string {
	const ownFrames = 3 // Callers, place and the deferred function
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") ||
			strings.HasPrefix(frame.Function, "internal/runtime/")
		if !inRuntime || !more {
			return fmt.Sprintf("%s (%s:%d)", frame.Function, path.Base(frame.File), frame.Line)
		}
	}
}
