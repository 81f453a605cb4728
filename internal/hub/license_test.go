package hub

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var licenses = map[string]string{
	"---\nlanguage:\n- en\nlicense: apache-2.0\n---\n# Title\n": "apache-2.0",
	"\ufeff\n---\r\nlicense: 'mit' # a comment\r\n---":          "mit",
	"---\nlicense_name: own-1.0\nlicense: other\n---\n":         "own-1.0",
	"---\nlicense: other\n---\n":                                "other",
	"---\nlicense: mit\nlicense_name: own-1.0\n---\n":           "mit",
	"---\nlicense:\n- mit\n- cc-by-4.0\n---\n":                  "mit, cc-by-4.0",
	"---\nlicense: \"two\\nlines\\e\"\n---\n":                   "two lines",
	"---\nlicense: " + strings.Repeat("é", 300) + "\n---\n":     strings.Repeat("é", 200),
	"---\nlicense: null\n---\n":                                 "",
	"---\ndataset:\n  license: mit\n---\n":                      "",
	"---\n- license\n- mit\n---\n":                              "",
	"---\nlicense: [mit\n---\n":                                 "",
	"---\n---\nlicense: mit\n---\n":                             "",
	"---\nlicense: mit\n":                                       "",
	"# Title\n---\nlicense: mit\n---\n":                         "",
	"":                                                          "",
}

func TestLicense(t *testing.T) {
	for readme, want := range licenses {
		if got := License([]byte(readme)); got != want {
			t.Errorf("%q: got %q, want %q", readme, got, want)
		}
	}
}

func FuzzLicense(f *testing.F) {
	for readme := range licenses {
		f.Add([]byte(readme))
	}
	f.Fuzz(func(t *testing.T, readme []byte) {
		got := License(readme)
		if utf8.RuneCountInString(got) > maxLicenseRunes || strings.ContainsFunc(got, unicode.IsControl) {
			t.Fatalf("got %q", got)
		}
	})
}
