package update

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// An action is what becomes of the entries at one path. The zero action leaves them as they are.
type action int

const (
	inserted   action = iota + 1 // it is copied into the output, or is a group that holds such an entry
	replaced                     // its value is copied over the output's
	reinserted                   // it is removed from the output, and then inserted
	removed
	blocked // the output has something else at this path, which is a person's
)

// A splice moves entries from one file into another of the same format. It knows only their spans, and lays out what
// it inserts like the entry beside it.
type splice struct {
	actions map[string]action
	// edits are made to the output too.
	edits []parse.Edit
}

// insert plans to copy an item into the output, with any groups that it needs.
func (s *splice) insert(it *item) {
	for ; it != nil && s.actions[it.path] == 0; it = it.parent {
		s.actions[it.path] = inserted
	}
}

// A splicer carries out a splice.
type splicer struct {
	actions    map[string]action
	from, into *index
	edits      []parse.Edit
	err        error
}

var errNoPlace = errors.New("it has no place for an entry")

// apply returns the text of into, with the entries of from that the actions name.
func (s *splice) apply(from, into *index) (string, error) {
	w := splicer{actions: make(map[string]action, len(s.actions)), from: from, into: into}
	for path, a := range s.actions {
		// The parts of a message that lie apart, such as i18next's plural forms, may differ in number.
		source := from.byPath[path]
		if a == replaced && source != nil && len(source.parts)+len(into.byPath[path].parts) > 2 {
			a = reinserted
		}
		w.actions[path] = a
	}
	w.insertInto(into.Entries, nil, from.Entries, "")
	w.removeFrom(into.Entries, "")
	return w.edited(into.Text(), slices.Concat(w.edits, s.edits)), w.err
}

// edited returns a text with edits made, unless they overlap.
func (w *splicer) edited(text string, edits []parse.Edit) string {
	slices.SortStableFunc(edits, func(a, b parse.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(edits); i++ {
		if edits[i].Start < edits[i-1].End {
			w.err = errNoPlace
			return ""
		}
	}
	return (&parse.Source{Text: text}).Apply(edits)
}

// stays reports whether the output keeps its entries at a path.
func (w *splicer) stays(path string) bool {
	return w.actions[path] != removed && w.actions[path] != reinserted
}

// insertInto copies the entries of a group that the output lacks, each after the one that precedes it in its own file.
// owner is the output's entry for the group, or nil at the top.
func (w *splicer) insertInto(own *parse.Group, owner *parse.Entry, group *parse.Group, prefix string) {
	var previous *parse.Entry
	var waiting []*parse.Entry
	for i := range group.Entries {
		e := &group.Entries[i]
		path := prefix + e.Key + keyEnd
		twin := w.into.live(path)
		if twin == nil || !w.stays(path) {
			if a := w.actions[path]; (a == inserted || a == reinserted) && !e.Retired {
				waiting = append(waiting, e)
			}
			continue
		}
		if previous == nil {
			w.insertBefore(twin.first(), waiting, own)
		} else {
			w.insertAfter(previous, waiting, own)
		}
		previous, waiting = twin.parts[len(twin.parts)-1], nil
		switch {
		case w.actions[path] == replaced:
			w.replace(previous, e, own)
		case e.Group != nil && previous.Group != nil:
			w.insertInto(previous.Group, previous, e.Group, path)
		}
	}
	for i := len(own.Entries) - 1; i >= 0 && previous == nil; i-- {
		if e := &own.Entries[i]; w.stays(prefix + e.Key + keyEnd) {
			previous = e
		}
	}
	switch {
	case len(waiting) == 0:
	case previous != nil:
		w.insertAfter(previous, waiting, own)
	case own.Inner >= 0:
		w.insertFirst(waiting, own, owner, prefix)
	case len(own.Entries) > 0:
		first := &own.Entries[0] // it is removed, and leaves its place
		at := first.Start - len(spaceBefore(w.into.Text(), first.Start))
		w.add(at, at, w.joined(waiting, first, own)[len(own.Separator):])
	case owner != nil:
		w.add(owner.Start, owner.End, w.copyOf(w.from.byPath[prefix].first(), owner, own))
	case len(waiting) > 0 && !strings.Contains(w.into.Text(), "<!--"):
		w.add(0, len(w.into.Text()), w.cleared(markup.Span{End: len(w.from.Text())}, group))
	default:
		w.err = errNoPlace
	}
}

func (w *splicer) add(start, end int, text string) {
	w.edits = append(w.edits, parse.Replace(start, end, withLineEnds(text, w.into.LineEnd())))
}

func withLineEnds(text, lineEnd string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd)
}

// trailingComment matches a comment that ends the line of an entry, and so belongs to that.
var trailingComment = regexp.MustCompile(`^[ \t]*(?:<!--[^<>\r\n]*-->)[ \t]*(\r?\n)`)

func (w *splicer) insertAfter(anchor *parse.Entry, entries []*parse.Entry, own *parse.Group) {
	if len(entries) == 0 {
		return
	}
	at := anchor.End
	if match := trailingComment.FindStringSubmatchIndex(w.into.Text()[at:]); match != nil {
		at += match[2]
	}
	w.add(at, at, w.joined(entries, anchor, own))
}

// joined returns entries as they follow anchor in the output, each after a separator and white space.
func (w *splicer) joined(entries []*parse.Entry, anchor *parse.Entry, own *parse.Group) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(own.Separator + w.gap(e, anchor) + w.copyOf(e, anchor, own))
	}
	return text.String()
}

