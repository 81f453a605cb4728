package tensecmd

import (
	"context"
	"fmt"
	"strings"

	"nmtx/internal/lines"
	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/learn/tagger"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// TagOptions says which text to find verb phrases in.
type TagOptions struct {
	Stream
	Tagger Tagger
	// Format is "text" or "conllu". Empty: CoNLL-U if the input's name says so, and otherwise text.
	Format string
	// Analysis writes every word's analysis too.
	Analysis bool
}

// taggedLine is a line of the output of Tag.
type taggedLine struct {
	Phrases  []taggedPhrase `json:"phrases"`
	Analysis []verbs.Word   `json:"analysis,omitzero"`
}

type taggedPhrase struct {
	Words     []string `json:"words"`
	Tense     string   `json:"tense"`
	Voice     string   `json:"voice"`
	Lemma     string   `json:"lemma"`
	Positions []int    `json:"positions"`
}

// Tag writes a JSON object for each line of text, or each sentence of CoNLL-U, as soon as it has read it.
func Tag(ctx context.Context, o TagOptions) error {
	t, err := o.Tagger.load()
	if err != nil {
		return err
	}
	namedCoNLLU := strings.HasSuffix(strings.TrimSuffix(o.Input, ".gz"), ".conllu")
	if o.Format == "conllu" || o.Format == "" && namedCoNLLU {
		return o.writeEach(ctx, func(input *lines.Reader) (func() verbs.Sentence, error) {
			parsed, err := conllu.Read(input)
			return func() verbs.Sentence { return tagger.Read(t, parsed) }, err
		}, o.describe)
	}
	if o.Format != "text" && o.Format != "" {
		return fmt.Errorf("unknown format %q; use text or conllu", o.Format)
	}
	tokenizer, err := token.NewTokenizer("moses", t.Lang)
	if err != nil {
		return err
	}
	return o.writeEach(ctx, func(input *lines.Reader) (func() verbs.Sentence, error) {
		line, err := input.Read()
		if err == nil && o.Format == "" && looksLikeCoNLLU(line) {
			return nil, fmt.Errorf("%s:%d: this looks like CoNLL-U; "+
				"pass --format conllu, or --format text if it is not", input.Name(), input.Line())
		}
		return func() verbs.Sentence { return t.Tag(tokenizer.Tokenize(line)) }, err
	}, o.describe)
}

// looksLikeCoNLLU reports whether a line could be a sentence's first word there: number 1, in ten columns.
func looksLikeCoNLLU(line string) bool {
	return strings.HasPrefix(line, "1\t") && strings.Count(line, "\t") == 9
}

func (o TagOptions) describe(s verbs.Sentence) any {
	line := taggedLine{Phrases: make([]taggedPhrase, len(s.Phrases))}
	for i, p := range s.Phrases {
		line.Phrases[i] = taggedPhrase{
			Words:     verbpair.Forms(s, p),
			Tense:     p.Tense,
			Voice:     p.Voice,
			Lemma:     s.Words[p.Main].Lemma,
			Positions: p.Words,
		}
	}
	if o.Analysis {
		line.Analysis = s.Words
	}
	return line
}
