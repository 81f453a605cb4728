package protect

import "testing"

func TestMaskPairGivesBothSidesTheSameStandIns(t *testing.T) {
	p := New(Options{
		SourceLang: "en", TargetLang: "fr", Copies: true,
		CanRead: func(rune) bool { return true }, Rarity: func(string) int { return 0 },
	})
	for pair, want := range map[[2]string][2]string{
		{"Copy {a} to {b}", "Dans {b}, copier {a}"}:   {"Copy X1 to X2", "Dans X2, copier X1"},
		{"Found %d files", "Trouvé %d fichiers"}:      {"Found 32 files", "Trouvé 32 fichiers"},
		{"Read <b>this</b> now", "Lis <b>ça</b> ici"}: {"Read this now", "Lis ça ici"},
		{"Plain text.", "Texte simple."}:              {},
		{"Copy %s to %s", "Copier %s"}:                {},
		{"Copy %s", "Copier %d"}:                      {},
		{"COPY %s NOW PLEASE", "COPIER %s ICI"}:       {},
	} {
		if want == [2]string{} {
			want = pair
		}
		if source, target := p.MaskPair(pair[0], pair[1]); [2]string{source, target} != want {
			t.Errorf("%q gives %q and %q", pair, source, target)
		}
	}
}
