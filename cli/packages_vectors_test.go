package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nmtx/internal/guard/mend"
	"nmtx/internal/guard/review"
	"nmtx/internal/testenv"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
)

// A vector is the input of a stage of translating, and what Go, Python and JavaScript must all make of it.
//
//	pieces     File cuts Text into pieces. Those of examples/testdata/vectors.json are from Google's library.
//	decoding   File joins Pieces into a text.
//	sentences  Text is cut, in Lang, for a model with bytes.model and a limit of Words or else of Tokens.
//	numbers    It tells whether Translation, in Lang, has lost a number of Source.
//	mending    The gaps _ of a French Draft are filled, for a model that has only ASCII, é and è.
//	           Each word attended to the word of Source at the same place.
type vector struct {
	File        string   `json:"file"`
	Lang        string   `json:"lang"`
	Text        string   `json:"text"`
	Pieces      []string `json:"pieces"`
	Words       int      `json:"words"`
	Tokens      int      `json:"tokens"`
	Source      string   `json:"source"`
	Translation string   `json:"translation"`
	Draft       string   `json:"draft"`
	Want        any      `json:"want"`
}

func piecesFile(name string) []byte {
	return []byte(content(filepath.Join("..", "internal", "token", "sentencepiece", "testdata", name)))
}

// stages computes what each kind of vector wants, in the types that JSON gives.
var stages = map[string]func(v vector) any{
	"pieces": func(v vector) any {
		pieces := []any{}
		for _, piece := range testenv.Must(sentencepiece.Parse(piecesFile(v.File))).Encode(v.Text) {
			pieces = append(pieces, piece.Text)
		}
		return pieces
	},
	"decoding": func(v vector) any {
		decoded, _ := testenv.Must(sentencepiece.Parse(piecesFile(v.File))).Decode(v.Pieces)
		return decoded
	},
	"sentences": func(v vector) any {
		file := piecesFile("bytes.model")
		c := testenv.Must(codec.New(models.Text{
			Tokenizer: "moses", SourceLang: v.Lang, MaxLength: v.Words, MaxTokens: v.Tokens,
			SourcePieces: file, TargetPieces: file,
		}))
		sentences := []any{}
		for _, s := range c.Sentences(v.Text, true) {
			sentences = append(sentences, s.Span.In(v.Text))
		}
		return sentences
	},
	"numbers": func(v vector) any { return review.LosesNumber(v.Source, v.Translation, v.Lang) },
	"mending": func(v vector) any {
		knows := func(r rune) bool { return r < utf8.RuneSelf || r == 'é' || r == 'è' }
		draft := codec.Draft{Sentence: token.Span{End: len(v.Source)}}
		draft.Text = strings.ReplaceAll(v.Draft, "_", string(codec.Gap))
		sourceWords := strings.SplitAfter(v.Source, " ")
		link := 0
		for i, word := range strings.SplitAfter(draft.Text, " ") {
			draft.Links = append(draft.Links, slices.Repeat([]int{link}, len(word))...)
			link += len(sourceWords[i])
		}
		mended, _ := mend.New("fr", knows, knows).Mend(draft, v.Source)
		return strings.ReplaceAll(mended.Text, string(codec.Gap), "_")
	},
}

