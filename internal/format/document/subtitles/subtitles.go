// Package subtitles translates SRT and WebVTT. A sentence that runs over several lines or cues is translated whole,
// and its words are then divided among them in proportion. Times, settings and styles stay.
package subtitles

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/reflow"
)

const (
	// maxCuePause is the longest silence, in seconds, that a sentence runs over.
	maxCuePause = 2.5
	// maxSentenceBytes ends a sentence in captions that have no punctuation.
	maxSentenceBytes = 300
)

var (
	titleEnd = regexp.MustCompile(`\b(?:Mr|Mrs|Ms|Dr|Prof|St)\.$`)
	// Sounds such as [door shuts], songs and speakers' names are translated apart from the lines around them.
	asideStart = regexp.MustCompile(`^(?:[\[♪♫#]|\(.*\)$|\p{Lu}[\p{Lu}\d .]+:(?:\s|$))`)
	asideEnd   = regexp.MustCompile(`[\]♪♫#]$|^\(.*\)$`)
	lineBreaks = regexp.MustCompile(`\s*[\r\n]\s*`)
)

// file is a parsed SRT or WebVTT file.
type file struct {
	src       *parse.Source
	syntax    cueSyntax
	cues      []cue
	segments  []parse.Segment
	sentences [][]cueLine // the lines of each segment

	// pinned marks the cues that have a timestamp or an unpaired tag among their words,
	// which must not move to another cue.
	pinned []bool
	// punctuated says that the file ends its sentences with punctuation, so a capital alone does not start a new one.
	punctuated bool
}

// ParseSRT reads a SubRip file.
func ParseSRT(src *parse.Source) (*parse.Result, error) { return parseSubtitles(src, false, srtSyntax) }

// ParseWebVTT reads a WebVTT file.
func ParseWebVTT(src *parse.Source) (*parse.Result, error) {
	return parseSubtitles(src, true, vttSyntax)
}

func parseSubtitles(src *parse.Source, vtt bool, syntax cueSyntax) (*parse.Result, error) {
	cues, err := readCues(src, vtt)
	if err != nil {
		return nil, err
	}
	s := &file{src: src, syntax: syntax, cues: cues, pinned: make([]bool, len(cues))}
	var lines []cueLine
	ends := 0
	for i, c := range cues {
		found, err := splitCue(src, c, syntax)
		if err != nil {
			return nil, err
		}
		for _, line := range found {
			line.cue = i
			lines = append(lines, line)
			s.pinned[i] = s.pinned[i] || slices.ContainsFunc(line.parts, isPinned)
			if markup.SentenceEnd.MatchString(line.plain) {
				ends++
			}
		}
	}
	s.punctuated = 5*ends >= len(lines)
	for len(lines) > 0 {
		count := s.sentenceLength(lines)
		s.addSentence(lines[:count])
		lines = lines[count:]
	}
	return &parse.Result{Segments: s.segments, Write: s.render}, nil
}

func isPinned(part markup.Part) bool { return part.Kind == markup.Standalone && part.String[0] != '&' }

// sentenceLength returns how many of the lines are translated together with the first.
func (s *file) sentenceLength(lines []cueLine) int {
	size := 0
	for i := 1; i < len(lines); i++ {
		size += len(lines[i-1].plain)
		if !lines[i].bound && (size > maxSentenceBytes || !s.continues(lines[i-1], lines[i])) {
			return i
		}
	}
	return len(lines)
}

// continues reports whether next goes on with the sentence of line.
func (s *file) continues(line, next cueLine) bool {
	aside := asideEnd.MatchString(line.plain) || asideStart.MatchString(next.plain)
	if next.speaker || next.style != line.style || aside {
		return false
	}
	if next.cue != line.cue {
		pause := s.cues[next.cue].from - s.cues[line.cue].to
		overlaps := s.cues[next.cue].from <= s.cues[line.cue].from
		if pause > maxCuePause || overlaps || s.pinned[line.cue] || s.pinned[next.cue] {
			return false
		}
	}
	if markup.SentenceEnd.MatchString(line.plain) {
		afterDots := strings.HasSuffix(line.plain, ".") || strings.HasSuffix(line.plain, "…")
		return titleEnd.MatchString(line.plain) || afterDots && markup.StartsLower(strings.TrimLeft(next.plain, ".… "))
	}
	first, _ := utf8.DecodeRuneInString(next.plain)
	return s.punctuated || next.cue == line.cue || !unicode.IsUpper(first)
}

// addSentence makes a segment of the lines, if they have anything to translate.
func (s *file) addSentence(lines []cueLine) {
	var b markup.Builder
	ids := map[int]int{}
	for i, line := range lines {
		if i > 0 {
			b.Plain(" ")
		}
		for _, part := range line.parts {
			if part.Kind != markup.Plain && part.Kind != markup.Closing {
				ids[part.ID] = len(ids) + 1
			}
			if part.Kind != markup.Plain {
				part.ID = ids[part.ID]
			}
			b.Add(part)
		}
	}
	if text := b.Text(); text.HasLetters() {
		s.segments = append(s.segments, parse.Segment{Text: text, Line: s.src.Line(lines[0].Start)})
		s.sentences = append(s.sentences, lines)
	}
}

func (s *file) render(translations []markup.Text) (string, []parse.Omission) {
	var edits []parse.Edit
	for i, translation := range translations {
		if !translation.Equal(s.segments[i].Text) {
			// Timestamps must rise, and a code that turns italics off must follow the one that turns them on.
			edits = append(edits, s.splitAmongCues(markup.InSourceOrder(translation, isPinned), s.sentences[i])...)
		}
	}
	return s.src.Apply(edits), nil
}

// splitAmongCues divides a translation among the cues of its source, and each cue's piece among that cue's lines. If
// there are fewer words than cues, the last word stays on the screen during the remaining cues.
func (s *file) splitAmongCues(translation markup.Text, lines []cueLine) []parse.Edit {
	var cues [][]cueLine
	var weights []int
	for i, line := range lines {
		if i == 0 || line.cue != lines[i-1].cue {
			cues = append(cues, nil)
			weights = append(weights, 0)
		}
		cues[len(cues)-1] = append(cues[len(cues)-1], line)
		weights[len(cues)-1] += line.weight()
	}
	pieces := reflow.Split(translation, weights)
	var edits []parse.Edit
	for i, lines := range cues {
		edits = append(edits, s.fillCue(pieces[min(i, len(pieces)-1)], lines)...)
	}
	return edits
}

// fillCue divides a text among the lines of one cue. A line that gets no word joins the line before it.
func (s *file) fillCue(text markup.Text, lines []cueLine) []parse.Edit {
	var weights []int
	for _, line := range lines {
		weights = append(weights, line.weight())
	}
	pieces := reflow.Split(text, weights)
	var edits []parse.Edit
	for i, line := range lines {
		if i < len(pieces) {
			edits = append(edits, parse.Replace(line.Start, line.End, pieces[i].MapPlain(s.syntax.escape).String))
			continue
		}
		between := s.src.Text[lines[i-1].End:line.Start]
		edits = append(edits, parse.Replace(lines[i-1].End, line.End, lineBreaks.ReplaceAllString(between, "")))
	}
	return edits
}

func (l cueLine) weight() int { return utf8.RuneCountInString(l.plain) + 1 }
