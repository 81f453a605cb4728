package links

import (
	"context"
	"fmt"
	"slices"

	"nmtx/models/align"
)

// Gold says where the gold links are.
type Gold struct {
	Path string
	// Base is the number of a sentence's first word, "0" or "1". It may be "" if only one of them fits.
	Base string
	// Skip is how many pairs come before the one that the first line is about.
	Skip int
}

// Reference holds gold links that have been checked against their corpus.
type Reference struct {
	lines []line
	base  int // the number of a sentence's first word
	skip  int // as in Gold
}

// Read reads the gold links, and checks them against the sizes of the corpus's pairs.
func (g Gold) Read(ctx context.Context, sizes []Size) (*Reference, error) {
	lines, err := readLines(ctx, g.Path)
	if err != nil {
		return nil, err
	}
	lines = trimBlankEnd(lines, 0)
	if !slices.ContainsFunc(lines, func(l line) bool { return len(l.sure) > 0 }) {
		return nil, fmt.Errorf("%s holds no sure link, such as 1-2, to score against", g.Path)
	}
	if g.Skip < 0 || len(lines) > len(sizes)-g.Skip {
		return nil, fmt.Errorf("%s has %d lines, to start at pair %d, but the corpus has %d pairs",
			g.Path, len(lines), g.Skip+1, len(sizes))
	}
	base, err := g.chooseBase(lines, sizes[g.Skip:])
	if err != nil {
		return nil, err
	}
	return &Reference{lines: lines, base: base, skip: g.Skip}, nil
}

// chooseBase returns the stated base, or the only one under which every link lies within its pair.
func (g Gold) chooseBase(lines []line, sizes []Size) (int, error) {
	fittingFrom0, errFrom0 := g.countFitting(lines, sizes, 0)
	fittingFrom1, errFrom1 := g.countFitting(lines, sizes, 1)
	switch {
	case g.Base == "0":
		return 0, errFrom0
	case g.Base == "1":
		return 1, errFrom1
	case g.Base != "":
		return 0, fmt.Errorf("--gold-base is %q; pass 0 or 1", g.Base)
	case errFrom0 == nil && errFrom1 == nil:
		return 0, fmt.Errorf("%s: the links could count words from 0 or from 1; pass --gold-base 0 or --gold-base 1",
			g.Path)
	}
	// Take the base under which more lines fit. If neither fits all, that one's error points at the real fault.
	if fittingFrom0 >= fittingFrom1 {
		return 0, errFrom0
	}
	return 1, errFrom1
}

// countFitting returns how many lines fit their pairs under a base before one does not, and that line's error.
func (g Gold) countFitting(lines []line, sizes []Size, base int) (int, error) {
	const advice = "check --gold-base, --gold-start and --tokenizer, and that the source comes first"
	for n, l := range lines {
		if err := l.check(sizes[n], base); err != nil {
			return n, fmt.Errorf("%s:%d: %w, counted from %d; %s", g.Path, n+1, err, base, advice)
		}
	}
	return len(lines), nil
}

// Score compares links with gold ones (Och and Ney 2003). Counts are summed over the pairs.
type Score struct {
	// Pairs is how many pairs have gold links. First and Last number the outermost of them, from 1.
	Pairs, First, Last int
	// Base is the number that the gold file gives to a sentence's first word: 0 or 1.
	Base int
	// Found and Sure count the aligner's links and the sure gold ones.
	Found, Sure int
	// FoundSure and FoundPossible count the aligner's links that are sure, and that are sure or possible.
	FoundSure, FoundPossible int
}

// Score scores the links of the whole corpus, on the pairs that have gold links.
func (r *Reference) Score(all [][]align.Link) *Score {
	s := &Score{Base: r.base}
	for n, gold := range r.lines {
		if len(gold.possible) == 0 {
			continue
		}
		s.Last = r.skip + n + 1
		if s.First == 0 {
			s.First = s.Last
		}
		found := all[r.skip+n]
		s.Pairs++
		s.Found += len(found)
		s.Sure += len(gold.sure)
		for _, link := range found {
			asInGold := align.Link{Source: link.Source + int32(r.base), Target: link.Target + int32(r.base)}
			if contains(gold.sure, asInGold) {
				s.FoundSure++
			}
			if contains(gold.possible, asInGold) {
				s.FoundPossible++
			}
		}
	}
	return s
}

func contains(sorted []align.Link, link align.Link) bool {
	_, found := slices.BinarySearchFunc(sorted, link, compareLinks)
	return found
}

// AER returns the alignment error rate, in per cent.
func (s *Score) AER() float64 { return 100 - percent(s.FoundSure+s.FoundPossible, s.Found+s.Sure) }

func (s *Score) String() string {
	precision := percent(s.FoundPossible, s.Found)
	recall := percent(s.FoundSure, s.Sure)
	return fmt.Sprintf("AER %.2f, precision %.2f, recall %.2f (%d pairs on lines %d-%d; the gold counts words from %d)",
		s.AER(), precision, recall, s.Pairs, s.First, s.Last, s.Base)
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
