// Package subtitles translates SRT and WebVTT. A sentence that runs over several lines or cues is translated whole,
// and its words are then divided among them in proportion. Times, settings and styles stay.
package subtitles

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

const (
	// maxCuePause is the longest silence, in seconds, that a sentence runs over.
	maxCuePause = 2.5
	// maxRollPause is the longest time, in seconds, between a line of rolling captions and its repeat.
	maxRollPause = 0.05
	// maxSentenceBytes ends a sentence in captions that have no punctuation.
	maxSentenceBytes = 300
)

var (
	titleEnd = regexp.MustCompile(`\b(?:Mr|Mrs|Ms|Dr|Prof|St)\.$`)
	// Sounds such as [door shuts], songs and speakers' names are translated apart from the lines around them.
	asideStart  = regexp.MustCompile(`^(?:[\[♪♫#]|\(.*\)$|\p{Lu}[\p{Lu}\d .]+:(?:\s|$))`)
	asideEnd    = regexp.MustCompile(`[\]♪♫#]$|^\(.*\)$`)
	wordPattern = regexp.MustCompile(`\pL+`)
	// opener matches the English words that have a capital only at the start of a sentence.
	opener = regexp.MustCompile(`^(?:An?|The|This|That|These|There|We|You|He|She|It|They|My|Our|Your|` +
		`What|Who|Where|When|Why|How|Is|Are|Do|Let|Yes|No|Please)\b`)
	lineBreaks = regexp.MustCompile(`\s*[\r\n]\s*`)
)

// file is a parsed SRT or WebVTT file.
type file struct {
	src       *parse.Source
	syntax    cueSyntax
	cues      []cue
	segments  []parse.Segment
	sentences [][]cueLine // the lines of each segment
	repeats   []cueLine   // the lines that show an earlier one again
	// lowercase is true for the words that the file has in lower case.
	lowercase map[string]bool

	// pinned marks the cues that have an unpaired tag among their words,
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
	cues, skipped, err := readCues(src, vtt)
	if err != nil {
		return nil, err
	}
	s := &file{src: src, syntax: syntax, cues: cues, pinned: make([]bool, len(cues))}
	s.lowercase = map[string]bool{}
	var lines, previous []cueLine
	ends := 0
	for i, c := range cues {
		found, err := splitCue(src, c, syntax)
		if err := cmp.Or(err, src.Context.Err()); err != nil {
			return nil, err
		}
		if i > 0 && c.from-cues[i-1].to <= maxRollPause {
			markRepeats(previous, found)
		}
		previous = found
		for _, line := range found {
			line.cue = i
			if line.repeats != nil {
				s.repeats = append(s.repeats, line)
				continue
			}
			for _, word := range wordPattern.FindAllString(line.plain, -1) {
				s.lowercase[word] = markup.StartsLower(word)
			}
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
	return &parse.Result{Segments: s.segments, Omissions: skipped, Write: s.write}, nil
}

func isTag(part markup.Part) bool { return part.Kind != markup.Plain }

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
	if next.speaker || next.style != line.style || aside || line.ruby || next.ruby {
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
	if first, _ := utf8.DecodeRuneInString(next.plain); !unicode.IsUpper(first) {
		return true
	}
	// A sign on the screen is written in capitals, and has no full stop.
	isSign := isCapitals(line.plain) && !isCapitals(next.plain) ||
		isCapitals(next.plain) && !isCapitals(line.plain) && !markup.SentenceEnd.MatchString(next.plain)
	if next.cue == line.cue {
		return !isSign || !isCapitals(line.plain)
	}
	word := wordPattern.FindString(next.plain)
	isOpener := opener.MatchString(next.plain) || markup.StartsLower(word[1:]) && s.lowercase[strings.ToLower(word)]
	return s.punctuated && !isSign && (!isOpener || strings.HasSuffix(line.plain, ","))
}

// isCapitals reports whether a text has several capitals and no lowercase letter.
func isCapitals(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLower) && len(strings.Join(wordPattern.FindAllString(text, 2), "")) > 1
}

// markRepeats finds the lines at the start of a cue that are the last lines of the cue before it.
func markRepeats(previous, lines []cueLine) {
	same := func(a, b cueLine) bool { return a.plain == b.plain && !slices.ContainsFunc(b.parts, isTag) && !b.bound }
	for count := min(len(previous), len(lines)); count > 0; count-- {
		if last := previous[len(previous)-count:]; slices.EqualFunc(last, lines[:count], same) {
			for i := range last {
				lines[i].repeats = cmp.Or(last[i].repeats, &last[i])
			}
			return
		}
	}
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
