package server

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"nmtx/internal/token"
)

// sentence is the translation of one sentence. The Text and the After of all of them are the whole translation.
type sentence struct {
	// Start and End count the characters before the sentence's ends in the source text.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	// After is the space or the line end that follows.
	After      string   `json:"after"`
	Confidence float64  `json:"confidence"`
	Flags      []string `json:"flags,omitempty"`
	Origin     string   `json:"origin"`
}

func sentenceOf(l line, t lineResult) sentence {
	return sentence{
		Start: l.start, End: l.from(len(l.text)).start, Text: t.versions[0], After: l.end,
		Confidence: t.confidence, Flags: t.flags, Origin: t.origin,
	}
}

// from returns the rest of a line, from a byte offset on.
func (l line) from(offset int) line {
	rest := line{text: l.text[offset:], end: l.end, start: l.start + utf8.RuneCountInString(l.text[:offset])}
	for _, j := range l.joins {
		if j.offset <= offset {
			rest.start += j.shift
		} else {
			rest.joins = append(rest.joins, join{j.offset - offset, j.shift})
		}
	}
	return rest
}

// cutSentences cuts each line into its sentences. Those that share a quotation, brackets or a pair of tags stay
// together, since the pipeline pairs such marks only within a line.
func (o *call) cutSentences(lines []line) (sentences []line) {
	source, sourceErr := token.NewTokenizer("moses", o.route[0].Source)
	target, targetErr := token.NewTokenizer("space", o.route[len(o.route)-1].Target)
	if sourceErr != nil || targetErr != nil {
		return lines // a model of an unknown language is left to cut its own sentences
	}
	between := ""
	if target.SpacesSentences() {
		between = " "
	}
	for _, l := range lines {
		words, spans := source.TokenizeSpans(l.text)
		rest, start, scanned := l, 0, 0
		var open enclosures
		for _, next := range token.SentenceEnds(words) {
			end := spans[next-1].End
			open.scan(l.text[scanned:end])
			scanned = end
			if next == len(words) || open != (enclosures{}) || token.Glued(l.text, spans[next-1], spans[next]) {
				continue
			}
			first := line{text: l.text[start:end], end: between, start: rest.start}
			for _, j := range rest.joins {
				if j.offset < len(first.text) {
					first.joins = append(first.joins, j)
				}
			}
			sentences = append(sentences, first)
			rest, start = rest.from(spans[next].Start-start), spans[next].Start
		}
		sentences = append(sentences, rest)
	}
	return sentences
}

// enclosures counts what is open at a place in a line. The zero value has nothing open.
type enclosures struct {
	depth    int
	inQuotes bool
}

// enclosing finds tags, brackets and quotation marks.
var enclosing = regexp.MustCompile("</?[A-Za-z0-9][^<>]*>|[][(){}\"“”„«»「」`]")

func (e *enclosures) scan(text string) {
	for _, mark := range enclosing.FindAllString(text, -1) {
		switch {
		case strings.HasSuffix(mark, "/>"):
		case strings.HasPrefix(mark, "</") || strings.Contains(")]}", mark):
			e.depth = max(e.depth-1, 0)
		case mark[0] == '<' || strings.Contains("([{", mark):
			e.depth++
		default:
			e.inQuotes = !e.inQuotes // which mark opens a quotation differs by language
		}
	}
}
