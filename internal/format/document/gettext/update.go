package gettext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// This file describes a catalogue's entries, and makes the changes that an update asks for.

// describe adds an entry to the result's Entries. Its segments are those from firstSegment on.
func (c *catalogue) describe(e *entry, firstSegment int) {
	described := c.entryOf(e)
	described.FirstSegment, described.EndSegment = firstSegment, len(c.Segments)
	described.Edit = func(change parse.Change) []parse.Edit { return c.edit(e, change) }
	c.Entries.Entries = append(c.Entries.Entries, described)
}

func (c *catalogue) entryOf(e *entry) parse.Entry {
	described := parse.Entry{
		Key:        e.context.value + "\x04" + e.id.value, // as gettext looks a message up
		Context:    e.context.value,
		Span:       markup.Span{Start: e.first, End: e.translations[len(e.translations)-1].End},
		Value:      markup.Span{Start: e.id.Start, End: max(e.id.End, e.plural.End)},
		Texts:      []parse.Text{{String: e.id.value}},
		Unreviewed: e.hasFlag("fuzzy"),
	}
	switch {
	case e.isHeader():
		return parse.Entry{Key: described.Key, Span: described.Span}
	case e.isPlural():
		described.Texts = []parse.Text{
			{Category: "one", String: e.id.value}, {Category: plurals.Other, String: e.plural.value},
		}
	}
	for form, translation := range e.translations {
		text := parse.Text{String: translation.value}
		switch {
		case !e.isPlural():
		case len(e.translations) == len(c.Forms):
			text.Category = c.Forms[form].Category
		default:
			text.Name = strconv.Itoa(form)
		}
		if text.String != "" {
			described.Targets = append(described.Targets, text)
		}
	}
	return described
}

var (
	obsoleteLines = regexp.MustCompile(`(?m)(?:^#~.*(?:\n|\z))+`)
	// uncommenter keeps the offsets of obsolete lines, and restorer makes ordinary lines of them.
	uncommenter = strings.NewReplacer("#~|", "#| ", "#~", "  ")
	restorer    = regexp.MustCompile(`(?m)^#~ ?`)
)

// describeObsolete adds the obsolete entries, since msgfmt refuses a file that has one beside a live entry of its key.
func (c *catalogue) describeObsolete() {
	if !strings.Contains(c.src.Text, "#~") {
		return
	}
	for _, block := range obsoleteLines.FindAllStringIndex(c.src.Text, -1) {
		text := c.src.Text[block[0]:block[1]]
		entries, _ := readEntries(parse.NewSource(c.src.Context, "", uncommenter.Replace(text), c.src.Options))
		for _, e := range entries {
			described := c.entryOf(e)
			start := block[0] + strings.LastIndex(text[:described.Start], "\n") + 1
			span := markup.Span{Start: start, End: block[0] + described.End}
			described.Span, described.Value, described.Retired = span, markup.Span{}, true
			described.Edit = func(change parse.Change) []parse.Edit {
				if change != parse.Restore {
					return nil
				}
				lines := strings.ReplaceAll(c.src.Text[span.Start:span.End], "#~|", "#|")
				return []parse.Edit{parse.Replace(span.Start, span.End, restorer.ReplaceAllString(lines, ""))}
			}
			c.Entries.Entries = append(c.Entries.Entries, described)
		}
	}
	slices.SortStableFunc(c.Entries.Entries, func(a, b parse.Entry) int { return a.Start - b.Start })
}

func (c *catalogue) edit(e *entry, change parse.Change) []parse.Edit {
	first, last := e.translations[0], e.translations[len(e.translations)-1]
	switch change {
	case parse.Clear:
		return []parse.Edit{parse.Replace(first.Start, last.End, first.keyword+` ""`)}
	case parse.MarkForReview:
		return c.fuzzyEdits(e)
	case parse.Retire:
		var retired strings.Builder
		for line := range strings.Lines(c.src.Text[e.start:last.End]) {
			switch previous, isPrevious := strings.CutPrefix(line, "#|"); {
			case isPrevious:
				line = "#~|" + previous
			case line[0] != '#' && strings.TrimSpace(line) != "":
				line = "#~ " + line
			}
			retired.WriteString(line)
		}
		return []parse.Edit{parse.Replace(e.start, last.End, retired.String())}
	}
	return nil
}
