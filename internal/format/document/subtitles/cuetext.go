package subtitles

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A cueSyntax is what SRT and WebVTT do differently inside a cue.
type cueSyntax struct {
	token  *regexp.Regexp // a tag or an entity
	escape func(plain string) string
}

var (
	// SRT has no escapes, so what would be syntax becomes a character that looks like it.
	srtSyntax = cueSyntax{
		token: regexp.MustCompile(`</?[A-Za-z][^<>]*>|\{(?:\\|[A-Za-z]:)[^{}]*\}|\\[Nnh]`),
		escape: func(plain string) string {
			return srtLookalike.ReplaceAllStringFunc(plain, srtReplacer.Replace)
		},
	}
	srtLookalike = regexp.MustCompile(`-+>|</?[A-Za-z]|\{[A-Za-z]:|\{\\+|\\+[Nnh]`)
	srtReplacer  = strings.NewReplacer("-->", "→", "->", "→", "<", "‹", "{", "(", `\`, "⧵")

	vttSyntax = cueSyntax{
		token:  regexp.MustCompile(`<[^<>]*>|&#?\w+;`),
		escape: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
	}

	cueTagName = regexp.MustCompile(`^<(/?)([A-Za-z]+)`)
	timestamp  = regexp.MustCompile(`<\d[\d:.]+>`)
	rubyTag    = regexp.MustCompile(`</?(?:ruby|rt)\b[^<>]*>`)
	voiceTag   = regexp.MustCompile(`^<v[ .\t]`)
	// speakerSign is a dialogue dash or the >> of captions, but not a minus sign or a double dash.
	speakerSign = regexp.MustCompile(`^(?:((?:[-‐–—]|>>+)\s+)|([-‐–—]|>>+)(?:[^-\d]|$))`)
)

// A cueToken is a tag, an entity or some plain text of one line.
type cueToken struct {
	markup.Part // an entity that spells a visible character is plain, and decoded
	markup.Span
	line int
	edge bool // no word lies between the token and the start or the end of its line
}

// A cueLine is a line of a cue, without the tags and the dash that stay at its ends.
type cueLine struct {
	markup.Span
	parts   []markup.Part
	plain   string
	cue     int
	style   string // the voice and the tags that hold the whole line
	speaker bool   // it starts with a dash
	ruby    bool   // its cue has <ruby>, so it may be only a piece of a row
	// gaps holds the tags between the words of a line with timestamps, each with the spaces beside it. They keep
	// their order, and the translator does not see them. weights has the width of the text around each.
	gaps    []string
	weights []int
	// repeats points to the earlier line whose text this line shows again, as rolling captions do. It is nil
	// otherwise.
	repeats *cueLine
	bound   bool // a pair of tags that opens on the line before is still open
}

// splitCue returns the lines of a cue that have text. Marks get their offsets as IDs.
func splitCue(src *parse.Source, c cue, syntax cueSyntax) ([]cueLine, error) {
	whole := ""
	if len(c.lines) > 0 {
		whole = src.Text[c.lines[0].Start:c.lines[len(c.lines)-1].End]
	}
	timed, ruby := timestamp.MatchString(whole), rubyTag.MatchString(whole)
	c.lines = splitAtRuby(src.Text, c.lines)
	var tokens []cueToken
	speakers := make([]bool, len(c.lines))
	for i, line := range c.lines {
		var found []cueToken
		found, speakers[i] = markEdges(cueTokens(src.Text, line, i, syntax), src.Text)
		tokens = append(tokens, found...)
	}
	if !timed {
		if err := pairCueTags(src, tokens); err != nil {
			return nil, err
		}
		keepPairsWhole(tokens)
	}

	var lines []cueLine
	var around []string // the open tags that stay in place
	voice := ""
	depth := 0 // the number of open pairs that go to the translator
	for i := range c.lines {
		count := 0
		for count < len(tokens) && tokens[count].line == i {
			count++
		}
		first, last := innerRange(tokens[:count])
		line := cueLine{speaker: speakers[i], bound: depth > 0, ruby: ruby}
		for j, token := range tokens[:count] {
			inner := first <= j && j <= last
			if j == first {
				line.Span = markup.Span{Start: token.Start, End: tokens[last].End}
				line.style = voice + strings.Join(around, "")
			}
			switch {
			case inner && token.Kind == markup.Plain:
				line.plain += token.String
			case inner && token.Kind == markup.Opening:
				depth++
			case inner && token.Kind == markup.Closing:
				depth--
			case token.Kind == markup.Opening:
				around = append(around, token.String)
			case token.Kind == markup.Closing:
				around = around[:len(around)-1]
			case voiceTag.MatchString(token.String):
				voice = token.String
			}
			if inner {
				line.parts = append(line.parts, token.Part)
			}
		}
		if timed {
			line.takeOutTags()
		}
		if len(line.parts) > 0 {
			lines = append(lines, line)
		}
		tokens = tokens[count:]
	}
	return lines, nil
}

// splitAtRuby cuts lines at the tags of ruby annotations, which then lie between lines and stay in place.
func splitAtRuby(text string, lines []markup.Span) []markup.Span {
	var pieces []markup.Span
	for _, line := range lines {
		at := line.Start
		for _, tag := range rubyTag.FindAllStringIndex(text[line.Start:line.End], -1) {
			pieces = append(pieces, markup.Span{Start: at, End: line.Start + tag[0]})
			at = line.Start + tag[1]
		}
		pieces = append(pieces, markup.Span{Start: at, End: line.End})
	}
	return pieces
}

