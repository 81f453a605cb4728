// Package field lets a library's messages name the fields of its options, and lets each interface spell those
// names in its own way: a Go program reads "Beam is 0", and the command line "--beam is 0".
package field

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Name is a field of an options struct, as Go spells it. As an argument of [Errorf] or [Speller.Sprintf] it takes %s.
type Name string

// Speller returns what an interface calls a field. The nil Speller keeps Go's names.
type Speller func(Name) string

// Sprintf is fmt.Sprintf with each Name spelled, also inside the arguments that are errors.
func (spell Speller) Sprintf(format string, args ...any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Name:
			if spell != nil {
				args[i] = spell(arg)
			}
		case error:
			args[i] = errors.New(spell.Message(arg))
		}
	}
	return fmt.Errorf(format, args...).Error()
}

// Message returns the text of err with each Name spelled, however the errors that hold them were wrapped.
func (spell Speller) Message(err error) string {
	var wrapped []error
	switch err := err.(type) {
	case *Error:
		return spell.Sprintf(err.format, err.args...)
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	case interface{ Unwrap() error }:
		wrapped = []error{err.Unwrap()}
	}
	message := err.Error()
	for _, inner := range wrapped {
		if inner != nil {
			message = strings.Replace(message, inner.Error(), spell.Message(inner), 1)
		}
	}
	return message
}

// Error is an error whose message names fields.
type Error struct {
	plain  error
	format string
	args   []any
}

// Errorf is fmt.Errorf for a message with arguments of type Name.
func Errorf(format string, args ...any) error {
	return &Error{fmt.Errorf(format, args...), format, args}
}

func (e *Error) Error() string { return e.plain.Error() }

// Unwrap leads to the errors that the message wraps with %w.
func (e *Error) Unwrap() error { return e.plain }
