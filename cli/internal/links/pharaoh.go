// Package links aligns files of text, and reads, writes and scores word links in Pharaoh format.
//
// A file has a line for each sentence pair. On it, "2-5" links source word 2 to target word 5, counted
// from 0. A gold file may count from 1, and marks a link that is only possible as "2p5" or "2?5".
package links

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/lines"
	"nmtx/models/align"
)

// Size is how many tokens the two sentences of a pair have.
type Size struct{ Source, Target int }

// Read returns the links of each pair, sorted and without repeats, as align.Corpus.Align does. The file
// must have a line for each of sizes, and every link must lie within its pair.
func Read(ctx context.Context, path string, sizes []Size) ([][]align.Link, error) {
	lines, err := readLines(ctx, path)
	if err != nil {
		return nil, err
	}
	lines = trimBlankEnd(lines, len(sizes))
	if len(lines) != len(sizes) {
		return nil, fmt.Errorf("%s has %d lines and the corpus has %d; "+
			"it needs a line for each pair, empty if there are no links", path, len(lines), len(sizes))
	}
	all := make([][]align.Link, len(lines))
	for n, line := range lines {
		if err := line.check(sizes[n], 0); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; links must count from 0, source first, over the same tokens",
				path, n+1, err)
		}
		all[n] = line.possible
	}
	return all, nil
}

// Write writes a line for each pair.
func Write(w io.Writer, all [][]align.Link) error {
	var line []byte
	for _, links := range all {
		line = line[:0]
		for i, l := range links {
			if i > 0 {
				line = append(line, ' ')
			}
			line = strconv.AppendInt(line, int64(l.Source), 10)
			line = append(line, '-')
			line = strconv.AppendInt(line, int64(l.Target), 10)
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// line is the links of one pair, sorted. Every sure link is also possible.
type line struct{ sure, possible []align.Link }

func readLines(ctx context.Context, path string) ([]line, error) {
	text, err := lines.ReadLines(path, "")
	if err != nil {
		return nil, err
	}
	all := make([]line, len(text))
	for n := 0; n < len(text) && ctx.Err() == nil; n++ {
		if all[n], err = parse(text[n]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, n+1, err)
		}
	}
	return all, ctx.Err()
}

// trimBlankEnd drops blank lines from the end, but leaves at least keep lines.
func trimBlankEnd(lines []line, keep int) []line {
	for len(lines) > keep && len(lines[len(lines)-1].possible) == 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// wordNumberBits bounds a word's number, so that it fits an int32 with room to add the base.
const wordNumberBits = 30

// parse reads one line of a file.
func parse(s string) (l line, err error) {
	for field := range strings.FieldsSeq(s) {
		mark := max(strings.IndexAny(field, "-p?"), 0) // without a mark, the source is empty and is refused
		source, sourceErr := strconv.ParseUint(field[:mark], 10, wordNumberBits)
		target, targetErr := strconv.ParseUint(field[mark+1:], 10, wordNumberBits)
		if sourceErr != nil || targetErr != nil {
			return line{}, fmt.Errorf("%.40q is not a link; write two word numbers, as in 0-0 1-2", field)
		}
		link := align.Link{Source: int32(source), Target: int32(target)}
		l.possible = append(l.possible, link)
		if field[mark] == '-' {
			l.sure = append(l.sure, link)
		}
	}
	slices.SortFunc(l.sure, compareLinks)
	slices.SortFunc(l.possible, compareLinks)
	return line{slices.Compact(l.sure), slices.Compact(l.possible)}, nil
}

func compareLinks(a, b align.Link) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target))
}

// check finds a link that lies outside the pair when words are counted from base.
func (l line) check(size Size, base int) error {
	for _, link := range l.possible {
		source := int(link.Source) - base
		target := int(link.Target) - base
		if source < 0 || source >= size.Source || target < 0 || target >= size.Target {
			return fmt.Errorf("link %d-%d lies outside a pair of %d and %d words",
				link.Source, link.Target, size.Source, size.Target)
		}
	}
	return nil
}
