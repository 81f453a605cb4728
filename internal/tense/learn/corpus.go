package learn

import (
	"context"
	"fmt"

	"nmtx/internal/parallel"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs/taggers"
	"nmtx/models/align"
)

// chunkPairs is how many analysed sentence pairs are held at once. An analysis takes ten times the memory of its text.
const chunkPairs = 2048

// Corpus is tokenized parallel text.
type Corpus struct {
	English, French [][]string
	Links           [][]align.Link // nil to have Walk align the text
	Threads         int            // 0 for all cores
	Note            func(string)   // told of each stage; may be nil
}

// Notef reports a stage.
func (c *Corpus) Notef(format string, args ...any) {
	if c.Note != nil {
		c.Note(fmt.Sprintf(format, args...))
	}
}

// Walk tags each pair of sentences, pairs its phrases, and calls visit with it, in order.
func (c *Corpus) Walk(ctx context.Context, visit func(line int, p verbpair.Pair) error) error {
	if len(c.English) != len(c.French) {
		return fmt.Errorf("there are %d English sentences and %d French ones; each must translate the other",
			len(c.English), len(c.French))
	}
	links, err := c.links(ctx)
	if err != nil {
		return err
	}
	english, french := taggers.English(), taggers.French()
	c.Notef("finding the verb phrases of %d sentence pairs", len(c.English))
	for from := 0; from < len(c.English); from += chunkPairs {
		pairs := make([]verbpair.Pair, min(chunkPairs, len(c.English)-from))
		err := parallel.For(ctx, c.Threads, len(pairs), func(i int) error {
			line := from + i
			pairs[i] = pairByLinks(english.Tag(c.English[line]), french.Tag(c.French[line]), links[line])
			return nil
		})
		if err != nil {
			return err
		}
		for i, p := range pairs {
			if err := visit(from+i, p); err != nil {
				return err
			}
		}
	}
	return nil
}

// links returns the given links, or else aligns the text.
func (c *Corpus) links(ctx context.Context) ([][]align.Link, error) {
	if c.Links != nil {
		return c.Links, nil
	}
	c.Notef("aligning the words of %d sentence pairs", len(c.English))
	var words align.Corpus
	for i := range c.English {
		words.Add(c.English[i], c.French[i])
	}
	return words.Align(ctx, align.Options{Threads: c.Threads})
}
