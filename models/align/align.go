package align

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
)

// A Link joins a source word to a target word. Both are counted from 0.
type Link struct{ Source, Target int32 }

// Options says how to align. The zero value is the default.
type Options struct {
	// Threads is 0 for all cores.
	Threads int
	// Progress, unless it is nil, is told often how many steps are done, on the goroutine that called Align.
	Progress func(done, total int)
}

const maxThreads = 1024

// Align learns from the corpus and returns the links of each pair, in the order of Add. They are sorted
// by source word and then by target word. A pair with an empty side has none.
func (c *Corpus) Align(ctx context.Context, o Options) ([][]Link, error) {
	if o.Threads < 0 || o.Threads > maxThreads {
		return nil, fmt.Errorf("cannot align on %d threads; ask for 1 to %d", o.Threads, maxThreads)
	}
	pieces := c.pieces()
	links := make([][]Link, len(c.source.sentences))
	t := &workers{
		spaces:   make([]workspace, cmp.Or(o.Threads, runtime.GOMAXPROCS(0))),
		progress: o.Progress,
		total:    (model1Passes+hmmPasses)*len(pieces) + len(links),
	}
	m := &model{lexicon: newLexicon(c), forward: firstJumps(), backward: firstJumps()}
	for number := range model1Passes + hmmPasses {
		useHMM := number >= model1Passes
		if err := m.pass(ctx, t, pieces, useHMM); err != nil {
			return nil, err
		}
	}
	err := t.each(ctx, len(links), func(w *workspace, n int) {
		links[n] = m.links(ctx, w, c.pair(n))
	})
	if err != nil {
		return nil, err
	}
	if o.Progress != nil {
		o.Progress(t.total, t.total)
	}
	return links, nil
}

func (c *Corpus) pair(n int) pair { return pair{c.source.sentences[n], c.target.sentences[n]} }

// pieces returns the pairs to learn from, with the long ones cut to fit the window.
func (c *Corpus) pieces() []pair {
	pieces := make([]pair, 0, len(c.source.sentences))
	for n := range c.source.sentences {
		p := c.pair(n)
		for k := range p.parts() {
			if piece := p.part(k, p.parts()); !piece.blank() {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}
