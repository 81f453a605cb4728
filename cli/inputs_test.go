package cli

import (
	"compress/gzip"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"nmtx/internal/testenv"
)

func zipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	testenv.Must(w.Write([]byte(text)))
	_ = w.Close()
	return out.String()
}

// savedAs holds ways of saving a text that must not change what any command makes of it.
var savedAs = map[string]func(string) string{
	"CRLF and a mark":  func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"gzip":             zipped,
	"UTF-16": func(s string) string {
		return testenv.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s))
	},
	"other white space": strings.NewReplacer(" the ", "\rthe\u2028", " a ", "\u0085a\t", " le ", "\tle\u0085").Replace,
}

func TestEveryCommandReadsFilesAsUsersSaveThem(t *testing.T) {
	en, fr := withCorpus(t, 40)
	const tiny = " --dim 8 --layers 1 --threads 1"
	nmtx(t, "", "train --preset paper --src en --tgt fr --steps 1"+tiny)
	nmtx(t, "", "export")
	nmtx(t, "", "tense train --src en --tgt fr --folds 2")
	const pair = " --src en --tgt fr"
	cases := []struct {
		command string
		result  string // the file to compare; "" for standard output
		// parallel says that the command reads en and fr in step.
		parallel bool
	}{
		{"train --preset paper" + pair + " --valid-src en --valid-tgt fr --run out --steps 2" + tiny,
			"out/pairs.safetensors", true},
		{
			"compare" + pair + " --test-src en --test-tgt fr --run out --epochs 2 --beam 1" + tiny,
			"out/report.md", true,
		},
		{"vectors train --input fr --output out --dim 4 --epochs 1 --min-count 1 --threads 1", "out", false},
		{"tense train" + pair + " --folds 2 --model out", "out", true},
		{"infer --input fr --output out --beam 1", "out", false},
		{"infer --beam 1", "", false},
		{"infer --input en --target fr", "", true},
		{"score --ref fr --hyp en", "", true},
		{"align" + pair, "", true},
		{"tense pairs" + pair, "", true},
		{"tense tag --lang fr", "", false},
		{"tense predict", "", false},
		{"tokenize", "", false},
		{"detokenize", "", false},
	}
	for _, c := range cases {
		// run gives the command the two texts as files, and fr as standard input too.
		run := func(en, fr, flags string) (string, error) {
			write(t, "en", en)
			write(t, "fr", fr)
			_ = os.RemoveAll("out")
			out, err := try(t, fr, c.command+flags)
			if err == nil && c.result != "" {
				out = content(c.result)
			}
			return out, err
		}
		want := testenv.Must(run(en, fr, ""))
		for name, save := range savedAs {
			if got, err := run(save(en), save(fr), ""); got != want || err != nil {
				t.Errorf("%s, %s: another result, or %v", c.command, name, err)
			}
		}
		latin1 := testenv.Must(charmap.Windows1252.NewEncoder().String(fr))
		_, err := run(en, "caf\xe9"+latin1, "")
		testenv.ExpectError(t, err, ":1: ", "--encoding")
		if got, err := run(en, latin1, " --encoding windows-1252"); got != want || err != nil {
			t.Errorf("%s, Latin-1: another result, or %v", c.command, err)
		}
		if c.parallel {
			_, withoutFirstLine, _ := strings.Cut(fr, "\n")
			_, err := run(en, withoutFirstLine, "")
			testenv.ExpectError(t, err, "en", "fr", "40", "39")
		}
	}
}

func TestAParagraphOfAHundredKilobytesIsTranslatedSentenceBySentence(t *testing.T) {
	en, _ := withCorpus(t, 200)
	nmtx(t, "", "train --preset paper --src en --tgt fr --dim 16 --layers 1 --lr 0.03 --epochs 15 --tokenizer moses")
	nmtx(t, "", "export")
	withoutSpaces := func(s string) string { return strings.Join(strings.Fields(s), "") }
	want := withoutSpaces(nmtx(t, en, "infer --beam 1"))
	times := 100_000/len(en) + 1
	paragraph := strings.Repeat(strings.ReplaceAll(en, "\n", " "), times)
	got := nmtx(t, paragraph, "infer --beam 1")
	if strings.Count(got, "\n") != 1 || withoutSpaces(got) != strings.Repeat(want, times) {
		t.Errorf("got %.200q", got)
	}

	// A combining accent, a curly apostrophe and a narrow space give the same words as their plain forms.
	plain := nmtx(t, "caf\u00e9 l'eau ?", "infer --format jsonl")
	typeset := nmtx(t, "cafe\u0301 l\u2019eau\u202f?", "infer --format jsonl")
	fromWords := func(line string) string { return line[strings.Index(line, "source_words"):] }
	if fromWords(plain) != fromWords(typeset) {
		t.Errorf("%s and %s", plain, typeset)
	}
}
