package infer

import (
	"context"
	"slices"

	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
)

// Translation is the result for one line.
type Translation struct {
	Text string
	// Words are those of Text as the tokenizer has them.
	Words []string
	// IDs numbers its tokens as the model's target vocabulary does, </s> included.
	IDs []int32
	// Score is the model's log-probability of those tokens.
	Score float64
	// Source holds the words of the line, and UnknownSource counts its tokens outside the vocabulary.
	Source        []string
	UnknownSource int
	// Links holds, for each of Words, the place in Source of the word that the model attended to most.
	Links []int
	// NBest lists the best translations, this one first, if Options.NBest asks for them. They have no Source.
	// In a line of several sentences, the n-th is made of each sentence's n-th or last.
	NBest []Translation
	// Flags names what a person should review, such as a lost number. It is empty for most lines.
	Flags []string
}

// Translate returns a translation for each line. A line without tokens gets an empty one, and any other line
// a non-empty one. A paragraph is translated sentence by sentence. No line's translation depends on the other lines.
func (t *Translator) Translate(ctx context.Context, lines []string) ([]Translation, error) {
	inputs := make([]input, len(lines))
	for i, line := range lines {
		inputs[i].Text = line
	}
	return t.translate(ctx, inputs)
}

// TranslateLines is Translate for lines that bring labels or a reference.
func (t *Translator) TranslateLines(ctx context.Context, lines []Line) ([]Translation, error) {
	return t.translate(ctx, inputsOf(lines))
}

// translate takes each line to words, sentences of tokens, and ids. It searches all the sentences together,
// and joins what is found for each line.
func (t *Translator) translate(ctx context.Context, inputs []input) ([]Translation, error) {
	lines := make([]preparedLine, len(inputs))
	var sentences []*sentence
	for i, in := range inputs {
		source := t.tokenize(in)
		var reference []string
		if t.options.Tense == TenseOracle {
			reference = t.codec.TargetWords(in.Reference)
		}
		line, err := t.prepare(in.Factors, source, t.codec.Cut(source, !t.options.NoSplit), reference)
		if err != nil {
			return nil, inLine(i, err)
		}
		lines[i] = line
		for _, s := range line.sentences {
			if len(s.Tokens) > 0 {
				sentences = append(sentences, s)
			}
		}
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return nil, err
	}
	translations := make([]Translation, len(lines))
	for i, line := range lines {
		translations[i] = t.best(line)
	}
	return translations, nil
}

// best returns the translation of a line whose sentences have been searched.
func (t *Translator) best(line preparedLine) Translation {
	translation := t.join(line, 0)
	line.describeSource(&translation)
	mostCandidates := 0
	for _, s := range line.sentences {
		mostCandidates = max(mostCandidates, len(s.candidates))
	}
	for n := range min(mostCandidates, t.options.NBest) {
		translation.NBest = append(translation.NBest, t.join(line, n))
	}
	return translation
}

// join puts together the n-th translation of each sentence of a line, counting from 0.
func (t *Translator) join(line preparedLine, n int) Translation {
	var whole Translation
	hypotheses := make([]codec.Hypothesis, len(line.sentences))
	for i, s := range line.sentences {
		var c candidate // a sentence without tokens has none
		if len(s.candidates) > 0 {
			c = s.candidates[min(n, len(s.candidates)-1)]
		}
		hypotheses[i] = codec.Hypothesis{Sentence: s.Sentence, SourceIDs: s.source, IDs: c.target, Attended: c.attended}
		whole.IDs = append(whole.IDs, c.target...)
		whole.Score += c.score
	}
	written := t.codec.Assemble(line.source, hypotheses, t.info.Target, t.options.ReplaceUnknown)
	whole.Text = written.Text
	whole.Words = written.Words
	whole.Links = written.Links
	return whole
}

// links returns the place of the source word that a candidate attended to at each of the given target positions.
func (s *sentence) links(c candidate, positions []int) []int {
	links := make([]int, len(positions))
	for i, position := range positions {
		links[i] = s.Places[c.attended[position]]
	}
	return links
}

// describeSource fills in what a translation says of its source.
func (line preparedLine) describeSource(translation *Translation) {
	if len(line.source.Written) > 0 {
		translation.Source = slices.Clip(line.source.Written)
	}
	for _, s := range line.sentences {
		translation.UnknownSource += countUnknown(s.source)
	}
}

func countUnknown(ids []int32) int {
	count := 0
	for _, id := range ids {
		if id == vocab.Unknown {
			count++
		}
	}
	return count
}
