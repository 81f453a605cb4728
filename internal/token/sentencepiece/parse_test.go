package sentencepiece

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"nmtx/internal/testenv"
)

// fixture returns a file that testdata/make_models.py made.
func fixture(name string) []byte { return testenv.Must(os.ReadFile("testdata/" + name + ".model")) }

func varint(t tag, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendVarint(nil, uint64(t)), value)
}

// embed returns a field that holds the parts. Appended to a file, its settings override the file's.
func embed(t tag, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendVarint(nil, uint64(t)), slices.Concat(parts...))
}

func pieceField(text string, score float32, kind Kind) []byte {
	scoreField := protowire.AppendFixed32([]byte{byte(pieceScore)}, math.Float32bits(score))
	return embed(modelPiece, embed(pieceText, []byte(text)), scoreField, varint(pieceKind, uint64(kind)))
}

// plainSettings end a file that has no normalization rules.
var plainSettings = slices.Concat(
	embed(modelTrainer, varint(trainerModelType, unigram)),
	embed(modelNormalizer, varint(normalizerAddDummyPrefix, 1)))

// handMade returns a model with what training rarely gives: ties, unused pieces, and a piece whose
// characters are unknown.
func handMade() []byte {
	return slices.Concat(
		pieceField("<unk>", 0, Unknown), pieceField("<s>", 0, Control), pieceField("</s>", 0, Control),
		pieceField("▁", -1.1, Normal), pieceField("1", -3.3, Normal), pieceField("11", -4.7, Normal),
		pieceField("-", -2, Normal), pieceField("--", -4, Normal),
		pieceField("cat", -9, Normal), pieceField("the", -1, Unused), pieceField("a", -50, Unused),
		plainSettings, embed(modelTrainer, embed(trainerUnknownSurface, []byte("[?]"))))
}

// charMapField returns settings with a character map of two blocks, whose root has the base 256.
func charMapField(units map[int]unit, replacements string) []byte {
	array := make([]unit, 512)
	for i := range array {
		array[i] = valueFlag
	}
	array[root] = 256 << 10
	for i, u := range units {
		array[i] = u
	}
	data := testenv.Must(binary.Append(binary.LittleEndian.AppendUint32(nil, 512*4), binary.LittleEndian, array))
	return embed(modelNormalizer, embed(normalizerCharMap, data, []byte(replacements)))
}

// ruleUnits returns the units of one rule, for the letter x, whose node has the given base.
func ruleUnits(base, replacementStart unit) map[int]unit {
	const node = 256 ^ 'x'
	return map[int]unit{node: (node^base)<<10 | 1<<8 | 'x', 1: valueFlag | replacementStart}
}

func TestParseReadsTheVocabulary(t *testing.T) {
	file := fixture("rules")
	m := testenv.Must(Parse(file))
	clear(file)
	if m.Size() != 90 || m.UnknownID() != 2 {
		t.Errorf("got %d pieces and the unknown id %d, want 90 and 2", m.Size(), m.UnknownID())
	}
	for id, want := range map[int32]entry{
		1: {text: "</s>", kind: Control}, 2: {text: "<unk>", kind: Unknown},
		3: {text: "<b>", kind: UserDefined}, 8: {text: "▁the", kind: Normal},
	} {
		if m.Piece(id) != want.text || m.Kind(id) != want.kind {
			t.Errorf("piece %d is %q of kind %d, want %q of kind %d", id, m.Piece(id), m.Kind(id), want.text, want.kind)
		}
	}
	for id := range int32(m.Size()) {
		if got, found := m.ID(m.Piece(id)); got != id || !found {
			t.Errorf("ID(%q) = %d, %t, want %d", m.Piece(id), got, found, id)
		}
	}
	for _, piece := range []string{"", "▁th", "▁then"} {
		if got, found := m.ID(piece); got != m.UnknownID() || found {
			t.Errorf("ID(%q) = %d, %t, want the unknown id", piece, got, found)
		}
	}
}

