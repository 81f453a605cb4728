package corpus

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"nmtx/internal/format/pairs"
	"nmtx/internal/lines"
)

// Pair is a sentence and its translation, as a file has them.
type Pair struct {
	Source, Target string
	// Labels has its line of each factor's file.
	Labels []string
	// Line is its place in its file, from 1. Table names that file, if it holds both languages.
	Line  int
	Table string
	// Lacking marks a row without one of the languages, and Damaged one with an invalid character.
	Lacking, Damaged bool
	// Context and Category are the key and the plural category of a program's message, if they are known.
	Context, Category string
}

// EachPair yields the pairs of o.Train as text, without keeping them. It stops at the first error,
// which may be one of yield. Of o.Text it uses only the languages.
func EachPair(ctx context.Context, o Options, yield func(Pair) error) error {
	if o.Train.Table != "" {
		return o.eachTable(ctx, yield)
	}
	if pairs.IsKeyed(o.Train.Source) && pairs.IsKeyed(o.Train.Target) && len(o.Train.Labels) == 0 && !o.Legacy {
		return o.eachOfCouple(ctx, pairs.Couple{Sources: []string{o.Train.Source}, Target: o.Train.Target}, yield)
	}
	files, err := lines.OpenParallel(o.Encoding, o.Train.Source, o.Train.Target)
	if err != nil {
		return err
	}
	defer func() { _ = files.Close() }()
	files.RefuseEmpty = true
	labelFiles, err := openLabels(o.Train.Labels, o.Encoding)
	if err != nil {
		return err
	}
	defer labelFiles.close()
	for {
		lines, err := files.Read(ctx)
		if errors.Is(err, io.EOF) {
			return labelFiles.checkNoneIsLeft()
		}
		if err != nil {
			return err
		}
		if !files.Complete() {
			continue // a blank line after the end of the other file
		}
		pair := Pair{Source: lines[0], Target: lines[1], Line: files.File(0).Line()}
		for _, file := range labelFiles {
			line, err := readLabelLine(file, strings.TrimSpace(pair.Source) != "")
			if err != nil {
				return err
			}
			pair.Labels = append(pair.Labels, line)
		}
		if err := yield(pair); err != nil {
			return err
		}
	}
}

// Paths lists the files.
func (f Files) Paths() []string {
	paths := slices.Concat([]string{f.Source, f.Target, f.Table}, f.MoreTables, f.Labels)
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Pipe returns the first of the files that can be read only once, or "".
func (f Files) Pipe() string {
	for _, path := range f.Paths() {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return path
		}
	}
	return ""
}
