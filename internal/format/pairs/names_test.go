package pairs

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func spell(couples []Couple) string {
	var all []string
	for _, c := range couples {
		all = append(all, strings.Join(c.Sources, "+")+">"+c.Target)
	}
	return filepath.ToSlash(strings.Join(all, " "))
}

func TestFilesArePairedByTheLanguageInTheirPaths(t *testing.T) {
	const android = "values/s.xml values-de/s.xml values-en-rGB/s.xml values-pt-rBR/s.xml values-pt-rPT/s.xml"
	for _, c := range [][4]string{ // source, target, paths, couples
		{"en", "pt", android, "values/s.xml+values-en-rGB/s.xml>values-pt-rBR/s.xml"},
		{"en", "pt-PT", android, "values/s.xml+values-en-rGB/s.xml>values-pt-rPT/s.xml"},
		{"de", "en", android, "values-de/s.xml>values/s.xml"},
		{"de", "pt", android, "values-de/s.xml>values-pt-rBR/s.xml"},
		{"de", "fr", android, ""}, // the default language is not French
		{"en", "sr-Latn", "values/s.xml values-sr/s.xml values-b+sr+Latn/s.xml", "values/s.xml>values-b+sr+Latn/s.xml"},
		{"en", "zh", "en.json zh-TW.json", ""},
		{"en", "pt", "Base.lproj/M.strings pt.lproj/M.strings", "Base.lproj/M.strings>pt.lproj/M.strings"},
		{"en", "pt", "B.properties B_pt_BR.properties C_pt.properties", "B.properties>B_pt_BR.properties"},
		{"en", "pt", "a.en.yml a.pt.yml b.en.yml en.yml pt.yml", "a.en.yml>a.pt.yml en.yml>pt.yml"},
		{"en", "pt", "en/a/x.json en/y.json pt/a/x.json pt/y.json", "en/a/x.json>pt/a/x.json en/y.json>pt/y.json"},
		{"en", "pt", "en/x.en.json pt/x.pt.json", "en/x.en.json>pt/x.pt.json"},
		{"en", "pt", "/pt/en/values/s.xml /pt/en/values-pt/s.xml", "/pt/en/values/s.xml>/pt/en/values-pt/s.xml"},
		{"en", "pt", "train.en train.pt", "train.en>train.pt"},
	} {
		if got := spell(couplesAmong(strings.Fields(c[2]), c[0], c[1])); got != c[3] {
			t.Errorf("%s to %s among %s: got %q", c[0], c[1], c[2], got)
		}
	}
}

func TestALoneTranslationIsPairedWithTheSourceBesideIt(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"[a]/app.json", "[a]/app_pt.json", "[a]/app_pt_PT.json", "en/x.json", "pt/x.json"} {
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, nil, 0o666) != nil {
			t.Fatal(name)
		}
	}
	got := spell(Couples([]string{"[a]/app_pt_PT.json", "./pt/x.json"}, "en", "pt"))
	if got != "[a]/app.json>[a]/app_pt_PT.json en/x.json>pt/x.json" {
		t.Errorf("got %q", got)
	}
}

func TestAMemoryTakesOnlyTheRegionThatFitsBest(t *testing.T) {
	got := fmt.Sprint(BestRegions(strings.Fields("a_pt_BR.ts a_pt_PT.ts a_de.ts b_pt_PT.ts c.tmx"), "pt"))
	if got != "[a_pt_BR.ts a_de.ts b_pt_PT.ts c.tmx]" {
		t.Errorf("got %s", got)
	}
}

func TestOtherLanguages(t *testing.T) {
	for _, c := range [][3]string{
		{"en", "values/s.xml values-fr/s.xml values-b+sr+Latn/s.xml values-v21/s.xml",
			"values-b+sr+Latn/s.xml values-fr/s.xml"},
		{"fr", "values/s.xml values-fr/s.xml values-pt-rBR/s.xml", "values-pt-rBR/s.xml values/s.xml"},
		{"en", "l/en.json l/zh-Hant.json l/id.md a/to.json B.properties B_de.properties",
			"B_de.properties l/zh-Hant.json"},
		{"en", "/de/en.lproj/M.strings /de/Base.lproj/M.strings /de/it.lproj/M.strings", "/de/it.lproj/M.strings"},
	} {
		got := slices.Sorted(maps.Keys(OtherLanguages(strings.Fields(c[1]), c[0])))
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s: got %v", c[1], got)
		}
	}
}
