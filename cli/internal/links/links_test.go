package links

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/align"
)

// sizes are those of the corpus that all tests share.
var sizes = []Size{{3, 4}, {0, 2}, {3, 3}}

func TestReadTakesFilesAsUsersSaveThem(t *testing.T) {
	const clean = "0-0 1-3 2-1\n\n2-2\n"
	var zipped bytes.Buffer
	z := gzip.NewWriter(&zipped)
	testenv.Must(z.Write([]byte(clean)))
	_ = z.Close()
	contents := []string{
		clean,
		zipped.String(),
		"\ufeff0-0 1-3 2-1\r\n\r\n2-2",
		" 2-1\t0-0  1p3 0-0 \n \n2?2\n",
		clean + "\n\n",
	}
	for _, content := range contents {
		all, err := Read(t.Context(), testenv.File(t, "links", []byte(content)), sizes)
		var out strings.Builder
		_ = Write(&out, all) // a Builder does not fail
		if err != nil || out.String() != clean {
			t.Errorf("%q gives %q, %v", content, out.String(), err)
		}
	}
}

func TestReadNamesThePlaceOfAFault(t *testing.T) {
	for content, want := range map[string]string{
		"0-0\n\n1-x\n":          `links:3: "1-x" is not a link`,
		"0-0 7\n\n\n":           `links:1: "7" is not a link`,
		"-1-0\n\n\n":            `links:1: "-1-0" is not`,
		"0-1-2\n\n\n":           `links:1: "0-1-2" is not`,
		"0-99999999999\n\n\n":   `links:1: "0-99999999999" is not`,
		"0-0\n\n3-3\n":          "links:3: link 3-3 lies outside a pair of 3 and 3 words; links must count from 0",
		"0-0\n0-0\n\n":          "links:2: link 0-0 lies outside a pair of 0 and 2 words",
		"0-0\n\n":               "has 2 lines and the corpus has 3",
		"0-0\n\n\n0-0\n":        "has 4 lines and the corpus has 3",
		"source\ttarget\n0-0\n": `links:1: "source" is not`,
	} {
		_, err := Read(t.Context(), testenv.File(t, "links", []byte(content)), sizes)
		testenv.ExpectError(t, err, want)
	}
}

func TestScoreMatchesAWorkedExample(t *testing.T) {
	// Of 4 links, 1 is sure and 1 more possible; 3 are sure in the gold. AER = 1 − (1+2)/(4+3).
	found := [][]align.Link{testenv.Must(parse("0-0 1-1 2-2")).sure, nil, testenv.Must(parse("0-1")).sure}
	for base, content := range []string{"0-0 1p1 2-3 2p3 0-0\n\n2-2 1p0\n", "1-1 2p2 3-4\n\n3-3 2?1\n\n\n"} {
		gold := testenv.Must(Gold{Path: testenv.File(t, "gold", []byte(content))}.Read(t.Context(), sizes))
		want := "AER 57.14, precision 50.00, recall 33.33 " +
			fmt.Sprintf("(2 pairs on lines 1-3; the gold counts words from %d)", base)
		if got := gold.Score(found).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestGoldThatDoesNotFitIsRefused(t *testing.T) {
	for _, c := range []struct {
		gold          Gold
		content, want string
	}{
		{Gold{}, "1-1 2-2\n", "from 0 or from 1; pass --gold-base"},
		{Gold{Base: "1"}, "1-1\n\n0-0\n", "gold:3: link 0-0 lies outside a pair of 3 and 3 words, counted from 1"},
		{Gold{Base: "0"}, "3-4\n", "gold:1: link 3-4 lies outside"},
		{Gold{Base: "one"}, "1-1\n", `--gold-base is "one"`},
		{Gold{}, "3-4\n\n9-1\n", "gold:3: link 9-1 lies outside a pair of 3 and 3 words, counted from 1"},
		{Gold{}, "0-0\n\n3-3\n", "gold:3: link 3-3 lies outside a pair of 3 and 3 words, counted from 0"},
		{Gold{Skip: 2}, "0-0\n0-0\n", "has 2 lines, to start at pair 3, but the corpus has 3 pairs"},
		{Gold{}, "\n0p0\n", "holds no sure link"},
	} {
		c.gold.Path = testenv.File(t, "gold", []byte(c.content))
		_, err := c.gold.Read(t.Context(), sizes)
		testenv.ExpectError(t, err, c.want)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0-0 1-2", "3p4 3-4\t1?1", "-", "p", "1-", "007-1", "1073741824-0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		l, err := parse(s)
		if err != nil {
			return
		}
		var out strings.Builder
		_ = Write(&out, [][]align.Link{l.possible})
		again, err := parse(out.String())
		if err != nil || !reflect.DeepEqual(again.sure, l.possible) {
			t.Errorf("%q is written as %q, which reads as %v, %v", s, out.String(), again, err)
		}
	})
}
