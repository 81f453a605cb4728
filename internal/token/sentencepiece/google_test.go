package sentencepiece

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// fragments are what random texts are mostly made of: words, runs that can be cut in several ways that
// score alike, special pieces, odd spaces, sequences that normalization joins, and broken UTF-8.
var fragments = []string{
	" ", " ", " ", "  ", "the", "cat", "house", "été", "e", "a", "s", "1", "11", "111", "-", "--", ".", "...", "0",
	"<unk>", "</s>", "<pad>", "<0x41>", "<b>", "<i>", "<b", "ＡＡ", "Ａ", "▁", "\t", "\n", "\r", "\x00", "\u00a0",
	"\u00ad", "\u200b", "\u202f", "\u3000", "\ufeff", "\ufffd", "e\u0301", "\u0301", "¨", "½", "ﬁ", "…", "ﷺ", "ｶﾞ",
	"\u1112\u1161\u11ab", "👩\u200d💻", "\xff", "\xc3", "\xe2\x96", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80",
}

// blocks are the first and last code points of ranges that random characters come from.
var blocks = [][2]rune{
	{0x00, 0x7F}, {0x20, 0x7E}, {0x80, 0x24F}, // ASCII with its controls, and Latin
	{0x300, 0x36F}, {0x370, 0x6FF}, // combining marks; Greek to Arabic
	{0x1100, 0x11FF}, {0x1E00, 0x1FFF}, // Hangul jamo; letters with several accents
	{0x2000, 0x24FF}, {0x3000, 0x33FF}, // spaces, punctuation and symbols; kana and squared words
	{0xFB00, 0xFFFF}, {0x1D400, 0x1D7FF}, // compatibility forms; mathematical letters
	{0x1F100, 0x1FAFF}, {0, 0x10FFFF}, // emoji; anything
}

func randomTexts(count int, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	texts := make([]string, count)
	for i := range texts {
		var text strings.Builder
		for range random.IntN(24) {
			if random.IntN(3) > 0 {
				text.WriteString(fragments[random.IntN(len(fragments))])
				continue
			}
			block := blocks[random.IntN(len(blocks))]
			text.WriteRune(block[0] + random.Int32N(block[1]-block[0]+1))
		}
		texts[i] = text.String()
	}
	return texts
}

// randomSequences returns pieces in orders that Encode would never give, as a translation model may.
func randomSequences(m *Model, count int) [][]string {
	random := rand.New(rand.NewPCG(2, 0))
	frequent := []string{m.Piece(m.UnknownID()), "</s>", "foreign", "<0xC3>", "<0xA9>"}
	if _, found := m.ID(spaceMark); found {
		frequent = append(frequent, spaceMark, spaceMark)
	}
	sequences := make([][]string, count)
	for i := range sequences {
		for range 1 + random.IntN(8) {
			piece := m.Piece(random.Int32N(int32(m.Size())))
			if random.IntN(2) == 0 {
				piece = frequent[random.IntN(len(frequent))]
			}
			sequences[i] = append(sequences[i], piece)
		}
	}
	return sequences
}

