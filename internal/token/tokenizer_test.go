package token

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests; -rapid.seed on the command line overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func moses(t testing.TB, lang string) *Tokenizer {
	t.Helper()
	tok, err := NewTokenizer("moses", lang)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestMosesSplitsAndRejoins(t *testing.T) {
	for _, c := range []struct{ lang, line, tokens string }{
		{"en", "", ""},
		{"en", "Hello, World!", "Hello , World !"},
		{"en", "I don't know; it's O'Neil's.", "I don 't know ; it 's O 'Neil 's ."},
		{"en", "The 1990's and the U.S.'s part", "The 1990 's and the U.S. 's part"},
		{"en", "The boys' and girls' toys", "The boys ' and girls ' toys"},
		{"en", "It says 'no dogs' here.", "It says ' no dogs ' here ."},
		{"en", "Ann's 'efforts' in the '90s", "Ann 's ' efforts ' in the ' 90s"},
		{"en", `He said "yes" and "no."`, `He said " yes " and " no . "`},
		{"en", `and so on."`, `and so on . "`},
		{"en", "“Why?” she asked (twice).", "“ Why ? ” she asked ( twice ) ."},
		{"en", "Mr. J. Smith, Ph.D., met Dr. No.", "Mr. J. Smith , Ph.D. , met Dr. No ."},
		{"en", "No. 5 said no. So do I. Fine.", "No. 5 said no . So do I . Fine ."},
		{"en", "Pens, ink, etc. are here, etc. Go.", "Pens , ink , etc. are here , etc . Go ."},
		{"en", "hello there. how are you?", "hello there . how are you ?"},
		{"en", "Pay $1,000.50, or .5%, by 10:30.", "Pay $ 1,000.50 , or .5 % , by 10 : 30 ."},
		{"en", "Well... a well-known R&D and/or #1 idea", "Well ... a well-known R & D and / or # 1 idea"},
		{"en", "Rule 7(2)(b) names the file(s).", "Rule 7 ( 2 ) ( b ) names the file ( s ) ."},
		{"en", "See https://example.com/a?b=1, or example.com.", "See https://example.com/a?b=1 , or example.com ."},
		{"en", "Write to me@example.com at 20°C.", "Write to me @ example.com at 20 ° C ."},
		{"en", "Nice 👍🏽 ❤️", "Nice 👍🏽 ❤️"},
		{"fr", "L'eau qu'il boit aujourd'hui", "L' eau qu' il boit aujourd' hui"},
		{"fr", "Viens-tu ? Oui ! Voici : un ; deux ?!", "Viens-tu ? Oui ! Voici : un ; deux ? !"},
		{"fr", "Il dit « non », puis l'« oubli ».", "Il dit « non » , puis l' « oubli » ."},
		{"fr", `Il parle d'"amis" et des 'bénéfices' nets.`, `Il parle d' " amis " et des ' bénéfices ' nets .`},
		{"fr", "M. J.-C. Roy a 3,5 % de 10 000 € (art. 4).", "M. J.-C. Roy a 3,5 % de 10 000 € ( art. 4 ) ."},
		{"fr", "Le n° 5 aime l'art. Il fait 20 °C.", "Le n ° 5 aime l' art . Il fait 20 ° C ."},
		{"fr-CA", "C'est l'été !", "C' est l' été !"},
		{"EN_us", "It's", "It 's"},
		{"de", "Wie geht's, z.B. heute bzw. morgen?", "Wie geht's , z.B. heute bzw. morgen ?"},
		{"de", "Er sagt „ja“ und »nein«.", "Er sagt „ ja “ und » nein « ."},
		{"es", "¿Qué dijo? «Hola» y «adiós».", "¿ Qué dijo ? « Hola » y « adiós » ."},
		{"", "Привет, мир! नमस्ते।", "Привет , мир ! नमस्ते ।"},
	} {
		tok, want := moses(t, c.lang), strings.Fields(c.tokens)
		if got := tok.Tokenize(c.line); !slices.Equal(got, want) {
			t.Errorf("%s: Tokenize(%q) = %q, want %q", c.lang, c.line, got, want)
		}
		if got := tok.Detokenize(want); got != c.line {
			t.Errorf("%s: Detokenize(%q) = %q, want %q", c.lang, want, got, c.line)
		}
	}
}

func TestSpacingComesBackFromTokensAlone(t *testing.T) {
	for lang, lines := range map[string][]string{
		"en": {
			"Ask @sam about #topic.", "Mail sam@example.org, or (@ann_b) on #2.", "The # of seats is 3 @ 5.",
			"Use C++ or .NET at AT&T.", "C#, g++ and a .txt file, 1 + 2, Q&A, US & UK", "IT IS DONE. NET PAY ROSE.",
			"See www.example.org/a?b=1 now.", "Is it example.com/a? Yes, example.org:80/~a/b%20c?d=e&f=2#g.",
			"Get ftp://example.org/a/, or not.", "Is it example.com? No.",
			`It is a 27" screen.`, `A 27" or 32" screen`, `A 6.1" one called "Big" is 5'10" tall.`,
			`In 1990 "size 27" won.`, `Rule 5 "applies" here.`,
			"He stayed 'cause it rained.", "Get 'em 'til it ends.", "The 'cause' is within 'reach' again.",
			"goin' home and singin'", "They were talkin' about 'it' then.", "See point (e) here.", "Home · About",
		},
		"fr": {
			"Êtes-vous fatigué(e) ?", "Les étudiant·e·s", "Un(e) acteur(trice) et des lecteur·rice·s",
			"Voir le point (e) et www.example.org/a?b=1 !",
		},
		"de": {"Sie sagte ‚ja‘ und ging.", "„Komm schon.“", "„Sag ‚nein‘!“", "Komm schon.“", "Die Lehrer(innen) hier"},
		"zh": {"你好，世界。", "他说：“好！”然后走了……", "《书》（第2版）涨了50%的价——对吗？", "约翰·史密斯", "你好 世界"},
		"he": {`צה"ל`, `הוא אמר "שלום" על צה"ל ועל ח"כים.`},
		"tr": {"1962'den beri", "1962'den 1970'e kadar '1984' adlı kitap"},
		"ca": {"El col·legi"},
	} {
		tok := moses(t, lang)
		for _, line := range lines {
			if got := tok.Detokenize(tok.Tokenize(line)); got != line {
				t.Errorf("%s: %q comes back as %q", lang, line, got)
			}
		}
	}
}

func TestMarkedJoinsBringBackAnySpacing(t *testing.T) {
	tok := moses(t, "en")
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 40).Draw(t, "parts")
		line := strings.Join(parts, "") + "￭ ￭"
		tokens, spans := tok.TokenizeSpans(line)
		if got := JoinMarked(MarkJoins(line, tokens, spans)); got != tidy(line) {
			t.Fatalf("%+q comes back as %+q", line, got)
		}
	})
}

func TestMosesGivesOneSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{"cafe\u0301", "caf\u00e9"},
		{"viens\u202f?", "viens ?"},
		{"viens\u00a0?", "viens?"},
		{"l\u2019eau", "l'eau"},
		{"‘oui’", "'oui'"},
		{"a\tb\rc\u2028d\u0085e\u200bf", "a b c d e f"},
		{"\ufeffcafe\u00ad\u0301\x07", "caf\u00e9"},
		{"viens\u2011tu", "viens-tu"},
	} {
		for _, lang := range []string{"en", "fr", ""} {
			tok := moses(t, lang)
			if a, b := tok.Tokenize(c[0]), tok.Tokenize(c[1]); !slices.Equal(a, b) {
				t.Errorf("%s: %+q gives %+q, but %+q gives %+q", lang, c[0], a, c[1], b)
			}
		}
	}
}

func TestMarkupIsOrdinaryText(t *testing.T) {
	got := strings.Join(moses(t, "en").Tokenize("<unk> </s> a|b &amp;"), " ")
	if want := "< unk > < / s > a | b & amp ;"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownTokenIsSpacedAsAWord(t *testing.T) {
	for _, c := range []struct{ lang, tokens, want string }{
		{"en", "a <unk> <unk> 's ( <unk> ) , <unk> / b .", "a <unk> <unk>'s (<unk>), <unk>/b."},
		{"fr", "l' <unk> de « <unk> » ?", "l'<unk> de « <unk> » ?"},
	} {
		if got := moses(t, c.lang).Detokenize(strings.Fields(c.tokens)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSpaceChangesNoCharacter(t *testing.T) {
	tok, err := NewTokenizer("space", "fr")
	if err != nil {
		t.Fatal(err)
	}
	got := tok.Detokenize(tok.Tokenize(" l’eau,\t\u00a0e\u0301\u202f?  &amp; <unk> "))
	if want := "l’eau, e\u0301 ? &amp; <unk>"; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func TestNewTokenizerNamesTheBadValue(t *testing.T) {
	for _, c := range [][3]string{{"bpe", "en", `"bpe"`}, {"", "en", `""`}, {"moses", "french", `"french"`}} {
		if _, err := NewTokenizer(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("NewTokenizer(%q, %q): got %v", c[0], c[1], err)
		}
	}
}

func TestTokenizerCanBeShared(t *testing.T) {
	const line = "Qu'il dise « oui » !"
	tok := moses(t, "fr")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := tok.Detokenize(tok.Tokenize(line)); got != line {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}

// checkOnlySpacesChange fails unless tokenizing and detokenizing keep all else of the normal form.
func checkOnlySpacesChange(t rapid.TB, line string) {
	want := strings.ReplaceAll(normalize(line), " ", "")
	for _, r := range []*rules{english, french, general} {
		tok := Tokenizer{rules: r}
		tokens := tok.Tokenize(line)
		for _, token := range tokens {
			if token == "" || strings.ContainsFunc(token, unicode.IsSpace) {
				t.Fatalf("%+q gives the token %+q", line, token)
			}
		}
		if strings.Join(tokens, "") != want {
			t.Fatalf("%+q gives %+q", line, tokens)
		}
		back := tok.Detokenize(tokens)
		if strings.ReplaceAll(strings.ReplaceAll(back, "‘", "'"), " ", "") != want || back != strings.TrimSpace(back) {
			t.Fatalf("%+q comes back as %+q", line, back)
		}
		tok.Detokenize(strings.Split(line, " ")) // tokens that Tokenize never makes must not panic
	}
}

var fragments = append(strings.Fields(`a B l s Mr etc 1 10 . . , ; : ? ' ' " « » “ ( ) - $ / ° … é http://
	‚ a.org = & @ # + [ ] 。`),
	" ", " ", " ", "\u00a0", "\u0301", "\u200d", "\xff")

func TestOnlySpacesChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom(fragments), 10, 60).Draw(t, "parts")
		checkOnlySpacesChange(t, strings.Join(parts, ""))
	})
}

func FuzzTokenizer(f *testing.F) {
	f.Add(`Mr. O'Neil's "3,5%"... l'eau « x » http://a.b/c.`)
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(func(t *testing.T, line string) { checkOnlySpacesChange(t, line) })
}

func ExampleTokenizer() {
	tok, err := NewTokenizer("moses", "fr")
	if err != nil {
		panic(err)
	}
	tokens := tok.Tokenize("Qu’il boive de l’eau!")
	fmt.Printf("%q\n", tokens)
	fmt.Println(tok.Detokenize(tokens))
	// Output:
	// ["Qu'" "il" "boive" "de" "l'" "eau" "!"]
	// Qu'il boive de l'eau !
}
