package subtitles

import (
	"regexp"
	"strconv"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// maxCueLines is the most lines of text that one cue may have.
const maxCueLines = 1000

// lineBytes is about the memory that a line takes, averaged over times, text and blank lines.
const lineBytes = 150

// A cue is a subtitle: some lines of text, and when they show.
type cue struct {
	from, to float64 // in seconds
	lines    []markup.Span
}

const cueTime = `(-?(?:\d+:)?\d+:\d+(?:[,.:]\d*)?)`

var (
	cueTiming    = regexp.MustCompile(`^` + cueTime + `\s*-->\s*` + cueTime + `(?:\s|$)`)
	cueTimeStart = regexp.MustCompile(`^\d+:\d+:\d+[,.]\d`)
	cueNumber    = regexp.MustCompile(`^\x{feff}?\d+$`) // files that were joined keep their byte-order marks
	vttSignature = regexp.MustCompile(`^WEBVTT(?:\s|$)`)
	vttOtherPart = regexp.MustCompile(`^(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)`)
)

// lineExtents returns the lines of a text, without their ends. CR ends lines only if the text has no LF.
func lineExtents(text string) []markup.Span {
	separator := "\n"
	if !strings.Contains(text, separator) {
		separator = "\r"
	}
	var lines []markup.Span
	at := 0
	for line := range strings.SplitSeq(text, separator) {
		lines = append(lines, markup.Span{Start: at, End: at + len(strings.TrimRight(line, "\r"))})
		at += len(line) + 1
	}
	return lines
}

// readCues returns the cues of an SRT file, or of a WebVTT file if vtt is set. As players do, it takes
// SRT cues that lack a number or the blank line before them, or that have a blank line inside.
func readCues(src *parse.Source, vtt bool) (cues []cue, skipped []parse.Omission, err error) {
	if vtt && !vttSignature.MatchString(src.Text) {
		return nil, nil, src.Errorf(0, "a WebVTT file starts with WEBVTT; add that line, or pass %s srt",
			field.Name("InputFormat"))
	}
	lines := lineExtents(src.Text)
	textOf := func(i int) string { return strings.TrimSpace(src.Text[lines[i].Start:lines[i].End]) }
	inCue := false    // whether no empty line has come since the last times
	skipping := false // whether this is the header, a note, a style or a region
	for i, line := range lines {
		if err := src.Charge(line.Start, lineBytes); err != nil {
			return nil, nil, err
		}
		text := textOf(i)
		times := cueTiming.FindStringSubmatch(text)
		startsBlock := i == 0 || textOf(i-1) == ""
		beforeTimes := i+1 < len(lines) && cueTiming.MatchString(textOf(i+1))
		switch {
		case line.Start == line.End || text == "" && !vtt:
			inCue, skipping = false, false
		case text == "" || text == "\x1a": // Ctrl-Z ends files from DOS
		case times != nil:
			cues = append(cues, cue{from: cueSeconds(times[1]), to: cueSeconds(times[2])})
			inCue, skipping = true, false
		case skipping:
		case vtt && startsBlock && vttOtherPart.MatchString(text) && !inCue:
			skipping = true
		case beforeTimes && (startsBlock || cueNumber.MatchString(text)): // the cue's number or name
		case inCue && vtt && strings.Contains(text, "-->"):
			return nil, nil, src.Errorf(line.Start, "a cue's text cannot hold -->; correct it, or write --&gt;")
		case !inCue && vtt: // the specification has players ignore such a block
			skipping = true
			skipped = append(skipped, src.Omit(line.Start, "the block has no valid times, so players do not show it"))
		case !inCue && (len(cues) == 0 || cueNumber.MatchString(text) || cueTimeStart.MatchString(text)):
			if cueNumber.MatchString(text) && i+1 < len(lines) && textOf(i+1) != "" {
				line, text = lines[i+1], textOf(i+1)
			}
			return nil, nil, src.Errorf(line.Start, "expected a cue's times, such as %s, but found %.60q",
				"00:01:02,500 --> 00:01:04,000", text)
		case len(cues[len(cues)-1].lines) == maxCueLines:
			return nil, nil, src.Errorf(line.Start, "a cue may have %d lines at most; split it", maxCueLines)
		default:
			last := &cues[len(cues)-1]
			last.lines = append(last.lines, line.Trimmed(src.Text))
		}
	}
	return cues, skipped, nil
}

// cueSeconds returns the value of a time that matches cueTime.
func cueSeconds(time string) float64 {
	fields := strings.SplitN(strings.Replace(time, ",", ".", 1), ":", 3)
	seconds := 0.0
	for _, part := range fields {
		// The last field may have a colon for its decimal point. A number that overflows counts as infinite.
		value, _ := strconv.ParseFloat(strings.Replace(part, ":", ".", 1), 64)
		seconds = 60*seconds + value
	}
	return seconds
}
