package tensecmd

import (
	"context"
	"fmt"
	"io"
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
	Lang string
	// Tagger is a file that TrainTagger wrote. Empty: the embedded tagger.
	Tagger string
	// Input is the file to read. Empty or "-": Stdin.
	Input    string
	Encoding string
	// Format is "text" or "conllu". Empty: CoNLL-U if the input's name says so, and otherwise text.
	Format string
	// Analysis writes every word's analysis too.
	Analysis bool

	Stdin  io.Reader
	Stdout io.Writer
}

// taggedLine is a line of the output of Tag.
type taggedLine struct {
	Phrases  []taggedPhrase `json:"phrases"`
	Analysis []taggedWord   `json:"analysis,omitzero"`
}

type taggedPhrase struct {
	Words     []string `json:"words"`
	Tense     string   `json:"tense"`
	Voice     string   `json:"voice"`
	Lemma     string   `json:"lemma"`
	Positions []int    `json:"positions"`
}

type taggedWord struct {
	Form     string `json:"form"`
	Lemma    string `json:"lemma"`
	POS      string `json:"pos"`
	Tag      string `json:"tag"`
	Head     int    `json:"head"`
	Relation string `json:"relation"`
}

// Tag writes a JSON object for each line of text, or each sentence of CoNLL-U, as soon as it has read it.
func Tag(ctx context.Context, o TagOptions) error {
	lines, err := openInput(o.Input, o.Stdin, o.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()
	t, err := loadTagger(o.Tagger, o.Lang)
	if err != nil {
		return err
	}
	next, err := o.sentences(lines, t)
	if err != nil {
		return err
	}
	return writeEach(ctx, o.Stdout, func() (any, error) {
		sentence, err := next()
		return o.describe(sentence), err
	})
}

// nextSentence reads and analyses one sentence. After the last it returns io.EOF.
type nextSentence func() (verbs.Sentence, error)

// sentences chooses the reader that suits the input's format.
func (o TagOptions) sentences(lines *lines.Reader, t *verbs.Tagger) (nextSentence, error) {
	namedCoNLLU := strings.HasSuffix(strings.TrimSuffix(lines.Name(), ".gz"), ".conllu")
	switch {
	case o.Format == "conllu", o.Format == "" && namedCoNLLU:
		reader := conllu.NewReader(lines)
		return func() (verbs.Sentence, error) {
			parsed, err := reader.Read()
			if err != nil {
				return verbs.Sentence{}, err
			}
			return tagger.Read(t, parsed), nil
		}, nil
	case o.Format == "text", o.Format == "":
		return o.textSentences(lines, t)
	}
	return nil, fmt.Errorf("unknown format %q; use text or conllu", o.Format)
}

// textSentences tokenizes and tags each line.
func (o TagOptions) textSentences(lines *lines.Reader, t *verbs.Tagger) (nextSentence, error) {
	tokenizer, err := token.NewTokenizer("moses", o.Lang)
	if err != nil {
		return nil, err
	}
	next := func() (verbs.Sentence, error) {
		line, err := lines.Read()
		if err != nil {
			return verbs.Sentence{}, err
		}
		if o.Format == "" && looksLikeCoNLLU(line) {
			return verbs.Sentence{}, fmt.Errorf(
				"%s:%d: this looks like CoNLL-U; pass --format conllu, or --format text if it is not",
				lines.Name(), lines.Line())
		}
		return t.Tag(tokenizer.Tokenize(line)), nil
	}
	return next, nil
}

// looksLikeCoNLLU reports whether a line could be a sentence's first word there: number 1, in ten columns.
func looksLikeCoNLLU(line string) bool {
	return strings.HasPrefix(line, "1\t") && strings.Count(line, "\t") == 9
}

func (o TagOptions) describe(s verbs.Sentence) taggedLine {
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
		line.Analysis = make([]taggedWord, len(s.Words))
		for i, w := range s.Words {
			line.Analysis[i] = taggedWord{w.Form, w.Lemma, w.POS, w.Tag, w.Head, w.Relation}
		}
	}
	return line
}
