package lines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Parallel reads files in step, such as a text and its translation. Each of the other files must have
// a line for each line of the first. Any file may end in blank lines that the others lack, since those
// cannot shift a pair.
type Parallel struct {
	// RefuseEmpty makes a file without a line an error.
	RefuseEmpty bool
	// IsBlank, if set, says which lines of a file may be surplus. If it is nil, only lines of white space may be.
	IsBlank func(file int, line string) bool

	readers []*Reader
	lines   []string // the last line of each file
	ended   []bool
}

// NewParallel reads the given files, of which there is at least one, in step.
func NewParallel(readers ...*Reader) *Parallel {
	return &Parallel{readers: readers, lines: make([]string, len(readers)), ended: make([]bool, len(readers))}
}

// OpenParallel opens the files at paths. The encoding is as for [Open].
func OpenParallel(encoding string, paths ...string) (*Parallel, error) {
	var readers []*Reader
	for _, path := range paths {
		reader, err := Open(path, encoding)
		if err != nil {
			_ = NewParallel(readers...).Close()
			return nil, err
		}
		readers = append(readers, reader)
	}
	return NewParallel(readers...), nil
}

// Read returns the next line of each file, or io.EOF once all have ended. The next Read reuses the slice.
//
// Surplus blank lines are returned too, with "" for each file that has ended: see [Parallel.Ended] and
// [Parallel.Complete]. A surplus line with text is the error of [UnequalLines].
func (p *Parallel) Read(ctx context.Context) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	allEnded := true
	for i, reader := range p.readers {
		line, err := reader.Read()
		p.lines[i] = line
		p.ended[i] = errors.Is(err, io.EOF)
		if err != nil && !p.ended[i] {
			return nil, err
		}
		allEnded = allEnded && p.ended[i]
	}
	for _, reader := range p.readers {
		if p.RefuseEmpty && reader.Line() == 0 {
			return nil, fmt.Errorf("%s is empty", reader.Name())
		}
	}
	if allEnded {
		return nil, io.EOF
	}
	for i := 1; i < len(p.readers); i++ {
		if p.ended[i] && p.hasText(0) || p.ended[0] && p.hasText(i) {
			return nil, countUnequal(ctx, p.readers[0], p.readers[i])
		}
	}
	return p.lines, nil
}

// Ended reports whether a file had no line for the last Read. Files are numbered from 0.
func (p *Parallel) Ended(file int) bool { return p.ended[file] }

// Complete reports whether every file had a line for the last Read.
func (p *Parallel) Complete() bool { return !slices.Contains(p.ended, true) }

// File returns the reader of a file, for its name and its line number.
func (p *Parallel) File(file int) *Reader { return p.readers[file] }

// Close closes every file, as [Reader.Close] does.
func (p *Parallel) Close() error {
	var errs []error
	for _, reader := range p.readers {
		errs = append(errs, reader.Close())
	}
	return errors.Join(errs...)
}

// hasText reports whether the last Read found more than a blank line in a file.
func (p *Parallel) hasText(file int) bool {
	switch {
	case p.ended[file]:
		return false
	case p.IsBlank != nil:
		return !p.IsBlank(file, p.lines[file])
	}
	return strings.TrimSpace(p.lines[file]) != ""
}

// countUnequal reads two files to their ends, so that the error can say how many lines each has.
func countUnequal(ctx context.Context, first, second *Reader) error {
	for _, reader := range []*Reader{first, second} {
		var err error
		for err == nil {
			_, err = reader.Read()
			err = cmp.Or(ctx.Err(), err)
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return UnequalLines(first.Name(), first.Line(), second.Name(), second.Line())
}

// UnequalLines is the error for files that are read in step, when one has text after the end of the other.
func UnequalLines(first string, firstLines int, second string, secondLines int) error {
	return fmt.Errorf("%s has %d lines and %s has %d; each line of one must go with the same line of the other",
		first, firstLines, second, secondLines)
}
