// Package memory is a translation memory: approved translations, which are given in place of a model's.
//
// A text matches a pair exactly, or else by its pattern (pattern.go): the text without its placeholders, numbers,
// accelerator and last punctuation. The pair's translation is then fitted to the text (fit.go), unless that might make
// it wrong. For any other text, near.go finds similar pairs, and corrections.go carries their wording over to a model's
// translation.
//
// The package is pure Go and opens no files. Package memoryfile reads a memory from corpora.
package memory

import (
	"fmt"
	"hash/crc64"
	"hash/maphash"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"nmtx/internal/language"
)

// MaxPairs is the most pairs in a memory, and MaxBytes the most text in all of them.
const MaxPairs, MaxBytes = 20_000_000, 1<<31 - 1

// A Pair is a text and its approved translation.
type Pair struct {
	Source, Target string
	// Context decides between two translations of one source: a message's key, or gettext's msgctxt. It may be empty.
	Context string
	// Category is the plural category in CLDR of a translation that is a plural form, such as "few". Else it is empty.
	Category string
	// File and Line say where the pair is from. Both may be left out.
	File string
	Line int
}

// Place returns "file:line", or as much of that as is known.
func (p Pair) Place() string {
	if p.File == "" || p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Memory holds pairs. Once filled, it is safe for concurrent use. A nil Memory is empty.
type Memory struct {
	grammar grammar
	entries []entry
	// texts holds the entries' texts in blocks, so that a large memory is never copied as it grows, and has few
	// pointers for the garbage collector to follow.
	texts []*strings.Builder
	bytes int
	files []string
	// bySource, byContext and byPattern map a hash to the number, from 1, of the last entry that has it.
	bySource, byContext, byPattern map[uint64]int32
	// byWord lists the entries that have each word. indexing fills it when a near match is first looked for.
	byWord   map[uint64][]int32
	indexing sync.Once
	checksum uint64
	scratch  []byte
}

// An entry is a pair as a Memory keeps it.
type entry struct {
	block, file, line int32
	// bounds holds the offsets in the block at which Source, Target, Context and Category start, and the last one ends.
	bounds [5]int32
	// sameSource and samePattern are the numbers of the previous entries with the same hash, or 0.
	sameSource, samePattern int32
}

// New returns an empty memory of translations into a language, which may be "" if it is unknown.
func New(targetLang string) *Memory {
	return &Memory{
		grammar:  grammarOf(language.Canonical(targetLang)),
		bySource: map[uint64]int32{}, byContext: map[uint64]int32{}, byPattern: map[uint64]int32{},
	}
}

// FromPairs returns a memory of some pairs.
func FromPairs(targetLang string, pairs []Pair) (*Memory, error) {
	m := New(targetLang)
	for _, p := range pairs {
		if err := m.Add(p); err != nil {
			return nil, err
		}
	}
	return m, nil
}

var (
	seed     = maphash.MakeSeed()
	crcTable = crc64.MakeTable(crc64.ECMA)
)

func contextHash(source, context, category string) uint64 {
	return maphash.Comparable(seed, [...]string{source, context, category})
}

// Add adds a pair. It passes over one that has a blank side, or is not UTF-8.
func (m *Memory) Add(p Pair) error {
	isText := func(s string) bool { return strings.TrimSpace(s) != "" && utf8.ValidString(s) }
	if !isText(p.Source) || !isText(p.Target) {
		return nil
	}
	size := len(p.Source) + len(p.Target) + len(p.Context) + len(p.Category)
	if len(m.entries) == MaxPairs || size > MaxBytes-m.bytes {
		return fmt.Errorf("a memory may have %d pairs and 2 GiB of text at most", MaxPairs)
	}
	m.bytes += size
	if len(m.files) == 0 || m.files[len(m.files)-1] != p.File {
		m.files = append(m.files, p.File)
	}
	block := m.blockFor(size)
	e := entry{block: int32(len(m.texts) - 1), file: int32(len(m.files) - 1), line: int32(p.Line)}
	e.bounds[0] = int32(block.Len())
	m.scratch = m.scratch[:0]
	for i, text := range [...]string{p.Source, p.Target, p.Context, p.Category} {
		block.WriteString(text)
		e.bounds[i+1] = int32(block.Len())
		m.scratch = append(append(m.scratch, text...), 0)
	}
	m.checksum = crc64.Update(m.checksum, crcTable, m.scratch)

	number := int32(len(m.entries) + 1)
	hash := maphash.String(seed, p.Source)
	e.sameSource, m.bySource[hash] = m.bySource[hash], number
	m.scratch = labelOf(plain(p.Source)).appendPattern(m.scratch[:0])
	hash = maphash.Bytes(seed, m.scratch)
	e.samePattern, m.byPattern[hash] = m.byPattern[hash], number
	if p.Context != "" {
		m.byContext[contextHash(p.Source, p.Context, p.Category)] = number
	}
	m.entries = append(m.entries, e)
	return nil
}

// blockFor returns the last block of text, which is a new one unless the old has room for size bytes.
func (m *Memory) blockFor(size int) *strings.Builder {
	const maxBlock = 1 << 20
	if n := len(m.texts); n > 0 && m.texts[n-1].Cap()-m.texts[n-1].Len() >= size {
		return m.texts[n-1]
	}
	block := new(strings.Builder)
	block.Grow(max(size, min(4*m.bytes, maxBlock)))
	m.texts = append(m.texts, block)
	return block
}

// Len returns the number of pairs.
func (m *Memory) Len() int {
	if m == nil {
		return 0
	}
	return len(m.entries)
}

// pair returns the pair with a number, from 1.
func (m *Memory) pair(number int32) Pair {
	e := &m.entries[number-1]
	block := m.texts[e.block].String()
	text := func(i int) string { return block[e.bounds[i]:e.bounds[i+1]] }
	return Pair{
		Source: text(0), Target: text(1), Context: text(2), Category: text(3), File: m.files[e.file], Line: int(e.line),
	}
}

// All yields the pairs in the order in which they were added.
func (m *Memory) All() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for i := range m.Len() {
			if !yield(m.pair(int32(i + 1))) {
				return
			}
		}
	}
}