func TestParseRefusesByNameWhatIsNotImplemented(t *testing.T) {
	for name, extra := range map[string][]byte{
		"model_type BPE":             embed(modelTrainer, varint(trainerModelType, 2)),
		"model_type word":            embed(modelTrainer, varint(trainerModelType, 3)),
		"model_type char":            embed(modelTrainer, varint(trainerModelType, 4)),
		"model_type 9":               embed(modelTrainer, varint(trainerModelType, 9)),
		"treat_whitespace_as_suffix": embed(modelTrainer, varint(trainerSpaceAsSuffix, 1)),
		"denormalizer":               embed(modelDenormalizer, embed(normalizerCharMap, []byte("rules"))),
		"piece of type 7":            pieceField("x", 0, 7),
	} {
		_, err := Parse(slices.Concat(handMade(), extra))
		testenv.ExpectError(t, err, name)
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: %v is not ErrUnsupported", name, err)
		}
	}
}

func TestParseRefusesDamage(t *testing.T) {
	sound := testenv.Must(Parse(slices.Concat(handMade(), charMapField(ruleUnits(1, 0), "cat\x00"))))
	if got := spellings(sound.Encode("x")); !slices.Equal(got, []string{"▁", "cat"}) {
		t.Fatalf("the character map that the cases below damage gives %q", got)
	}
	loop := map[int]unit{256 ^ 'x': 'x'<<10 | 'x'}
	for message, extra := range map[string][]byte{
		"comes twice":              pieceField("cat", -1, Normal),
		"two unknown pieces":       pieceField("<other>", 0, Unknown),
		"piece 11 is empty":        pieceField("", -1, Normal),
		"not valid UTF-8":          pieceField("\xc3", -1, Normal),
		"limit of 2048 bytes":      pieceField(strings.Repeat("x", maxPieceBytes+1), -1, Normal),
		"score NaN":                pieceField("x", float32(math.NaN()), Normal),
		"1 byte pieces":            pieceField("<0x41>", 0, Byte),
		"no byte piece <0x00>":     embed(modelTrainer, varint(trainerByteFallback, 1)),
		"unk_surface":              embed(modelTrainer, embed(trainerUnknownSurface, []byte("\xff"))),
		"it is cut short":          embed(modelNormalizer, embed(normalizerCharMap, []byte{0})),
		"cannot hold":              embed(modelNormalizer, embed(normalizerCharMap, []byte{0, 4, 0, 0, 0})),
		"outside the double array": charMapField(ruleUnits(512, 0), "cat\x00"),
		"points to no replacement": charMapField(ruleUnits(1, 4), "cat\x00"),
		"a rule points":            charMapField(ruleUnits(1, 1), "é\x00"),
		"replacements are cut":     charMapField(ruleUnits(1, 0), "cat"),
		"a replacement is longer":  charMapField(ruleUnits(1, 0), strings.Repeat("x", maxRuleBytes+1)+"\x00"),
		"a rule loops":             charMapField(loop, "\x00"),
		"limit of 1048576 pieces":  slices.Repeat(embed(modelPiece), maxPieces),
		"limit of 12 MiB":          slices.Repeat(pieceField(strings.Repeat("x", 2048), -1, Normal), 6<<10),
		"the limit is 32 MiB":      make([]byte, MaxFileBytes),
	} {
		_, err := Parse(slices.Concat(handMade(), extra))
		testenv.ExpectError(t, err, message)
	}
	_, err := Parse(slices.Concat(pieceField("x", -1, Normal), plainSettings))
	testenv.ExpectError(t, err, "no unknown piece")
	_, err = Parse([]byte(`{"model": "some other kind of file"}`))
	testenv.ExpectError(t, err, "not a SentencePiece model")
}

func TestParseRefusesEveryTruncation(t *testing.T) {
	file := fixture("rules")
	for size := range file {
		if _, err := Parse(file[:size]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", size, len(file))
		}
	}
}

// checkAnyFile requires that a file is refused, or else gives a model that works.
func checkAnyFile(t *testing.T, file []byte, text string) {
	t.Helper()
	m, err := Parse(file)
	if err != nil {
		return
	}
	checkPieces(t, m, text, m.Encode(text))
}

func TestChangedBitsGiveAnErrorOrAWorkingModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	sound := fixture("rules")
	text := strings.Join(fragments, "")
	for range 3000 {
		file := slices.Clone(sound)
		file[random.IntN(len(file))] ^= 1 << random.IntN(8)
		checkAnyFile(t, file, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range [][]byte{fixture("rules"), fixture("bytes"), handMade()} {
		f.Add(file, strings.Join(fragments, ""))
	}
	f.Fuzz(checkAnyFile)
}