func sharedVectors(t *testing.T) (all map[string][]vector) {
	if err := json.Unmarshal([]byte(content("../examples/testdata/vectors.json")), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

// The parts that random vectors are made of.
var (
	characterParts = strings.Split("the|cat|s|fi|ﬁ|e|\u0301|é|Ａ|\u00ad|\u00a0|\t| | |…|¨|½|1|<b>|<i>|</s>|▁|你|😊", "|")
	pieceParts     = strings.Fields("▁ ▁the s ▁x▁ <0x20> <0x41> <0xC3> <0xA9> <0xE4> <0xBD> <0xF0> <0x9F> <0xED>")
	proseParts     = strings.Fields(`the cat walks The He Tom said said. walks. walks. cat, cat; dog? dog! Mr. Dr. J.
		I. U.S. p.m. e.g. etc. No. vol. IV. 1. 3.5 1,000 40 .5 .NET ... … - -- : " " "The dog." dog!" 'The dog.' cats'
		don't it’s 's L'eau qu' ( ) (The dog.) [1] [a] « » „ “ ” 好。 é. É Ünd. https://a.org/b. 😊`)
	numberParts = strings.Fields(`1 3 5 17 05 30 70 1970s 2012 12 1,000 000 1.5 1,5 5:30 17:30 5:00 pm h
		trois drei XVIIe trentaine and 1234 250 12345678901234567890`)
	sourceParts = strings.Fields("Zoë Peña Pena naïve Łodz Müller Æsop ≥ heart the The sister . : Citroën Dvořák")
	draftParts  = strings.Fields(`Zo_ Zo Zoe Pe_a na_ve naive _odz odz M_ller _sop _ c_ur C_UR
		_uf _tre le . : Dvo_k x_`)
)

// lowerCaseSentence matches where a sentence may start in lower case. Only Go cuts there, and the packages do not.
var lowerCaseSentence = regexp.MustCompile(`[.!?…。] \p{Ll}`)

// randomVectors returns up to so many for each stage, without what they want.
func randomVectors(count int) map[string][]vector {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(parts []string, n int) []string {
		drawn := make([]string, n)
		for i := range drawn {
			drawn[i] = parts[random.IntN(len(parts))]
		}
		return drawn
	}
	line := func(parts []string, n int) string { return strings.Join(draw(parts, n), " ") }
	all := map[string][]vector{}
	for i := range count {
		file := []string{"rules.model", "bytes.model"}[i%2]
		lang := []string{"en", "fr", "de"}[i%3]
		length := 1 + random.IntN(20)
		limits := []vector{{Tokens: 1000}, {Tokens: 30}, {Words: 8}}[random.IntN(3)]
		for stage, v := range map[string]vector{
			"pieces":    {File: file, Text: strings.Join(draw(characterParts, length), "")},
			"decoding":  {File: "bytes.model", Pieces: draw(pieceParts, length)},
			"sentences": {Lang: lang, Text: line(proseParts, length), Words: limits.Words, Tokens: limits.Tokens},
			"numbers":   {Lang: lang, Source: line(numberParts, 2), Translation: line(numberParts, length)},
			"mending":   {Source: line(sourceParts, 3), Draft: line(draftParts, 3)},
		} {
			if !lowerCaseSentence.MatchString(v.Text) || stage != "sentences" {
				all[stage] = append(all[stage], v)
			}
		}
	}
	return all
}

func TestGoFollowsTheSharedVectors(t *testing.T) {
	shared := sharedVectors(t)
	for stage, compute := range stages {
		if len(shared[stage]) == 0 {
			t.Errorf("%s has no vectors", stage)
		}
		for _, v := range shared[stage] {
			if got := compute(v); !reflect.DeepEqual(got, v.Want) {
				t.Errorf("%s: got %q for %+v", stage, fmt.Sprint(got), v)
			}
		}
	}
}

func TestThePackagesPassTheirTestsWithVectorsFromGo(t *testing.T) {
	all := sharedVectors(t)
	for stage, vectors := range randomVectors(1000) {
		for _, v := range vectors {
			v.Want = stages[stage](v)
			all[stage] = append(all[stage], v)
		}
	}
	t.Setenv("NMTX_VECTORS", testenv.File(t, "vectors.json", testenv.Must(json.Marshal(all))))
	examples := testenv.Must(filepath.Abs("../examples"))
	t.Run("python", func(t *testing.T) {
		t.Chdir(filepath.Join(examples, "python"))
		testenv.Python(t, nil, "-m", "unittest", "discover", "tests")
	})
	t.Run("node", func(t *testing.T) {
		t.Chdir(filepath.Join(javascriptFolder(t, examples), "nmtx"))
		command(t, "node", "--test")
	})
}
