package verbpair

import (
	"context"
	"fmt"

	"nmtx/internal/parallel"
	"nmtx/internal/tense/verbs"
	"nmtx/models/align"
)

// An analysis takes ten times the memory of its text, so only this many pairs are held at once.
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
func (c *Corpus) Walk(ctx context.Context, visit func(line int, p Pair) error) error {
	if len(c.English) != len(c.French) {
		return fmt.Errorf("there are %d English sentences and %d French ones; each must translate the other",
			len(c.English), len(c.French))
	}
	links, err := c.links(ctx)
	if err != nil {
		return err
	}
	english, err := verbs.Builtin("en")
	if err != nil {
		return err
	}
	french, err := verbs.Builtin("fr")
	if err != nil {
		return err
	}
	c.Notef("finding the verb phrases of %d sentence pairs", len(c.English))
	for from := 0; from < len(c.English); from += chunkPairs {
		pairs := make([]Pair, min(chunkPairs, len(c.English)-from))
		err := parallel.For(ctx, c.Threads, len(pairs), func(i int) error {
			line := from + i
			pairs[i] = ByLinks(english.Tag(c.English[line]), french.Tag(c.French[line]), links[line])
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
