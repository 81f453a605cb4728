package infer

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
	// IDs numbers the tokens that the model wrote as its target vocabulary does, </s> included.
	// They have stand-ins for what is protected, and a line that is only copied has none.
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
	// Flags names the reasons for a person to review Text: "number", "repetition", "short", "long", "unknown",
	// "placeholder", "term" and "tense". Most lines have none.
	Flags []string

	// marks are those that the line was given with, at their places in Text.
	marks []markup.Mark
	// verbs holds the keys of Options.VerbTenses, in lower case, that name a verb of the line.
	verbs []string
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

// translate takes each line to passages, sentences of tokens, and ids. It searches all the sentences together,
// corrects what is found, and joins that for each line. The model runs again only for a passage that breaks off,
// lacks a term, or has a gap that nothing else can fill.
func (t *Translator) translate(ctx context.Context, inputs []input) ([]Translation, error) {
	tasks := make([]task, len(inputs))
	var passages []*passage
	for i, in := range inputs {
		if err := t.plan(&tasks[i], in); err != nil {
			return nil, inLine(i, err)
		}
		passages = append(passages, tasks[i].passages...)
	}
	groups := t.groupsOf(passages)
	err := parallel.For(ctx, len(groups), len(groups), func(i int) error { return t.translatePassages(ctx, groups[i]) })
	if err != nil {
		return nil, err
	}
	translations := make([]Translation, len(tasks))
	for i := range tasks {
		translations[i] = t.best(&tasks[i])
	}
	return translations, nil
}

// groupsOf sets the longest of many passages apart. A second run for a few of those takes many steps on one thread,
// which the other group then keeps from idling.
func (t *Translator) groupsOf(passages []*passage) [][]*passage {
	const many, longShare = 400, 8
	if len(passages) < many || t.options.Threads == 1 || t.options.NoProtect || !t.info.Sequence {
		return [][]*passage{passages}
	}
	slices.SortStableFunc(passages, func(a, b *passage) int { return len(b.source.Line) - len(a.source.Line) })
	// The passages of one line share its task, and so stay together.
	isLong := map[*task]bool{}
	for _, p := range passages[:len(passages)/longShare] {
		isLong[p.task] = true
	}
	var long, short []*passage
	for _, p := range passages {
		if isLong[p.task] {
			long = append(long, p)
		} else {
			short = append(short, p)
		}
	}
	return [][]*passage{long, short}
}

func (t *Translator) translatePassages(ctx context.Context, passages []*passage) error {
	if err := t.searchPassages(ctx, passages); err != nil {
		return err
	}
	if err := t.hintTerms(ctx, passages); err != nil {
		return err
	}
	return t.tryLetters(ctx, passages)
}

// searchPassages gives each sentence its candidates in their final order, and each passage that needs them its drafts.
func (t *Translator) searchPassages(ctx context.Context, passages []*passage) error {
	if err := t.searchAndRank(ctx, passages); err != nil {
		return err
	}
	var shortened []*passage
	for _, p := range passages {
		if t.recut(p) {
			shortened = append(shortened, p)
		}
	}
	if err := t.searchAndRank(ctx, shortened); err != nil {
		return err
	}
	for _, p := range passages {
		t.draft(p)
	}
	return nil
}

// searchAndRank searches the sentences that have no candidates yet, and ranks those of all.
func (t *Translator) searchAndRank(ctx context.Context, passages []*passage) error {
	var sentences []*sentence
	for _, p := range passages {
		for _, s := range p.sentences {
			if len(s.Tokens) > 0 && len(s.candidates) == 0 {
				sentences = append(sentences, s)
			}
		}
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return err
	}
	for _, p := range passages {
		for _, s := range p.sentences {
			t.rank(p, s)
		}
	}
	return nil
}

// best returns the translation of a line whose passages are ready.
func (t *Translator) best(k *task) Translation {
	translation := t.join(k, 0)
	mostCandidates := 0
	for _, p := range k.passages {
		p.describeSource(&translation)
		mostCandidates = max(mostCandidates, p.mostCandidates())
	}
	translation.Source = nil
	if len(k.source.Written) > 0 {
		translation.Source = slices.Clip(k.source.Written)
	}
	if len(k.passages) == 0 {
		mostCandidates = 1 // the copy
	}
	for n := range min(mostCandidates, t.options.NBest) {
		translation.NBest = append(translation.NBest, t.join(k, n))
	}
	return translation
}

// join puts together the n-th translation of each sentence of a line, counting from 0.
func (t *Translator) join(k *task, n int) Translation {
	var whole Translation
	var flags review.Flags
	for _, p := range k.passages {
		for _, s := range p.sentences {
			c := s.candidate(n)
			whole.IDs = append(whole.IDs, c.target...)
			whole.Score += c.score
			flags |= c.flags
		}
	}
	var written codec.Translation
	if len(k.passages) == 1 && k.passages[0].variants == nil {
		p := k.passages[0]
		written = t.codec.Assemble(p.source, p.hypotheses(n), t.info.Target, t.options.ReplaceUnknown)
		written.Text = k.before + written.Text + k.after
		if k.reviewed && !t.options.ReplaceUnknown && slices.Contains(whole.IDs, vocab.Unknown) {
			flags |= review.Unknown
		}
	} else {
		drafts := make([][]codec.Draft, len(k.passages))
		for i, p := range k.passages {
			v := p.variants[min(n, len(p.variants)-1)]
			drafts[i] = v.drafts
			flags |= v.flags
			k.line.Passages[i] = p.masked
		}
		result := k.line.Restore(drafts)
		written = t.codec.Describe(result.Text.String, result.Origins, k.source)
		whole.marks = result.Text.Marks
		flags |= result.Flags
	}
	whole.Text = written.Text
	whole.Words = written.Words
	whole.Links = written.Links
	whole.Flags = flags.Names()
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

// describeSource fills in what a translation says of its source, and adds to what it counts of that.
func (line preparedLine) describeSource(translation *Translation) {
	if len(line.source.Written) > 0 {
		translation.Source = slices.Clip(line.source.Written)
	}
	for _, s := range line.sentences {
		translation.UnknownSource += countUnknown(s.source)
	}
	translation.verbs = append(translation.verbs, line.verbs...)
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
