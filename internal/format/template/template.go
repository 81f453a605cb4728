// Package template finds what another program will process in a page before or after it is read as HTML or Markdown:
// the tags of Jinja, Liquid, Handlebars, Go, Hugo, ERB and PHP, and TeX mathematics.
//
// These may stand anywhere, even inside an element's start tag or a link's address, and hold characters that would
// confuse a parser of the page. So a format masks them with letters before it parses, and copies their bytes back.
package template

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A Kind says how a tag bears on the sentence around it.
type Kind int

// The kinds.
const (
	Word    Kind = iota // it prints a value, and moves within its sentence as a word does
	Display             // it is a Word in a line of text, and a block when it has a line to itself
	Logic               // it controls what is printed, so it stays in place and no sentence runs over it
	Suffix              // it gives attributes to what comes before it
)

// A Tag is a span of a page that is copied as it is.
type Tag struct {
	markup.Span
	Kind Kind
	// Doubt is set if the span may hold prose, and says why it is kept all the same.
	Doubt string
}

// Tags are in order and do not overlap.
type Tags []Tag

// Within returns the tags that start in [start, end).
func (t Tags) Within(start, end int) Tags {
	byStart := func(tag Tag, at int) int { return tag.Start - at }
	first, _ := slices.BinarySearchFunc(t, start, byStart)
	last, _ := slices.BinarySearchFunc(t, max(start, end), byStart)
	return t[first:last]
}

// Mask overwrites the tags in a page with letters, and a Suffix with punctuation, which it is to its neighbours.
func (t Tags) Mask(page []byte) {
	for _, tag := range t {
		mask := byte('x')
		if tag.Kind == Suffix {
			mask = '%'
		}
		for i := tag.Start; i < tag.End; i++ {
			page[i] = mask
		}
	}
}

// Omissions lists the tags that have a Doubt.
func (t Tags) Omissions(src *parse.Source) []parse.Omission {
	var omissions []parse.Omission
	for _, tag := range t {
		if tag.Doubt != "" {
			omissions = append(omissions, src.Omit(tag.Start, tag.Doubt))
		}
	}
	return omissions
}

// A Rule finds one more kind of tag, which only some formats have.
type Rule struct {
	First string // the bytes that it can start with
	Kind  Kind
	// Length returns the length of the tag at text[at:], or 0 if there is none.
	Length func(text string, at int) int
	Doubt  string // becomes the Doubt of the rule's tags
}

// MaxRuleBytes bounds the search for the end of a Rule's tag.
const MaxRuleBytes = 20_000

// Matching returns a Rule's Length for a pattern. To keep the time linear, the pattern must not match across
// another start of itself.
func Matching(pattern string) func(text string, at int) int {
	compiled := regexp.MustCompile(`^(?:` + pattern + `)`)
	return func(text string, at int) int {
		return len(compiled.FindString(text[at:min(len(text), at+MaxRuleBytes)]))
	}
}

// tagBytes is about the memory that a tag takes, with its mark.
const tagBytes = 500

// delimiters lists the two ends of each template tag, with the longer starts first.
var delimiters = [][2]string{
	{"{{!--", "--}}"}, {"{{<", ">}}"}, {"{{%", "%}}"}, {"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"},
	{"<%", "%>"}, {"<?php", "?>"}, {"<?=", "?>"}, {"<? ", "?>"},
}

// Find returns the tags of a page. The rules are tried first. A NUL in the text is a barrier that no tag crosses.
// The search ends early if src.Charge fails, as the parser's own next call then will.
func Find(src *parse.Source, text string, rules []Rule) Tags {
	f := finder{text: text, next: map[string]int{}}
	rules = append(slices.Clip(rules), mathematics...)
	starts := "{<"
	for _, rule := range rules {
		starts += rule.First
	}
	var tags Tags
	for at, found := 0, 0; src.Charge(at, (len(tags)-found)*tagBytes) == nil; {
		found = len(tags)
		skip := strings.IndexAny(text[at:], starts)
		if skip < 0 {
			break
		}
		at += skip
		tag := f.tagAt(at, rules)
		if tag.End > at {
			tags = append(tags, tag)
		} else if text[at] == '\\' && at+1 < len(text) && strings.IndexByte(`\$`, text[at+1]) >= 0 {
			at++ // an escaped character starts no formula
		}
		at = max(at+1, tag.End)
	}
	return joinBodies(text, tags)
}

type finder struct {
	text string
	// next caches where each closing delimiter comes next, so that many unclosed tags cost only one search.
	next map[string]int
}

// index returns the offset of s at or after from, or the length of the text.
func (f *finder) index(s string, from int) int {
	if f.next[s] <= from {
		f.next[s] = len(f.text)
		if i := strings.Index(f.text[from:], s); i >= 0 {
			f.next[s] = from + i
		}
	}
	return f.next[s]
}

// tagAt returns the tag that starts at an offset, or the zero Tag.
func (f *finder) tagAt(at int, rules []Rule) Tag {
	for _, rule := range rules {
		if strings.IndexByte(rule.First, f.text[at]) < 0 {
			continue
		}
		if length := rule.Length(f.text, at); length > 0 {
			return Tag{Span: markup.Span{Start: at, End: at + length}, Kind: rule.Kind, Doubt: rule.Doubt}
		}
	}
	for _, d := range delimiters {
		if strings.HasPrefix(f.text[at:], d[0]) {
			if end := f.end(at+len(d[0]), d[0], d[1]); end > 0 {
				return Tag{Span: markup.Span{Start: at, End: end}, Kind: kindOf(f.text[at:end])}
			}
		}
	}
	return Tag{}
}

// end returns the end of the tag whose content starts at from, or 0 if this is not a tag after all.
func (f *finder) end(from int, opening, closing string) int {
	stop := f.index(closing, from)
	switch {
	case f.index("\x00", from) < stop:
		return 0
	case closing == "?>":
		return min(stop+len(closing), len(f.text)) // PHP may run to the end of the file
	case stop == len(f.text):
		return 0
	case opening == "{#":
		// Without a space after it, this may be a selector in CSS, or the id of a heading.
		if !strings.ContainsAny(f.text[from:from+1], " \t\r\n-") && f.index("}", from) < stop {
			return 0
		}
	case f.index(opening, from) < stop || f.index("</script", from) < stop:
		return 0
	}
	end := stop + len(closing)
	if opening == "{{" { // its content may end in braces of its own
		unclosed := strings.Count(f.text[from:stop], "{") - strings.Count(f.text[from:stop], "}")
		for ; unclosed > 0 && f.index("}", end) < min(len(f.text), end+4); unclosed-- {
			end = f.index("}", end) + 1
		}
	}
	return end
}
