package update

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/ledger"
)

// An index finds the entries of a file by the paths of their keys.
type index struct {
	*document.Document
	bilingual bool
	// items holds the messages and groups in the order of the file, each group before what it holds.
	items  []*item
	byPath map[string]*item
}

// An item is all the entries that have one path, which is nearly always one entry.
type item struct {
	path   string // each key with keyEnd after it
	parent *item  // nil at the top
	parts  []*parse.Entry
	// data holds the bytes of a list, without white space, since its Texts leave out its numbers and settings.
	data string
	// isData says that it has no text, and its Texts holds its bytes. isNull says that it has no value at all.
	isData, isNull bool
}

const keyEnd = "\x00"

func newIndex(d *document.Document) *index {
	x := &index{Document: d, bilingual: document.Bilingual(d.Format()), byPath: map[string]*item{}}
	if d.Entries != nil {
		x.byPath = make(map[string]*item, len(d.Entries.Entries))
		x.add(d.Entries, nil, "")
	}
	return x
}

func (x *index) add(group *parse.Group, parent *item, prefix string) {
	for i := range group.Entries {
		e := &group.Entries[i]
		path := prefix + e.Key + keyEnd
		it := x.byPath[path]
		switch {
		case it == nil:
			it = &item{path: path, parent: parent, parts: []*parse.Entry{e}}
			x.byPath[path], x.items = it, append(x.items, it)
		case it.first().Retired && !e.Retired:
			it.parts = []*parse.Entry{e}
		case !e.Retired:
			it.parts = append(it.parts, e)
		}
		if e.Group != nil {
			x.add(e.Group, it, path)
		} else if !x.bilingual && (e.Value.End > 0 || e.Texts != nil) {
			x.readData(it, e)
		}
	}
}

// noValue matches a value that is null, or an entry of YAML that has none.
var noValue = regexp.MustCompile(`(?:^null|:\s*(?:null|~|\{\})?)$`)

// readData makes a value that is no text, such as a number, follow its source as a text does.
func (x *index) readData(it *item, e *parse.Entry) {
	span := cmp.Or(e.Value, e.Span)
	raw := x.Text()[span.Start:span.End]
	switch {
	case len(e.Texts) == 0:
		it.isData, it.isNull = true, noValue.MatchString(raw)
		if unquoted, err := strconv.Unquote(raw); err == nil {
			raw = unquoted
		}
		e.Texts = []parse.Text{{String: raw}}
	case e.Texts[0].Name != "" && e.Value.End > 0:
		it.data += strings.Join(strings.Fields(raw), "")
	}
}

// live returns the item at a path, unless there is none or it is retired.
func (x *index) live(path string) *item {
	if it := x.byPath[path]; it != nil && !it.first().Retired {
		return it
	}
	return nil
}

// finding returns a finding at an item.
func (x *index) finding(it *item, reason string) Finding {
	line := x.Line(max(it.first().Start, it.first().Value.Start))
	return Finding{File: x.Name, Line: line, Reason: reason, path: it.path}
}

func (it *item) first() *parse.Entry { return it.parts[0] }

func (it *item) isGroup() bool { return it.first().Group != nil }

// isMessage reports whether the item has texts, and so is neither a group nor metadata.
func (it *item) isMessage() bool { return !it.isGroup() && len(it.first().Texts) > 0 }

func (it *item) isPlural() bool {
	return slices.ContainsFunc(it.first().Texts, func(t parse.Text) bool { return t.Category != "" })
}

func (it *item) hasSegments() bool {
	return slices.ContainsFunc(it.parts, func(e *parse.Entry) bool { return e.FirstSegment < e.EndSegment })
}

func (it *item) hasTargets() bool {
	return slices.ContainsFunc(it.parts, func(e *parse.Entry) bool { return len(e.Targets) > 0 })
}

func (it *item) isBlank() bool {
	hasText := func(t parse.Text) bool { return t.String != "" }
	return !slices.ContainsFunc(it.parts, func(e *parse.Entry) bool { return slices.ContainsFunc(e.Texts, hasText) })
}

func sameString(a, b parse.Text) bool { return a.String == b.String }

// sharesText reports whether two items have a text in common.
func (it *item) sharesText(other *item) bool {
	return slices.ContainsFunc(it.first().Texts, func(a parse.Text) bool {
		return slices.ContainsFunc(other.first().Texts, func(b parse.Text) bool { return sameString(a, b) })
	})
}

// textSum returns the checksum of the item's Texts, and targetSum that of its Targets and of whether they are reviewed.
func (it *item) textSum() string {
	fields := make([]string, 0, 8)
	for _, e := range it.parts {
		fields = appendFields(fields, e.Texts)
	}
	return checksum(append(fields, it.data)...)
}

func (it *item) targetSum() string {
	if !it.hasTargets() {
		return ""
	}
	fields := make([]string, 0, 8)
	for _, e := range it.parts {
		if fields = appendFields(fields, e.Targets); e.Unreviewed {
			fields = append(fields, "unreviewed")
		}
	}
	return checksum(fields...)
}

func appendFields(fields []string, texts []parse.Text) []string {
	for _, t := range texts {
		fields = append(fields, t.Name, t.Category, strings.ReplaceAll(t.String, "\r\n", "\n"))
	}
	return fields
}

// recordKey returns what the ledger calls an item: its keys with colons between them if they look like names, and else
// their checksum. The keys of a bilingual file are mostly its texts, which a ledger must not give away.
func (it *item) recordKey(bilingual bool) string {
	const longest = 120
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !markup.IsAlphanumeric(r) && !strings.ContainsRune("_-./\x00", r)
	}
	keys := strings.TrimSuffix(it.path, keyEnd)
	if bilingual || len(keys) < 2 || len(keys) > longest || strings.ContainsFunc(keys, isOdd) {
		return "#" + checksum(keys)
	}
	return strings.ReplaceAll(keys, keyEnd, ":")
}

// PeoplesWork returns a monolingual output with its records, without the messages that nmtx wrote and nobody has
// edited, and without those whose source has changed. Neither should teach a model, or count as approved.
func PeoplesWork(output *document.Document, records []ledger.Line) *document.Document {
	if len(records) == 0 || output.Entries == nil {
		return output
	}
	isDoubtful := map[[2]string]bool{}
	for _, r := range records {
		if r.State.IsNmtx() || r.State == ledger.Stale {
			isDoubtful[[2]string{r.Key, r.Output}] = true
		}
	}
	x, paths := newIndex(output), map[string]bool{}
	for _, it := range x.items {
		paths[it.path] = !it.isData && !isDoubtful[[2]string{it.recordKey(false), it.textSum()}]
	}
	return x.only(paths)
}

// only returns the document with just the messages at some paths.
func (x *index) only(paths map[string]bool) *document.Document {
	var filter func(group *parse.Group, prefix string) *parse.Group
	filter = func(group *parse.Group, prefix string) *parse.Group {
		kept := &parse.Group{}
		for _, e := range group.Entries {
			path := prefix + e.Key + keyEnd
			if e.Group != nil {
				e.Group = filter(e.Group, path)
			}
			if e.Group != nil || paths[path] && !e.Retired {
				kept.Entries = append(kept.Entries, e)
			}
		}
		return kept
	}
	d, result := *x.Document, *x.Result
	d.Result, result.Entries = &result, filter(x.Entries, "")
	return &d
}
