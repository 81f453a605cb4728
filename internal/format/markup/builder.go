package markup

import "slices"

// A Builder makes a [Text] from left to right. The zero value is ready, and IDs count from 1.
type Builder struct {
	bytes  []byte
	marks  []Mark
	open   []int // the IDs of the pairs that are not closed yet, the innermost last
	lastID int
}

// Plain adds text to translate.
func (b *Builder) Plain(s string) { b.bytes = append(b.bytes, s...) }

// Standalone adds bytes to copy, and returns their ID.
func (b *Builder) Standalone(s string) int {
	b.Add(Part{String: s, Kind: Standalone, ID: b.lastID + 1})
	return b.lastID
}

// Open starts a pair, and returns its ID.
func (b *Builder) Open(s string) int {
	b.Add(Part{String: s, Kind: Opening, ID: b.lastID + 1})
	return b.lastID
}

// Close ends the innermost open pair, and returns its ID. If none is open, s stands alone.
func (b *Builder) Close(s string) int {
	if len(b.open) == 0 {
		return b.Standalone(s)
	}
	id := b.open[len(b.open)-1]
	b.Add(Part{String: s, Kind: Closing, ID: id})
	return id
}

// Add adds a part of another text, and keeps its ID.
func (b *Builder) Add(part Part) {
	start := len(b.bytes)
	b.bytes = append(b.bytes, part.String...)
	switch part.Kind {
	case Plain:
		return
	case Opening:
		b.open = append(b.open, part.ID)
	case Closing:
		b.open = slices.DeleteFunc(b.open, func(id int) bool { return id == part.ID })
	}
	b.marks = append(b.marks, Mark{Start: start, End: len(b.bytes), Kind: part.Kind, ID: part.ID})
	b.lastID = max(b.lastID, part.ID)
}

// Text returns what was added. An opening mark that was never closed stands alone in it.
func (b *Builder) Text() Text {
	marks := slices.Clone(b.marks)
	for i, m := range marks {
		if m.Kind == Opening && slices.Contains(b.open, m.ID) {
			marks[i].Kind = Standalone
		}
	}
	return Text{String: string(b.bytes), Marks: marks}
}
