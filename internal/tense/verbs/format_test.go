package verbs

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"nmtx/internal/testenv"
)

// tiny is a tagger of version 1, trained on testdata/tiny.conllu.
var tiny = testenv.Must(os.ReadFile("testdata/1.tagger"))

func expectTinyTreebank(t *testing.T, tagger *Tagger) {
	t.Helper()
	for line, want := range map[string]string{
		"She has eaten.": "has eaten: present_perfect active",
		"He was seen.":   "was seen: simple_past passive",
	} {
		if got := describe(tag(tagger, line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestVersion1StillTags(t *testing.T) { expectTinyTreebank(t, testenv.Must(Load(tiny))) }

func TestLoadNamesTheFault(t *testing.T) {
	for data, want := range map[string]string{
		"":                         "not a tagger",
		format.Magic + "\x09":      "the tagger has format version 9, and this nmtx reads version 1; update nmtx",
		string(tiny[:len(tiny)-9]): "damaged",
	} {
		_, err := Load([]byte(data))
		testenv.ExpectError(t, err, want)
	}
}

func TestAFlippedBitIsRefusedOrChangesNothing(t *testing.T) {
	testenv.FlipBits(t, tiny, 1000, func(data []byte) (*Tagger, error) {
		tagger, err := Load(data)
		if err == nil {
			tagger.stored = nil
		}
		return tagger, err
	})
}

// FuzzDecode changes a stretch of one section, since gzip's checksum stops changes to the packed file.
func FuzzDecode(f *testing.F) {
	sections := testenv.Must(format.Unpack(tiny))
	f.Add(uint(headerSection), uint(0), []byte{})
	f.Add(uint(relationsSection), uint(20), []byte{0xff})
	f.Fuzz(func(t *testing.T, which, at uint, patch []byte) {
		which %= sectionCount
		section := bytes.Clone(sections[which])
		copy(section[at%uint(len(section)+1):], patch)
		changed := slices.Clone(sections)
		changed[which] = section
		if tagger, err := decode(changed); err == nil {
			checkShape(t, tagger.Lang, tag(tagger, "She has eaten, and he was seen."))
		}
	})
}
