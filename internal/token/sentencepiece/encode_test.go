package sentencepiece

import (
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nmtx/internal/testenv"
)

func spellings(pieces []Piece) []string {
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = piece.Text
	}
	return texts
}

func TestEncode(t *testing.T) {
	rules := testenv.Must(Parse(fixture("rules")))
	bytes := testenv.Must(Parse(fixture("bytes")))
	made := testenv.Must(Parse(handMade()))
	for _, c := range []struct {
		name    string
		model   *Model
		text    string
		pieces  string // with ! after an unknown one
		covered string // the text of each piece's span
	}{
		{"nothing", rules, "", "", ""},
		{"only spaces", rules, " \t\u00a0", "", ""},
		{"only what is deleted", rules, "\u00ad", "", ""},
		{"words", rules, "the cats sat", "▁the ▁cats ▁s a t", "the| cats| s|a|t"},
		{"extra spaces", rules, "  the \t cat ", "▁the ▁cat", "the| \t cat"},
		{"one to many", rules, "ofﬁce ﬁt", "▁office ▁ f i t", "ofﬁce| ||ﬁ|t"},
		{"the longest rule", rules, "cafe\u0301 e\u0301\u0301", "▁café ▁ è", "cafe\u0301| |e\u0301\u0301"},
		{"one to nothing", rules, "gar\u00adden", "▁garden", "gar\u00adden"},
		{"spaces from a rule", rules, "½ cat", "▁1 ▁/ ▁2 ▁cat", "|||½ cat"},
		{"the longest symbol", rules, "a<b><i><i>", "▁a <b><i> <i>", "a|<b><i>|<i>"},
		{"symbols are not normalized", rules, "ＡＡＡ", "▁ ＡＡ a", "|ＡＡ|Ａ"},
		{"a control piece is text", rules, "</s>", "▁< / s >", "<|/|s|>"},
		{"the unknown piece is text", rules, "<unk>", "▁< u n k >", "<|u|n|k|>"},
		{"runs of unknown characters", rules, "a日本 語", "▁a 日本! ▁ 語!", "a|日本| |語"},
		{"broken UTF-8", rules, "a\xe2\x96", "▁a \ufffd\ufffd!", "a|\xe2\x96"},
		{"byte fallback", bytes, "añZ", "▁a <0xC3> <0xB1> <0x5A>", "a||ñ|Z"},
		{"unused pieces", made, "the cat ca", "▁ the! ▁ cat ▁ ca!", "|the| |cat| |ca"},
	} {
		var pieces, covered []string
		for _, piece := range c.model.Encode(c.text) {
			if piece.ID == c.model.UnknownID() {
				piece.Text += "!"
			}
			pieces = append(pieces, piece.Text)
			covered = append(covered, c.text[piece.Start:piece.End])
		}
		if strings.Join(pieces, " ") != c.pieces || strings.Join(covered, "|") != c.covered {
			t.Errorf("%s: got %q over %q, want %q over %q", c.name, pieces, covered, c.pieces, c.covered)
		}
	}
}

// The expected values are those of Google's sentencepiece 0.2.3. Which cut of the ones wins is decided
// by float32's rounding alone, and so depends on all the text before them.
func TestTiesBreakAsInGoogles(t *testing.T) {
	m := testenv.Must(Parse(handMade()))
	for text, want := range map[string]string{
		"-----":   "▁ - -- --",
		"111":     "▁ 11 1",
		"cat 111": "▁ cat ▁ 1 11",
		"1111111": "▁ 11 1 11 11",
	} {
		if got := strings.Join(spellings(m.Encode(text)), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	var ids []byte
	for _, piece := range m.Encode(strings.Repeat("111 11111 cat ", 10_000)) { // passes recenterAt three times
		ids = append(ids, byte(piece.ID))
	}
	if got := crc32.ChecksumIEEE(ids); got != 367669889 {
		t.Errorf("the %d ids of a long text have the checksum %d, which is not Google's", len(ids), got)
	}
}

func TestEncodeAllocatesAFewTimesWhateverTheLength(t *testing.T) {
	m := testenv.Must(Parse(fixture("rules")))
	text := strings.Repeat("the cat sees 日本 <b> ", 1000)
	if allocations := testing.AllocsPerRun(3, func() { m.Encode(text) }); allocations > 5 {
		t.Errorf("got %v allocations, want at most 5", allocations)
	}
}

// checkPieces checks what holds with any model that Parse accepts.
func checkPieces(t *testing.T, m *Model, text string, pieces []Piece) {
	t.Helper()
	for i, piece := range pieces {
		inText := 0 <= piece.Start && piece.Start <= piece.End && piece.End <= len(text)
		if !inText || i > 0 && piece.Start != pieces[i-1].End {
			t.Fatalf("%q: piece %d of %v is out of place", text, i, pieces)
		}
		kind := m.Kind(piece.ID)
		if kind == Control || kind == Unused || kind != Unknown && piece.Text != m.Piece(piece.ID) {
			t.Fatalf("%q: got the piece %v, of kind %d", text, piece, kind)
		}
	}
	decoded, ends := m.Decode(spellings(pieces))
	if !utf8.ValidString(decoded) || len(ends) != len(pieces) || !slices.IsSorted(ends) {
		t.Fatalf("%q: %v decodes to %q with the ends %v", text, pieces, decoded, ends)
	}
}

func FuzzEncode(f *testing.F) {
	rules := testenv.Must(Parse(fixture("rules")))
	lossless := testenv.Must(Parse(slices.Concat(
		fixture("bytes"), embed(modelNormalizer, varint(normalizerRemoveExtraSpaces, 0)))))
	for _, text := range randomTexts(100, 5) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		boundaries := map[int]bool{len(text): true}
		for offset := range text {
			boundaries[offset] = true
		}
		for _, m := range []*Model{rules, lossless} {
			pieces := m.Encode(text)
			checkPieces(t, m, text, pieces)
			for _, piece := range pieces {
				if !boundaries[piece.Start] || !boundaries[piece.End] {
					t.Fatalf("%q: %v splits a character", text, piece)
				}
			}
		}
		want := strings.ReplaceAll(string([]rune(text)), spaceMark, " ")
		if got, _ := lossless.Decode(spellings(lossless.Encode(text))); got != want {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