// readResult reads the SentencePieceText message that Google's encoder and decoder both return.
func readResult(t *testing.T, message []byte) (text string, pieces []Piece) {
	t.Helper()
	readPieceField := func(f field) error {
		piece := &pieces[len(pieces)-1]
		switch f.tag {
		case 1<<3 | bytesType:
			piece.Text = string(f.bytes)
		case 2<<3 | varintType:
			piece.ID = int32(f.number)
		case 4<<3 | varintType:
			piece.Start = int(f.number)
		case 5<<3 | varintType:
			piece.End = int(f.number)
		}
		return nil
	}
	err := eachField(message, func(f field) error {
		switch f.tag {
		case 1<<3 | bytesType:
			text = string(f.bytes)
		case 2<<3 | bytesType:
			pieces = append(pieces, Piece{})
			return eachField(f.bytes, readPieceField)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return text, pieces
}

// tied reports whether two cuts are of the same normalized text, and score alike but for float32's rounding.
func tied(m *Model, a, b []Piece) bool {
	total := func(pieces []Piece) (score float64) {
		for _, piece := range pieces {
			score += float64(m.pieces[piece.ID].score)
		}
		return score
	}
	sameText := strings.Join(spellings(a), "") == strings.Join(spellings(b), "")
	return sameText && math.Abs(total(a)-total(b)) <= 1e-6*math.Abs(total(a))
}

// compareWithGoogle checks the ids, spellings and spans of texts, and the decoding of random pieces.
func compareWithGoogle(t *testing.T, file []byte, texts []string) {
	t.Helper()
	m := testenv.Must(Parse(file))
	var request struct {
		Texts     [][]byte
		Sequences [][]string
	}
	for _, text := range texts {
		request.Texts = append(request.Texts, []byte(text))
	}
	request.Sequences = randomSequences(m, 1000)
	path := testenv.File(t, "test.model", file)
	output := testenv.Python(t, testenv.Must(json.Marshal(request)), "testdata/reference.py", "run", path)
	var answer struct {
		Version          []int
		Encoded, Decoded [][]byte
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		t.Fatal(err)
	}

	// Up to 0.2.1, Google compared a float64 sum with a float32 one, which breaks ties another way.
	// TestTiesBreakAsInGoogles holds the present way, for where only such a version is at hand.
	otherTies := slices.Compare(answer.Version, []int{0, 2, 1}) <= 0
	for i, text := range texts {
		_, want := readResult(t, answer.Encoded[i])
		got := m.Encode(text)
		if slices.Equal(got, want) || otherTies && tied(m, got, want) {
			continue
		}
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		t.Fatalf("%+.200q, from piece %d:\n got %v\nwant %v",
			text, same, got[same:min(len(got), same+8)], want[same:min(len(want), same+8)])
	}
	for i, sequence := range request.Sequences {
		want, pieces := readResult(t, answer.Decoded[i])
		var wantEnds []int
		for _, piece := range pieces {
			wantEnds = append(wantEnds, piece.End)
		}
		if got, ends := m.Decode(sequence); got != want || !slices.Equal(ends, wantEnds) {
			t.Fatalf("%q: got %q %v, want %q %v", sequence, got, ends, want, wantEnds)
		}
	}
}

func trainWithGoogle(t *testing.T, lines []string, options string) []byte {
	t.Helper()
	text := strings.ToValidUTF8(strings.Join(lines, "\n"), "")
	return testenv.Python(t, []byte(text), "testdata/reference.py", "train", options)
}

func TestTinyModelsMatchGoogleWithEverySetting(t *testing.T) {
	texts := randomTexts(1000, 1)
	for _, name := range []string{"rules", "bytes"} {
		for settings := range uint64(8) {
			file := slices.Concat(fixture(name), embed(modelNormalizer,
				varint(normalizerAddDummyPrefix, settings&1),
				varint(normalizerRemoveExtraSpaces, settings>>1&1),
				varint(normalizerEscapeSpaces, settings>>2)))
			compareWithGoogle(t, file, texts)
		}
	}
}

func TestHandMadeModelMatchesGoogle(t *testing.T) {
	compareWithGoogle(t, handMade(), randomTexts(2000, 2))
}

func TestBuiltInNormalizationsMatchGoogle(t *testing.T) {
	for _, options := range []string{
		`{"vocab_size": 1000, "character_coverage": 0.98, "user_defined_symbols": ["<b>", "ＡＡ"]}`, // nmt_nfkc
		`{"vocab_size": 1500, "character_coverage": 0.98, "normalization_rule_name": "nfkc_cf", "byte_fallback": true}`,
	} {
		file := trainWithGoogle(t, randomTexts(300, 3), options)
		texts := randomTexts(5000, 4)
		long := strings.Join(texts[:2000], "") // its score passes recenterAt several times
		compareWithGoogle(t, file, append(texts, long))
	}
}

func TestCorporaMatchGoogle(t *testing.T) {
	read := func(folder, name string) []string {
		return strings.Split(string(testenv.Must(os.ReadFile(testenv.Data(t, folder, name)))), "\n")
	}
	training := slices.Concat(read("news", "valid.en"), read("news", "valid.fr"))
	file := trainWithGoogle(t, training, `{"vocab_size": 2000}`)
	compareWithGoogle(t, file, slices.Concat(
		read("news", "test.en"), read("news", "test.fr"), read("multi30k", "valid.fr"), read("tanaka", "test.ja")))
}