func (w *splicer) insertBefore(anchor *parse.Entry, entries []*parse.Entry, own *parse.Group) {
	for _, e := range entries {
		w.add(anchor.Start, anchor.Start, w.copyOf(e, anchor, own)+own.Separator+w.gap(e, anchor))
	}
}

// insertFirst puts entries into a group of the output in which none stays. They are laid out as in their own file.
func (w *splicer) insertFirst(entries []*parse.Entry, own *parse.Group, owner *parse.Entry, prefix string) {
	from := w.from.Text()
	var text strings.Builder
	for i, e := range entries {
		if i > 0 {
			text.WriteString(own.Separator)
		}
		gap := spaceBefore(from, e.Start)
		if len(gap) == e.Start && own.Inner+i > 0 { // it starts its own file
			gap = "\n" + gap
		}
		text.WriteString(gap + w.copyOf(e, nil, own))
	}
	if rest := w.into.Text()[own.Inner:]; len(own.Entries) == 0 && strings.TrimLeft(rest, "\r\n") == rest {
		after := from[entries[len(entries)-1].End:]
		text.WriteString(after[:len(after)-len(strings.TrimLeft(after, markup.ASCIISpace))])
	}
	inner := text.String()
	if owner != nil && own.Reindent {
		inner = reindent(inner, indentation(from, w.from.byPath[prefix].first().Start),
			indentation(w.into.Text(), owner.Start))
	}
	w.add(own.Inner, own.Inner, inner)
}

// replace copies the value of an entry over that of its twin in the output, whose comments stay if they can.
func (w *splicer) replace(twin, e *parse.Entry, own *parse.Group) {
	isSimple := func(e *parse.Entry) bool {
		return e.Value.End > 0 && len(e.Texts) == 1 && e.Texts[0].Name+e.Texts[0].Category == ""
	}
	if !isSimple(twin) || !isSimple(e) {
		w.add(twin.Start, twin.End, w.copyOf(e, twin, own))
		return
	}
	value := *e
	value.Span = e.Value
	w.add(twin.Value.Start, twin.Value.End, w.copyOf(&value, twin, own))
}

// copyOf returns the bytes of an entry, indented for a place beside anchor unless that is nil.
func (w *splicer) copyOf(e, anchor *parse.Entry, own *parse.Group) string {
	text := w.cleared(e.Span, &parse.Group{Entries: []parse.Entry{*e}})
	if anchor == nil || !own.Reindent {
		return text
	}
	return reindent(text, indentation(w.from.Text(), e.Start), indentation(w.into.Text(), anchor.Start))
}

