package subtitles

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/reflow"
)

// defaultWidth is the limit on a line that most guidelines for subtitles set.
const defaultWidth = 42

// A writer gathers the edits that put translations into cues.
type writer struct {
	*file
	edits []parse.Edit
	// shown holds the rows of text that replace each translated line, by the line's offset.
	shown map[int][]markup.Text
}

func (s *file) write(translations []parse.Translation) (string, []parse.Omission) {
	w := writer{file: s, shown: map[int][]markup.Text{}}
	for i, translation := range translations {
		if !translation.Equal(s.segments[i].Text) {
			// A code that turns italics off must follow the one that turns them on.
			w.splitAmongCues(markup.InSourceOrder(translation.Text, isPinned), s.sentences[i])
		}
	}
	for _, line := range s.repeats {
		var rows []markup.Text
		for _, row := range w.shown[line.repeats.Start] {
			rows = append(rows, markup.Text{String: row.Plain()})
		}
		if rows != nil {
			w.replace(line, rows)
		}
	}
	return s.src.Apply(w.edits), nil
}

// splitAmongCues divides a translation among the cues of its source, and each cue's piece among that cue's lines.
// If there are fewer words than cues, the last word stays on the screen during the remaining cues.
func (w *writer) splitAmongCues(translation markup.Text, lines []cueLine) {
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
	for i, lines := range cues {
		w.fillCue(pieces[min(i, len(pieces)-1)], lines)
	}
}

// fillCue divides a text among the lines of one cue, and adds rows after the last if they would be too wide.
// A line that gets no word joins the line before it.
func (w *writer) fillCue(text markup.Text, lines []cueLine) {
	var weights []int
	for _, line := range lines {
		weights = append(weights, line.weight())
	}
	width := cmp.Or(w.src.Options.LineWidth, defaultWidth)
	switch {
	case lines[0].ruby: // the rest of its row is another segment
		width = -1
	case lines[0].speaker && width > len("- "):
		width -= len("- ")
	}
	rows := reflow.Wrap(text, weights, width)
	for i, line := range lines {
		switch {
		case i >= len(rows):
			between := lineBreaks.ReplaceAllString(w.src.Text[lines[i-1].End:line.Start], "")
			w.edits = append(w.edits, parse.Replace(lines[i-1].End, line.End, between+strings.Join(line.gaps, "")))
			w.shown[line.Start] = rows[len(rows)-1:]
		case i == len(lines)-1:
			w.replace(line, rows[i:])
		default:
			w.replace(line, rows[i:i+1])
		}
	}
}

// replace puts rows of text in place of a line. The line's timestamps go between words, in proportion.
func (w *writer) replace(line cueLine, rows []markup.Text) {
	w.shown[line.Start] = rows
	whole := markup.Join(rows, w.src.LineEnd())
	pieces := []markup.Text{whole}
	if len(line.gaps) > 0 && strings.TrimSpace(whole.Plain()) != "" {
		// Tags of the translation could cross those in the gaps, so a timed line takes only its words.
		whole = markup.Text{String: whole.Plain()}
		pieces = reflow.Split(whole, line.weights)
	}
	var out strings.Builder
	at := 0 // the end in whole of the last piece
	for i, piece := range pieces {
		start := at + max(0, strings.Index(whole.String[at:], piece.String))
		if i > 0 {
			// The gap's own space says on which side of its tags the translation's space goes.
			before, after, _ := strings.Cut(line.gaps[i-1], "> ")
			if before != line.gaps[i-1] {
				out.WriteString(strings.TrimSpace(before) + ">" + whole.String[at:start] + strings.TrimSpace(after))
			} else {
				out.WriteString(whole.String[at:start] + strings.TrimSpace(before))
			}
		}
		out.WriteString(piece.MapPlain(w.syntax.escape).String)
		at = start + len(piece.String)
	}
	for _, gap := range line.gaps[len(pieces)-1:] {
		out.WriteString(strings.TrimSpace(gap))
	}
	w.edits = append(w.edits, parse.Replace(line.Start, line.End, out.String()))
}

func (l cueLine) weight() int { return utf8.RuneCountInString(l.plain) + 1 }
