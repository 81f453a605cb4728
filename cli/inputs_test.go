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
	nmtx(t, "", "train --src en --tgt fr --steps 1"+tiny)
	nmtx(t, "", "export")
	nmtx(t, "", "tense train --src en --tgt fr --folds 2")
	for command, result := range map[string]string{
		"train --src en --tgt fr --valid-src en --valid-tgt fr --run out --steps 2" + tiny:           "out/pairs.safetensors",
		"compare --src en --tgt fr --test-src en --test-tgt fr --run out --epochs 2 --beam 1" + tiny: "out/report.md",
		"vectors train --input fr --output out --dim 4 --epochs 1 --min-count 1 --threads 1":         "out",
		"tense train --src en --tgt fr --folds 2 --model out":                                        "out",
		"infer --input fr --output out --beam 1":                                                     "out",
		"infer --beam 1":                                                                             "", "infer --input en --target fr": "", "score --ref fr --hyp en": "", "align --src en --tgt fr": "",
		"tense pairs --src en --tgt fr": "", "tense tag --lang fr": "", "tense predict": "", "tokenize": "", "detokenize": "",
	} {
		run := func(en, fr, flags string) (string, error) {
			write(t, "en", en)
			write(t, "fr", fr)
			_ = os.RemoveAll("out")
			out, err := try(t, fr, command+flags)
			if err == nil && result != "" {
				out = content(result)
			}
			return out, err
		}
		want := testenv.Must(run(en, fr, ""))
		for name, save := range savedAs {
			if got, err := run(save(en), save(fr), ""); got != want || err != nil {
				t.Errorf("%s, %s: another result, or %v", command, name, err)
			}
		}
		latin1 := testenv.Must(charmap.Windows1252.NewEncoder().String(fr))
		_, err := run(en, "caf\xe9"+latin1, "")
		testenv.ExpectError(t, err, ":1: ", "--encoding")
		if got, err := run(en, latin1, " --encoding windows-1252"); got != want || err != nil {
			t.Errorf("%s, Latin-1: another result, or %v", command, err)
		}
		if strings.Contains(command, " en ") && strings.Contains(command, " fr") || strings.HasPrefix(command, "score") {
			_, err := run(en, fr[strings.Index(fr, "\n")+1:], "")
			testenv.ExpectError(t, err, "en", "fr", "40", "39")
		}
	}
}

func TestAParagraphOfAHundredKilobytesIsTranslatedSentenceBySentence(t *testing.T) {
	en, _ := withCorpus(t, 200)
	nmtx(t, "", "train --src en --tgt fr --dim 16 --layers 1 --lr 0.03 --epochs 15 --tokenizer moses")
	nmtx(t, "", "export")
	bare := func(s string) string { return strings.Join(strings.Fields(s), "") }
	want := bare(nmtx(t, en, "infer --beam 1"))
	times := 100_000/len(en) + 1
	got := nmtx(t, strings.Repeat(strings.ReplaceAll(en, "\n", " "), times), "infer --beam 1")
	if strings.Count(got, "\n") != 1 || bare(got) != strings.Repeat(want, times) {
		t.Errorf("got %.200q", got)
	}
	if a, b := nmtx(t, "caf\u00e9 l'eau ?", "infer --format jsonl"), nmtx(t, "cafe\u0301 l\u2019eau\u202f?", "infer --format jsonl"); a[strings.Index(a, "source_words"):] != b[strings.Index(b, "source_words"):] {
		t.Errorf("%s and %s", a, b)
	}
}
