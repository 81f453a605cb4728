package pipeline

import (
	"cmp"
	"context"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/memory"
	"nmtx/internal/token"
	"nmtx/models"
)

// The values of Translation.Origin.
const (
	// FromModel is a translation that the model wrote.
	FromModel = "model"
	// FromMemory is an approved translation of the very same text.
	FromMemory = "memory"
	// Fitted is an approved translation with other placeholders, numbers, accelerator or last punctuation.
	Fitted = "fitted"
	// Near is the model's translation, with wording from the approved translation of a similar text.
	Near = "near"
	// Mixed is a line of which the memory has some sentences, and the model wrote the others.
	Mixed = "mixed"
)

// A TranslateFunc returns a result for each input.
type TranslateFunc func(context.Context, []Input) ([]Result, error)

// A piece is a whole line, or one of its sentences, that comes either from a memory or from the model.
type piece struct {
	text markup.Text
	// gap is the white space after it.
	gap string
	// match is nil if the model must translate the piece.
	match *memory.Match
}

// Recall returns a result for each input: from the input's own Memory or from memories where they have its text or
// sentences of it, and else from translate. The pipeline's tokenizer cuts the lines, and last's their translations.
func (pl *Pipeline) Recall(
	ctx context.Context, inputs []Input, memories memory.Stack, last *Pipeline, translate TranslateFunc,
) ([]Result, error) {
	pieces := make([][]piece, len(inputs))
	var unknown []Input
	for i, in := range inputs {
		own := in.over(memories)
		if len(own) > 0 {
			// The error must count the lines that the model does not get, too.
			if err := pl.checkAnyLabels(in.Line); err != nil {
				return nil, inLine(i, err)
			}
			pieces[i] = pl.piecesOf(in, own, last)
		}
		in.Memory, in.memories = nil, nil
		if last == pl {
			in.memories = own
		}
		if pieces[i] == nil {
			unknown = append(unknown, in)
		}
		for _, p := range pieces[i] {
			if p.match == nil {
				in.Text, in.Marks = p.text.String, p.text.Marks
				unknown = append(unknown, in)
			}
		}
	}
	translated, err := translate(ctx, unknown)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(inputs))
	for i := range inputs {
		if pieces[i] == nil {
			results[i], translated = translated[0], translated[1:]
			continue
		}
		parts := make([]Result, len(pieces[i]))
		for j, p := range pieces[i] {
			if p.match == nil {
				parts[j], translated = translated[0], translated[1:]
			} else {
				parts[j] = pl.recalled(p, last)
			}
		}
		results[i] = joinPieces(pieces[i], parts)
		if last.options.NBest > 0 {
			best := results[i].Translation
			best.Source = nil
			results[i].NBest = []Translation{best}
		}
	}
	return results, nil
}

// Remembers reports whether the input's own Memory or the pipeline's have all of its text.
func (pl *Pipeline) Remembers(in Input) bool { return pl.Recalls(in, pl.memories, pl) }

// Recalls reports whether Recall would take all of an input's text from one pair of a memory.
func (pl *Pipeline) Recalls(in Input, memories memory.Stack, last *Pipeline) bool {
	return pl.find(in, markup.Text{String: in.Text, Marks: in.Marks}, in.over(memories), last) != nil
}

// find returns the memories' translation of an input's text or of a part of it, or nil. It passes over one that has
// another form of address than the pipeline last is to write, or lacks a forced tense.
func (pl *Pipeline) find(in Input, text markup.Text, memories memory.Stack, last *Pipeline) *memory.Match {
	query := memory.Query{Text: text, Marked: in.Marked, Context: in.Context, Category: in.Category}
	if last.formality.language != nil || last.tenses != nil {
		query.Refuses = func(translation markup.Text) bool {
			source, words := pl.codec.Source(text.Plain()).Words, last.codec.TargetWords(translation.Plain())
			switch {
			case last.formality.isMissedBy(source, words):
				return true
			case last.tenses == nil:
				return false
			case last != pl:
				return last.tenses.IsMissedByFrench(words)
			}
			return pl.tenses.IsMissedBy(source, strings.Fields(in.Factors[models.TenseFactor]), words)
		}
	}
	if match, found := memories.Find(query); found {
		return &match
	}
	return nil
}

// over returns the input's own Memory and then others.
func (in *Input) over(others memory.Stack) memory.Stack {
	if in.Memory == nil {
		return others
	}
	return memory.Stack{in.Memory}.Over(others)
}

func (pl *Pipeline) checkAnyLabels(l Line) error {
	if len(l.Factors) == 0 {
		return pl.CheckFactors(nil)
	}
	return pl.CheckLabels(l)
}

