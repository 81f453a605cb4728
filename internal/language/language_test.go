package language

import (
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct{ code, canonical, primary, script string }{
		{"fr", "fr", "fr", "Latn"},
		{" FR-ca ", "fr-CA", "fr", "Latn"},
		{"eng-GB", "en-GB", "en", "Latn"},
		{"fre-FR", "fr-FR", "fr", "Latn"},
		{"ger", "de", "de", "Latn"},
		{"chi", "zh", "zh", "Hans"},
		{"eng_Latn", "en", "en", "Latn"},
		{"pt_BR.UTF-8", "pt-BR", "pt", "Latn"},
		{"pt-rBR", "pt-BR", "pt", "Latn"},
		{"b+sr+Latn", "sr-Latn", "sr", "Latn"},
		{"sr_RS@latin", "sr-Latn-RS", "sr", "Latn"},
		{"de_DE@euro", "de-DE", "de", "Latn"},
		{"ca@valencia", "ca-valencia", "ca", "Latn"},
		{"cmn_Hant", "zh-Hant", "zh", "Hant"},
		{"zh-TW", "zh-TW", "zh", "Hant"},
		{"kor_Hang", "ko-Hang", "ko", "Kore"},
		{"jap", "ja", "ja", "Jpan"},
		{"pob", "pt-BR", "pt", "Latn"},
		{"pb", "pt-BR", "pt", "Latn"},
		{"zhs", "zh-Hans", "zh", "Hans"},
		{"zht", "zh-Hant", "zh", "Hant"},
		{"zt", "zh-Hant", "zh", "Hant"},
		{"iw", "he", "he", "Hebr"},
		{"no", "no", "no", "Latn"},
		{"nob", "nb", "nb", "Latn"},
		{"fr-nonsense!", "fr-nonsense!", "fr", "Zzzz"},
		{"Source", "Source", "source", "Zzzz"},
		{"und", "und", "und", "Zzzz"},
		{"", "", "", "Zzzz"},
	} {
		got := [3]string{Canonical(c.code), Primary(c.code), Script(c.code)}
		if want := [3]string{c.canonical, c.primary, c.script}; got != want {
			t.Errorf("%q: got %q, want %q", c.code, got, want)
		}
	}
}

func TestBest(t *testing.T) {
	for _, c := range []struct{ wanted, offered, want string }{
		{"pt-BR", "es pt-PT pt", "pt"},
		{"pt-BR", "pt pob", "pob"},
		{"pt-PT", "pt-BR pt", "pt"},
		{"pt-PT", "pt-BR", "pt-BR"},
		{"pt", "pt-BR pt", "pt"},
		{"fr", "fr-CA fr-FR", "fr-FR"},
		{"pt-AO", "pt pt-BR pt-PT", "pt-PT"},
		{"es-MX", "es es-419", "es-419"},
		{"zh", "zh-Hant zh-Hans", "zh-Hans"},
		{"zh-CN", "zh-Hant zh-Hans", "zh-Hans"},
		{"zh-HK", "zh zt", "zt"},
		{"zh-Hant", "zh zh-CN zh-Hans", ""},
		{"sr-Latn", "sr", ""},
		{"ko", "kor_Hang", "kor_Hang"},
		{"no", "nn nb", "nb"},
		{"nb", "no nb", "nb"},
		{"src", "tgt SRC", "SRC"},
		{"xx", "yy", ""},
		{"", "en", ""},
	} {
		offered := strings.Fields(c.offered)
		got := ""
		if i := Best(c.wanted, offered); i >= 0 {
			got = offered[i]
		}
		if got != c.want {
			t.Errorf("%q among %q: got %q, want %q", c.wanted, c.offered, got, c.want)
		}
	}
}

func FuzzCanonical(f *testing.F) {
	f.Add("sr_RS.UTF-8@latin")
	f.Add("b+cmn+Hant")
	f.Fuzz(func(t *testing.T, code string) {
		if _, ok := Parse(code); ok && Fit(code, code) != equivalent {
			t.Errorf("%q does not fit itself", code)
		}
		Primary(Canonical(code))
	})
}
