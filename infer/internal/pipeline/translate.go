package pipeline

import (
	"context"
	"slices"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/review"
	"nmtx/internal/parallel"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// Translation is the result for one line.
type Translation struct {
	Text string
	// Words are those of Text as the tokenizer has them.
	Words []string
	// IDs are the tokens that the model wrote, in its target vocabulary and with </s>.
	// They hold stand-ins for what is protected, and a line that is only copied has none.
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
	// Flags names the reasons for a person to review Text: "invented", "untranslated", "omission", "number",
	// "repetition", "short", "long", "unknown", "placeholder", "term", "tense", "formality" and "unsure". Most lines
	// have none. With "invented", Text has a sentence of the source in place of what the model made up.
	Flags []string
	// Confidence rates Text from 0 to 1 by its weakest sentence: mostly by the model's log-probability, and also by
	// rare words, copied words and brevity. Each flag lowers it. It ranks the lines of one model for review.
	Confidence float64
	// Origin says where Text came from:
	//   - "model";
	//   - "memory" for an approved translation of the very same text, which has no IDs and no Score;
	//   - "fitted" for one whose placeholders, numbers, accelerator or last punctuation were changed to suit the line;
	//   - "near" for the model's translation with wording from that of a similar text;
	//   - "mixed" for a line of which a memory had only some sentences.
	Origin string
	// Place is the "file:line" of the memory's pair, or of the first of several, if that is known.
	Place string
}

// Include adds the score, the confidence and the flags of another translation that went into this one.
func (t *Translation) Include(other Translation) {
	t.Score += other.Score
	t.Confidence = min(t.Confidence, other.Confidence)
	for _, flag := range other.Flags {
		if !slices.Contains(t.Flags, flag) {
			t.Flags = append(slices.Clip(t.Flags), flag)
		}
	}
}

// Result is a Translation with what only a job needs.
type Result struct {
	Translation
	// Marks are those of the Input, at their places in Text.
	Marks []markup.Mark
	// Verbs holds the keys of Options.VerbTenses, in lower case, that name a verb of the line.
	Verbs []string
}

// Translate returns a result for each input, as infer.Translator.Translate describes.
func (pl *Pipeline) Translate(ctx context.Context, inputs []Input) ([]Result, error) {
	return pl.Recall(ctx, inputs, pl.memories, pl, pl.translateByModel)
}

func (pl *Pipeline) translateByModel(ctx context.Context, inputs []Input) ([]Result, error) {
	ctx = markIfBulk(ctx, inputs)
	lines := make([]line, len(inputs))
	var passages []*passage
	for i, in := range inputs {
		if err := pl.plan(&lines[i], in); err != nil {
			return nil, inLine(i, err)
		}
		passages = append(passages, lines[i].passages...)
	}
	groups := pl.groupsOf(passages)
	translateGroup := func(i int) error { return pl.translatePassages(ctx, groups[i]) }
	if err := parallel.For(ctx, len(groups), len(groups), translateGroup); err != nil {
		return nil, err
	}
	results := make([]Result, len(lines))
	for i := range lines {
		results[i] = pl.best(&lines[i])
	}
	return results, nil
}

// groupsOf puts the longest of many passages in a group of their own. Repairing a few of those keeps only one thread
// busy for long; meanwhile the other group uses the other threads.
func (pl *Pipeline) groupsOf(passages []*passage) [][]*passage {
	const many, longShare = 400, 8
	if len(passages) < many || pl.threads == 1 || pl.options.NoProtect || !pl.Model.Sequence {
		return [][]*passage{passages}
	}
	slices.SortStableFunc(passages, func(a, b *passage) int { return len(b.source.Line) - len(a.source.Line) })
	// The passages of one line share its state, and so stay together.
	isLong := map[*line]bool{}
	for _, p := range passages[:len(passages)/longShare] {
		isLong[p.line] = true
	}
	var long, short []*passage
	for _, p := range passages {
		if isLong[p.line] {
			long = append(long, p)
		} else {
			short = append(short, p)
		}
	}
	return [][]*passage{long, short}
}

func (pl *Pipeline) translatePassages(ctx context.Context, passages []*passage) error {
	if err := pl.searchPassages(ctx, passages); err != nil {
		return err
	}
	if err := pl.hintTerms(ctx, passages); err != nil {
		return err
	}
	if err := pl.tryLetters(ctx, passages); err != nil {
		return err
	}
	for _, p := range passages {
		pl.finish(p)
	}
	return nil
}

// searchPassages finds the candidates of each sentence that has none yet, and drafts each passage.
func (pl *Pipeline) searchPassages(ctx context.Context, passages []*passage) error {
	var sentences []*sentence
	for _, p := range passages {
		for _, s := range p.sentences {
			if len(s.Tokens) > 0 && len(s.candidates) == 0 {
				sentences = append(sentences, s)
			}
		}
	}
	if err := pl.findBest(ctx, sentences, (*Pipeline).widen, (*Pipeline).reword, (*Pipeline).divide); err != nil {
		return err
	}
	if err := pl.obey(ctx, sentences); err != nil {
		return err
	}
	if err := pl.followNearMatches(ctx, sentences); err != nil {
		return err
	}
	if err := pl.addAlternatives(ctx, sentences); err != nil {
		return err
	}
	for _, p := range passages {
		pl.draft(p)
	}
	return nil
}

// best returns the translation of a line whose passages have been searched and corrected.
func (pl *Pipeline) best(l *line) Result {
	translation := pl.join(l, 0)
	mostCandidates := 0
	for _, p := range l.passages {
		p.describeSource(&translation)
		mostCandidates = max(mostCandidates, p.mostCandidates())
	}
	translation.Source = nil
	if len(l.source.Written) > 0 {
		translation.Source = slices.Clip(l.source.Written)
	}
	if len(l.passages) == 0 {
		mostCandidates = 1 // the line has nothing to translate, and is copied
	}
	for n := range min(mostCandidates, pl.options.NBest) {
		// A repaired translation may read the same as an alternative, once it has been mended.
		if other := pl.join(l, n).Translation; n == 0 || other.Text != translation.Text || !l.checked {
			translation.NBest = append(translation.NBest, other)
		}
	}
	return translation
}

// join puts together the n-th translation of each sentence of a line, counting from 0.
func (pl *Pipeline) join(l *line, n int) Result {
	var whole Result
	var flags review.Flags
	whole.Confidence, whole.Origin = 1, FromModel
	for _, p := range l.passages {
		for _, s := range p.sentences {
			c := s.candidate(n)
			whole.IDs = append(whole.IDs, c.Target...)
			whole.Score += c.Score
			flags |= c.flags
			if c.near != nil && whole.Origin != Near {
				whole.Origin, whole.Place = Near, c.near.Place()
			}
			whole.Confidence = min(whole.Confidence, c.fit.Confidence())
		}
	}
	var written codec.Translation
	if len(l.passages) == 1 && l.passages[0].masked == nil {
		hypotheses, _ := l.passages[0].hypotheses(n)
		written = pl.codec.Assemble(l.source, hypotheses, pl.Model.Target, pl.options.ReplaceUnknown)
	} else {
		drafts := make([][]codec.Draft, len(l.passages))
		for i, p := range l.passages {
			v := p.variants[min(n, len(p.variants)-1)]
			drafts[i] = v.drafts
			flags |= v.flags
			l.split.Passages[i] = p.masked
		}
		result := l.split.Restore(drafts)
		written = pl.codec.Describe(result.Text.String, result.Origins, l.source)
		whole.Marks = result.Text.Marks
		flags |= result.Flags
	}
	whole.Text = written.Text
	whole.Words = written.Words
	whole.Links = written.Links
	if l.checked {
		whole.Confidence, flags = review.Judge(whole.Confidence, flags)
	}
	whole.Flags = flags.Names()
	return whole
}

// links returns the place of the source word that a candidate attended to at each of the given target positions.
func (s *sentence) links(c candidate, positions []int) []int {
	links := make([]int, len(positions))
	for i, position := range positions {
		links[i] = s.Places[c.Attended[position]]
	}
	return links
}

// describeSource sets a result's Source, and adds the text's unknown tokens and forced verbs to it.
func (e encodedText) describeSource(translation *Result) {
	if len(e.source.Written) > 0 {
		translation.Source = slices.Clip(e.source.Written)
	}
	for _, s := range e.sentences {
		translation.UnknownSource += CountUnknown(s.source)
	}
	translation.Verbs = append(translation.Verbs, e.verbs...)
}

// CountUnknown counts the ids that stand for a token outside the vocabulary.
func CountUnknown(ids []int32) int {
	count := 0
	for _, id := range ids {
		if id == vocab.Unknown {
			count++
		}
	}
	return count
}