// cleared returns a span of the source, without what only looks like a translation in its bilingual entries.
func (w *splicer) cleared(span markup.Span, group *parse.Group) string {
	var edits []parse.Edit
	for _, e := range group.Messages() {
		if e.Edit != nil && e.FirstSegment < e.EndSegment {
			for _, edit := range e.Edit(parse.Clear) {
				edits = append(edits, parse.Replace(edit.Start-span.Start, edit.End-span.Start, edit.Text))
			}
		}
	}
	return w.edited(w.from.Text()[span.Start:span.End], edits)
}

// gap returns the white space between an inserted entry and its neighbour: the blank lines that it has in its own file,
// and the indentation of anchor.
func (w *splicer) gap(e, anchor *parse.Entry) string {
	own := spaceBefore(w.into.Text(), anchor.Start)
	if !strings.Contains(own, "\n") && len(own) < anchor.Start { // the output has several entries on a line
		if own == "" && strings.HasSuffix(w.into.Text()[:anchor.Value.Start], " ") {
			return " " // as after its colons
		}
		return own
	}
	lines := strings.Count(spaceBefore(w.from.Text(), e.Start), "\n")
	if lines == 0 {
		lines = max(strings.Count(own, "\n"), 1)
	}
	return strings.Repeat("\n", lines) + indentation(w.into.Text(), anchor.Start)
}

func spaceBefore(text string, at int) string {
	return text[len(strings.TrimRight(text[:at], markup.ASCIISpace)):at]
}

// indentation returns the white space that starts the line of an offset. A very long line counts as having none, which
// keeps the time linear.
func indentation(text string, at int) string {
	const longest = 4096
	before := text[max(0, at-longest):at]
	start := strings.LastIndexByte(before, '\n') + 1
	if start == 0 && len(before) < at {
		return ""
	}
	line := before[start:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// reindent changes the indentation of all the lines of a text but the first, and but the empty ones.
func reindent(text, old, indent string) string {
	lines := slices.Collect(strings.Lines(text))
	for i := 1; i < len(lines); i++ {
		if rest, has := strings.CutPrefix(lines[i], old); has && strings.TrimRight(lines[i], "\r\n") != "" {
			lines[i] = indent + rest
		}
	}
	return strings.Join(lines, "")
}

// removeFrom deletes the entries in and below a group of the output that do not stay.
func (w *splicer) removeFrom(own *parse.Group, prefix string) {
	text := w.into.Text()
	lastKept := len(own.Entries) - 1
	for lastKept >= 0 && !w.stays(prefix+own.Entries[lastKept].Key+keyEnd) {
		lastKept--
	}
	for i := range own.Entries {
		e := &own.Entries[i]
		if path := prefix + e.Key + keyEnd; w.stays(path) {
			if e.Group != nil {
				w.removeFrom(e.Group, path)
			}
			continue
		}
		span := markup.Span{Start: e.Start - len(spaceBefore(text, e.Start)), End: e.End}
		if own.Separator == "" && i < lastKept {
			// The larger of the two gaps stays, since it may part two sections of the file.
			after := text[e.End:]
			after = after[:len(after)-len(strings.TrimLeft(after, markup.ASCIISpace))]
			nextStays := w.stays(prefix + own.Entries[i+1].Key + keyEnd)
			if nextStays && (span.Start == 0 || len(after) < e.Start-span.Start && strings.Contains(after, "\n")) &&
				indentation(text, e.Start) == indentation(text, e.End+len(after)) {
				span = markup.Span{Start: e.Start, End: e.End + len(after)}
			}
		}
		w.add(span.Start, span.End, "")
		// The separator after the entry goes too, or the one before it if no entry that stays comes after.
		if before := i - min(max(i-lastKept, 0), 1); own.Separator != "" && before >= 0 {
			gap := markup.Span{Start: own.Entries[before].End, End: own.Entries[before+1].Start}
			at := gap.Start + strings.Index(text[gap.Start:gap.End], own.Separator)
			w.add(at, at+len(own.Separator), "")
		}
	}
}
