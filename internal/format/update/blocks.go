package update

import (
	"regexp"
	"strings"

	"nmtx/internal/format/markup"
)

// A block is a paragraph, a heading, an item, a row or a cue. Blocks are found by syntax that a translation neither
// adds nor drops, so that a page and its translation have the same number.
type block struct {
	// gap is the white space before the block. head is the number and the times of a cue, which text then lacks.
	gap, head, text string
	start           int // the offset of head
	// shape is the kind of block, which its translation shares.
	shape string
}

func (b block) end() int { return b.start + len(b.head) + len(b.text) }

// A style says how the pages of a format are cut into blocks.
type style struct {
	// starts returns the offsets at which blocks start, in order. They may point at white space before a block.
	starts func(text string) []int
	// indents says that indentation has a meaning, and so is part of a block.
	indents bool
	// hasCues says that blocks have heads, and that a segment may run over several blocks.
	hasCues bool
}

var styles = map[string]*style{
	"markdown": {starts: markdownStarts, indents: true},
	"mdx":      {starts: markdownStarts, indents: true},
	"html":     {starts: htmlStarts},
	"srt":      {starts: cueStarts, hasCues: true},
	"vtt":      {starts: cueStarts, hasCues: true},
}

const (
	htmlContainers = `html|head|body|main|header|footer|nav|section|article|aside|div|form|fieldset|figure|details|` +
		`blockquote|ul|ol|dl|table|thead|tbody|tfoot|tr`
	htmlLeaves = `title|meta|p|h[1-6]|li|dt|dd|td|th|caption|figcaption|summary|legend|pre|hr|option|address`
)

var (
	htmlStart = regexp.MustCompile(`(?i)<(/?(?:` + htmlContainers + `)|` + htmlLeaves + `)[\s/>]`)
	// markdownMarker matches what starts an item, a heading, a row or a fence, even in the middle of a paragraph.
	markdownMarker = regexp.MustCompile("^[\\s>]*([-*+] |#{1,6} |\\||```|~~~|:::)")
	numberedItem   = regexp.MustCompile(`^[\s>]*\d{1,9}[.)] `)
	frontMatterKey = regexp.MustCompile(`^[\w-]+ *[:=]`)
	// titleAnchor matches the line that keeps the address of a translated title, and belongs to that title.
	titleAnchor = regexp.MustCompile(`^(?:<a id="[^"]*"></a>)+\s*$`)
	cueHead     = regexp.MustCompile(`^(?:[^\r\n]*(?:\r\n?|\n))??[^\r\n]*-->[^\r\n]*(?:\r\n?|\n|$)`)
	cueTimes    = regexp.MustCompile(`[^\r\n]*-->[^\r\n]*`)
	blankLine   = regexp.MustCompile(`\n[ \t]*\r?\n|\r[ \t]*\r`)
)

func htmlStarts(text string) (starts []int) {
	for _, match := range htmlStart.FindAllStringIndex(text, -1) {
		starts = append(starts, match[0])
	}
	return starts
}

func cueStarts(text string) (starts []int) {
	for _, match := range blankLine.FindAllStringIndex(text, -1) {
		starts = append(starts, match[1])
	}
	return starts
}

func markdownStarts(text string) (starts []int) {
	at := 0
	inFrontMatter := strings.HasPrefix(text, "---") || strings.HasPrefix(text, "+++")
	afterBlock, inList := false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		isBlank := strings.Trim(trimmed, "> ") == ""
		marker := markdownMarker.FindStringSubmatch(line)
		// A wrapped line may start with a year, and is joined to the one before it when it is translated.
		isItem := (afterBlock || inList || at == 0) && numberedItem.MatchString(line)
		switch {
		case isBlank || titleAnchor.MatchString(line):
		case afterBlock || marker != nil || isItem || inFrontMatter && frontMatterKey.MatchString(line):
			starts, inList = append(starts, at), isItem || inList && !afterBlock
		case strings.HasPrefix(trimmed, "<") && htmlStart.MatchString(trimmed[:min(len(trimmed), 13)]):
			starts = append(starts, at)
		}
		afterBlock = isBlank || marker != nil && marker[1][0] == '#'
		if inFrontMatter && at > 0 && (trimmed == "---" || trimmed == "+++") {
			starts, inFrontMatter, afterBlock = append(starts, at), false, true
		}
		at += len(line)
	}
	return starts
}

// cut returns the blocks of a page, and the white space after the last.
func (s *style) cut(text string) (blocks []block, tail string) {
	gapStart, start := 0, 0
	for _, end := range append(s.starts(text), len(text)) {
		piece := strings.TrimRight(text[start:end], markup.ASCIISpace)
		first := start + len(piece) - len(strings.TrimLeft(piece, markup.ASCIISpace))
		if s.indents {
			first = start + strings.LastIndexByte(text[start:first], '\n') + 1
		}
		if piece != "" {
			b := block{gap: text[gapStart:first], text: text[first : start+len(piece)], start: first}
			b.shape = shapeOf(b.text)
			if s.hasCues {
				b.head = cueHead.FindString(b.text)
				b.text, b.shape = b.text[len(b.head):], ""
			}
			blocks, gapStart = append(blocks, b), b.end()
		}
		start = end
	}
	return blocks, text[gapStart:]
}

func shapeOf(text string) string {
	if marker := markdownMarker.FindStringSubmatch(text); marker != nil {
		return strings.NewReplacer("*", "-", "+", "-").Replace(marker[1])
	}
	if numberedItem.MatchString(text) {
		return "1."
	}
	if tag := htmlStart.FindStringSubmatch(text[:min(len(text), 13)]); tag != nil && text[0] == '<' {
		return strings.ToLower(tag[1])
	}
	return ""
}