// takeOutTags moves the tags of a line from its parts to its gaps.
func (l *cueLine) takeOutTags() {
	gap, width := "", 1
	for _, part := range l.parts {
		switch {
		case part.Kind != markup.Plain || strings.TrimSpace(part.String) == "":
			gap += part.String
			continue
		case strings.TrimSpace(gap) != "":
			l.gaps, l.weights = append(l.gaps, gap), append(l.weights, width)
			width = 1
		}
		gap = ""
		width += utf8.RuneCountInString(part.String)
	}
	l.weights = append(l.weights, width)
	if l.plain != "" {
		l.parts = []markup.Part{{String: l.plain}}
	}
}

// innerRange returns the first and last token that is not at an edge, or -1 twice.
func innerRange(tokens []cueToken) (first, last int) {
	first, last = -1, -1
	for i, token := range tokens {
		if token.edge {
			continue
		}
		if first < 0 {
			first = i
		}
		last = i
	}
	return first, last
}

// cueTokens cuts a line into tokens. All its tags stand alone, and spaces beside them are tokens of their own.
func cueTokens(text string, line markup.Span, number int, syntax cueSyntax) []cueToken {
	var tokens []cueToken
	add := func(e markup.Span, part markup.Part) {
		if e.Start < e.End {
			tokens = append(tokens, cueToken{Part: part, Span: e, line: number})
		}
	}
	addPlain := func(e markup.Span) {
		words := e.Trimmed(text)
		for _, piece := range []markup.Span{{Start: e.Start, End: words.Start}, words, {Start: words.End, End: e.End}} {
			add(piece, markup.Part{String: markup.Printable(text[piece.Start:piece.End])})
		}
	}
	at := line.Start
	for _, match := range syntax.token.FindAllStringIndex(text[line.Start:line.End], -1) {
		e := markup.Span{Start: line.Start + match[0], End: line.Start + match[1]}
		addPlain(markup.Span{Start: at, End: e.Start})
		raw := text[e.Start:e.End]
		if decoded := html.UnescapeString(raw); raw[0] == '&' && !strings.ContainsFunc(decoded, markup.IsInvisible) {
			add(e, markup.Part{String: decoded})
		} else {
			add(e, markup.Part{String: raw, Kind: markup.Standalone, ID: e.Start})
		}
		at = e.End
	}
	addPlain(markup.Span{Start: at, End: line.End})
	return tokens
}

// markEdges sets edge on the tags and spaces at the two ends of a line, and takes off a speaker's dash if it has one.
func markEdges(tokens []cueToken, text string) (marked []cueToken, speaker bool) {
	isWords := func(t cueToken) bool { return t.Kind == markup.Plain && strings.TrimSpace(t.String) != "" }
	for i := range tokens {
		token := &tokens[i]
		if isWords(*token) && !speaker {
			sign := speakerSign.FindStringSubmatchIndex(text[token.Start:token.End])
			if sign != nil {
				speaker = true
				token.Start += max(sign[3], sign[5])
				token.String = markup.Printable(text[token.Start:token.End])
			}
		}
		if isWords(*token) {
			break
		}
		token.edge = true
	}
	for i := len(tokens) - 1; i >= 0 && !isWords(tokens[i]); i-- {
		tokens[i].edge = true
	}
	// WebVTT spells the >> of captions with entities, which are tokens of their own.
	first, _ := innerRange(tokens)
	if first >= 0 && strings.HasPrefix(text[tokens[first].Start:], "&gt;&gt;") {
		speaker = true
		for i := first; i < len(tokens) && (tokens[i].String == ">" || !isWords(tokens[i])); i++ {
			tokens[i].edge = true
		}
	}
	return tokens, speaker
}

// pairCueTags makes a pair of each tag and the end tag that closes it in the same cue.
func pairCueTags(src *parse.Source, tokens []cueToken) error {
	type openTag struct {
		name  string
		token *cueToken
	}
	var open []openTag
	for i := range tokens {
		token := &tokens[i]
		match := cueTagName.FindStringSubmatch(token.String)
		if token.Kind == markup.Plain || match == nil {
			continue
		}
		name := strings.ToLower(match[2])
		if match[1] == "" {
			if len(open) == parse.MaxDepth {
				return src.TooDeep(token.Start)
			}
			open = append(open, openTag{name, token})
			continue
		}
		for j, tag := range slices.Backward(open) {
			if tag.name == name {
				tag.token.Kind = markup.Opening
				token.Kind, token.ID = markup.Closing, tag.token.ID
				open = open[:j]
				break
			}
		}
	}
	return nil
}

// keepPairsWhole keeps a pair's tags out of the segment only if both lie at the edges of their lines. If a pair inside
// the segment spans lines, its translation could cross those tags, so then every pair goes into the segment.
func keepPairsWhole(tokens []cueToken) {
	openings := map[int]cueToken{}
	inner := map[int]bool{}
	all := false
	for _, token := range tokens {
		switch token.Kind {
		case markup.Opening:
			openings[token.ID] = token
		case markup.Closing:
			opening := openings[token.ID]
			inner[token.ID] = !opening.edge || !token.edge
			all = all || inner[token.ID] && opening.line != token.line
		}
	}
	for i, token := range tokens {
		paired := token.Kind == markup.Opening || token.Kind == markup.Closing
		if paired && (all || inner[token.ID]) {
			tokens[i].edge = false
		}
	}
}
