package links

import (
	"context"
	"fmt"
	"slices"

	"nmtx/models/align"
)

// Gold says where the right links are. Errors name a field by its flag.
type Gold struct {
	Path string
	// Base is the number of a sentence's first word, "0" or "1". It may be "" if only one of them fits.
	Base string
	// Skip is how many pairs come before the one that the first line is about.
	Skip int
}

// Reference is a gold file that fits its corpus.
type Reference struct {
	lines      []line
	base, skip int
}

func (g Gold) Read(ctx context.Context, sizes []Size) (*Reference, error) {
	lines, err := readLines(ctx, g.Path)
	if err != nil {
		return nil, err
	}
	lines = trim(lines, 0)
	switch {
	case !slices.ContainsFunc(lines, func(l line) bool { return len(l.sure) > 0 }):
		return nil, fmt.Errorf("%s holds no sure link, such as 1-2, to score against", g.Path)
	case g.Skip < 0 || len(lines) > len(sizes)-g.Skip:
		return nil, fmt.Errorf("%s has %d lines, to start at pair %d, but the corpus has %d pairs", g.Path, len(lines), g.Skip+1, len(sizes))
	}
	base, err := g.base(lines, sizes[g.Skip:])
	return &Reference{lines, base, g.Skip}, err
}

// base returns the stated base, or the only one under which every link lies within its pair.
func (g Gold) base(lines []line, sizes []Size) (int, error) {
	var misfit [2]error
	var fitting [2]int // lines
	for base := range misfit {
		for n, l := range lines {
			if err := l.check(sizes[n], base); err != nil {
				misfit[base], fitting[base] = fmt.Errorf("%s:%d: %w, counted from %d; check --gold-base, --gold-start and --tokenizer, and that the source comes first",
					g.Path, n+1, err, base), n
				break
			}
		}
	}
	switch {
	case g.Base == "0":
		return 0, misfit[0]
	case g.Base == "1":
		return 1, misfit[1]
	case g.Base != "":
		return 0, fmt.Errorf("--gold-base is %q; pass 0 or 1", g.Base)
	case misfit[0] == nil && misfit[1] == nil:
		return 0, fmt.Errorf("%s: the links could count words from 0 or from 1; pass --gold-base 0 or --gold-base 1", g.Path)
	case misfit[0] == nil || misfit[1] != nil && fitting[0] >= fitting[1]: // if neither fits, the one that gets further shows the fault
		return 0, misfit[0]
	}
	return 1, misfit[1]
}

// Score compares links with gold ones (Och and Ney 2003). Counts are summed over the pairs.
type Score struct {
	// Pairs is how many pairs have gold links. First and Last number the outermost of them, from 1.
	Pairs, First, Last int
	// Base is what the gold file counts words from.
	Base int
	// Found and Sure count the aligner's links and the sure gold ones.
	Found, Sure int
	// FoundSure and FoundPossible count the aligner's links that are sure, and that are sure or possible.
	FoundSure, FoundPossible int
}

func (r *Reference) Score(all [][]align.Link) *Score {
	s := &Score{Base: r.base}
	for n, gold := range r.lines {
		if len(gold.possible) == 0 {
			continue
		}
		if s.Last = r.skip + n + 1; s.First == 0 {
			s.First = s.Last
		}
		found := all[r.skip+n]
		s.Pairs, s.Found, s.Sure = s.Pairs+1, s.Found+len(found), s.Sure+len(gold.sure)
		for _, l := range found {
			l = align.Link{Source: l.Source + int32(r.base), Target: l.Target + int32(r.base)}
			if _, ok := slices.BinarySearchFunc(gold.sure, l, compare); ok {
				s.FoundSure++
			}
			if _, ok := slices.BinarySearchFunc(gold.possible, l, compare); ok {
				s.FoundPossible++
			}
		}
	}
	return s
}

// AER returns the alignment error rate, in per cent.
func (s *Score) AER() float64 { return 100 - percent(s.FoundSure+s.FoundPossible, s.Found+s.Sure) }

func (s *Score) String() string {
	return fmt.Sprintf("AER %.2f, precision %.2f, recall %.2f (%d pairs on lines %d-%d; the gold counts words from %d)",
		s.AER(), percent(s.FoundPossible, s.Found), percent(s.FoundSure, s.Sure), s.Pairs, s.First, s.Last, s.Base)
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
