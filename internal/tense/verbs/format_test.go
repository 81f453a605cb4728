package verbs

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"nmtx/internal/tense/conllu"
	"nmtx/internal/testenv"
)

// tiny is a tagger of version 1, trained on testdata/tiny.conllu.
var tiny = testenv.Must(os.ReadFile("testdata/1.tagger"))

func expectTinyTreebank(t *testing.T, tagger *Tagger) {
	t.Helper()
	for line, want := range map[string]string{"She has eaten.": "has eaten: present_perfect active", "He was seen.": "was seen: simple_past passive"} {
		if got := describe(tag(tagger, line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestVersion1StillTags(t *testing.T) { expectTinyTreebank(t, testenv.Must(Load(tiny))) }

func TestTrainingLearnsAndRepeats(t *testing.T) {
	treebank := testenv.Must(conllu.ReadFiles("testdata/tiny.conllu"))
	first, second := testenv.Must(Train(t.Context(), "en", treebank, "")), testenv.Must(Train(t.Context(), "en", treebank, ""))
	if expectTinyTreebank(t, first); !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("the same treebank gave two taggers")
	}
}

func TestLoadNamesTheFault(t *testing.T) {
	for data, want := range map[string]string{"": "not a tagger", magic + "\x09": "format version 9", string(tiny[:len(tiny)-9]): "damaged"} {
		_, err := Load([]byte(data))
		testenv.ExpectError(t, err, want)
	}
}

func TestBuiltinTaggersAreSmallAndCredited(t *testing.T) {
	if size := len(storedEnglish) + len(storedFrench); size > 10_000_000 {
		t.Errorf("they take %d bytes", size)
	}
	for lang := range builtin {
		if notice := testenv.Must(os.ReadFile("taggers/NOTICE." + lang)); testenv.Must(Builtin(lang)).Credit != string(bytes.TrimSpace(notice)) {
			t.Errorf("the %s tagger does not hold its notice", lang)
		}
	}
}

// FuzzDecode changes a stretch of the unpacked file, since gzip's checksum stops changes to the packed one.
func FuzzDecode(f *testing.F) {
	body := testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(tiny[len(magic)+1:])))))
	f.Add(uint(0), []byte{})
	f.Add(uint(len(body)-20), []byte{0xff})
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		changed := bytes.Clone(body)
		copy(changed[at%uint(len(body)):], patch)
		if tagger, err := decode(changed); err == nil {
			checkShape(t, tagger.Lang, tag(tagger, "She has eaten, and he was seen."))
		}
	})
}