// piecesOf looks up a line and, failing that, its sentences. It returns nil if the memories have none of it.
func (pl *Pipeline) piecesOf(in Input, memories memory.Stack, last *Pipeline) []piece {
	find := func(text markup.Text) *memory.Match {
		match := pl.find(in, text, memories, last)
		if match == nil {
			return nil
		}
		// A line's translation is one line.
		breaks := func(s string) bool { return strings.ContainsFunc(s, markup.IsLineBreak) }
		if breaks(match.Text.Plain()) && !breaks(text.Plain()) && !in.Message {
			match.Text, match.Fitted = match.Text.MapPlain(markup.Printable), true
		}
		return match
	}
	whole := markup.Text{String: in.Text, Marks: in.Marks}
	if match := find(whole); match != nil {
		return []piece{{text: whole, match: match}}
	}
	if pl.options.NoSplit || len(in.Factors) > 0 || in.Reference != "" {
		return nil
	}
	spans := pl.sentenceSpans(whole)
	if len(spans) < 2 {
		return nil
	}
	var pieces []piece
	anyFound := false
	for i, text := range markup.Excerpts(whole, spans) {
		p := piece{text: text, match: find(text)}
		if i+1 < len(spans) {
			p.gap = in.Text[spans[i].End:spans[i+1].Start]
		}
		pieces = append(pieces, p)
		anyFound = anyFound || p.match != nil
	}
	if !anyFound {
		return nil
	}
	return pieces
}

// sentenceSpans cuts a text between those of its sentences that can be translated apart: no mark or pair of marks
// crosses the cut, and no unmarked placeholder or tag could tie them together.
func (pl *Pipeline) sentenceSpans(t markup.Text) []markup.Span {
	inner := strings.TrimRight(t.String, ".!?… ")
	if !strings.ContainsAny(inner, ".!?…。！？؟।") || strings.ContainsAny(t.Plain(), "%{<") {
		return nil
	}
	source := pl.codec.Source(t.String)
	var spans []markup.Span
	start, depth, marks := 0, 0, t.Marks
	for _, next := range token.SentenceEnds(source.Written) {
		if next == len(source.Spans) {
			break
		}
		end, nextStart := source.Spans[next-1].End, source.Spans[next].Start
		for ; len(marks) > 0 && marks[0].End <= end; marks = marks[1:] {
			switch marks[0].Kind {
			case markup.Opening:
				depth++
			case markup.Closing:
				depth--
			}
		}
		isApart := !token.Glued(t.String, source.Spans[next-1], source.Spans[next])
		if isApart && depth == 0 && (len(marks) == 0 || marks[0].Start >= nextStart) {
			spans, start = append(spans, markup.Span{Start: start, End: end}), nextStart
		}
	}
	return append(spans, markup.Span{Start: start, End: len(t.String)})
}

// recalled returns the result for a piece that a memory has. No attention says which words belong together, so each
// word is linked to the source word that lies as far into its text.
func (pl *Pipeline) recalled(p piece, last *Pipeline) Result {
	result := Result{Marks: p.match.Text.Marks}
	result.Translation = Translation{Text: p.match.Text.String, Confidence: 1, Origin: FromMemory, Place: p.match.Place}
	if p.match.Fitted {
		result.Origin = Fitted
	}
	result.Source = pl.codec.Source(p.text.String).Written
	if len(result.Source) > 0 {
		result.Words = last.codec.TargetWords(result.Text)
	}
	result.Links = make([]int, len(result.Words))
	for i := range result.Links {
		result.Links[i] = i * len(result.Source) / len(result.Words)
	}
	return result
}

// joinPieces puts together the results for the pieces of a line.
func joinPieces(pieces []piece, parts []Result) Result {
	if len(parts) == 1 {
		return parts[0]
	}
	var whole Result
	var text markup.Builder
	whole.Confidence = 1
	origins := map[string]bool{}
	for i, part := range parts {
		for p := range (markup.Text{String: part.Text, Marks: part.Marks}).Parts() {
			text.Add(p)
		}
		// Chinese and Japanese have no space after their full-width punctuation.
		isWide := strings.ContainsRune("。！？」", token.RuneBefore(part.Text, len(part.Text)))
		if gap := pieces[i].gap; i+1 < len(parts) && (!isWide || strings.Trim(gap, " ") != "") {
			text.Plain(cmp.Or(gap, " "))
		}
		for _, link := range part.Links {
			whole.Links = append(whole.Links, len(whole.Source)+link)
		}
		whole.Source = append(whole.Source, part.Source...)
		whole.Words = append(whole.Words, part.Words...)
		whole.IDs = append(whole.IDs, part.IDs...)
		whole.Verbs = append(whole.Verbs, part.Verbs...)
		whole.UnknownSource += part.UnknownSource
		whole.Place = cmp.Or(whole.Place, part.Place)
		whole.Include(part.Translation)
		origins[part.Origin] = true
	}
	switch {
	case origins[FromModel] || origins[Near] || origins[Mixed]:
		whole.Origin = Mixed
	case origins[Fitted]:
		whole.Origin = Fitted
	default:
		whole.Origin = FromMemory
	}
	joined := text.Text()
	whole.Text, whole.Marks = joined.String, joined.Marks
	return whole
}
