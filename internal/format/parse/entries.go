package parse

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// An Entry is a message of a file of keys, or a group of such entries. A format that describes its entries can be
// updated and paired with another file, with no code of its own for either.
//
// A monolingual output is updated by translating its source, parsing the result, and moving entries from there into
// the output. A bilingual output first gets the source's new entries, untranslated, and is then translated in place.
// So an entry must have the same path of keys in a source and in its translations, and a parser gives its entries
// with Options.PairsOnly too, which is how an output is read.
//
// A message with plural forms, or an array, is one entry with several Texts. So is anything else into which no entry
// of another file can be inserted, such as a mapping in YAML's flow style.
type Entry struct {
	// Key tells the entry from the others of its group. Entries that share a key count as one, whose parts lie apart.
	Key string
	// Context tells equal texts apart in a translation memory. Empty: the keys that lead to it, joined by dots.
	Context string
	// Span holds all its bytes: from the comment that belongs to it to the end of any comment on its last line,
	// without the indentation before it, the group's Separator or the line end after it.
	markup.Span
	// Value is the part of Span that is copied over the same part of another file's entry when the source changes:
	// the text in a monolingual file, and the source in a bilingual one. With the zero Span, a monolingual entry is
	// copied whole, and a bilingual one not at all.
	Value markup.Span

	// Texts is what the entry says, which in a bilingual file is its source. It is set even if it needs no translation,
	// but not for metadata, which an update does not copy into an output.
	Texts []Text
	// Targets is the translation that a bilingual file has into Options.TargetLang, reviewed or not.
	Targets []Text
	// Unreviewed says that Targets is marked for review, and Retired that the entry is obsolete, vanished or stale.
	Unreviewed, Retired bool
	// Segments[FirstSegment:EndSegment] of the Result are the entry's, with those of all the target's plural forms.
	FirstSegment, EndSegment int
	// Edit returns the edits that make a change to an entry of a bilingual file. They lie inside Span, and outside
	// Value unless it is Retire or Restore. It returns none if the format cannot make the change, and may be nil.
	Edit func(Change) []Edit

	// Group is set if the entry holds others. It then needs only a Key and a Span.
	Group *Group
}

// A Group holds entries, in the order of the file.
type Group struct {
	Entries []Entry
	// Inner is the offset at which an entry goes if there is none yet, such as just after an opening tag or brace.
	// It is -1 if there is no such place, as in <resources/>, and the group is then replaced whole.
	Inner int
	// Separator stands between two entries, before any white space: a comma in JSON, and else nothing.
	Separator string
	// Reindent says that all lines of an entry move with its first when it goes into a file that is indented otherwise.
	// YAML needs that, and it would change a text in XML.
	Reindent bool
}

// A Text is one string of an entry, as a corpus has it: the file's escapes are decoded, and its placeholders, tags,
// accelerator and line breaks are as written.
type Text struct {
	// Name tells it from the entry's other texts, as an index in an array or a variable of a .stringsdict does.
	Name string
	// Category is the plural category in CLDR, such as "one" or "other", or "" if it is no plural form.
	Category string
	String   string
}

// A Change is what an update does to an entry of a bilingual file.
type Change int

// The changes.
const (
	// Clear removes the translation, so that the entry gets segments when the file is parsed again.
	Clear Change = iota
	// MarkForReview says that the source has changed since it was translated: fuzzy, needs-review or unfinished.
	MarkForReview
	// Retire keeps the translation of a message that the source no longer has, as obsolete, vanished or stale.
	Retire
	// Restore undoes Retire, for a message that has come back.
	Restore
)

// Messages yields each entry in and below the group that is no group, with the keys that lead to it, its own last.
// The slice of keys is reused. A nil group has no messages.
func (g *Group) Messages() iter.Seq2[[]string, *Entry] {
	return func(yield func([]string, *Entry) bool) { g.walk(nil, yield) }
}

func (g *Group) walk(keys []string, yield func([]string, *Entry) bool) bool {
	if g == nil {
		return true
	}
	keys = append(slices.Grow(keys, 1), "")
	for i := range g.Entries {
		e := &g.Entries[i]
		keys[len(keys)-1] = e.Key
		if e.Group == nil && !yield(keys, e) || !e.Group.walk(keys, yield) {
			return false
		}
	}
	return true
}

// ContextAt returns the context of an entry that keys lead to.
func (e *Entry) ContextAt(keys []string) string { return cmp.Or(e.Context, strings.Join(keys, ".")) }
