package termfile

import (
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

const tbx2008 = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body>
<termEntry id="1">
<langSet xml:lang="de"><tig><term>Kennwort</term></tig></langSet>
<langSet xml:lang="en-US"><tig><term>password</term></tig><tig><term>pass phrase</term></tig></langSet>
<langSet xml:lang="fr-FR">
<ntig><termGrp><term>code</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termGrp></ntig>
<tig><term> mot de <hi>passe</hi> </term><termNote type="partOfSpeech">noun</termNote></tig>
</langSet></termEntry>
<termEntry id="2"><langSet xml:lang="en"><tig><term>alone</term></tig></langSet></termEntry>
</body></text></martif>`

const tbx2019 = `<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><text><body>
<conceptEntry><langSec xml:lang="en"><termSec><term>password</term></termSec>
<termSec><term>pass phrase</term></termSec></langSec>
<langSec xml:lang="fr"><termSec><term>code</term></termSec><termSec><term>mot de passe</term>
<min:administrativeStatus>preferredTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>`

var englishToFrench = Options{SourceLang: "en", TargetLang: "fr", Warn: func(string) {}}

func TestEachSourceTermOfTBXGetsTheBestTargetTerm(t *testing.T) {
	for _, file := range []string{tbx2008, tbx2019, "\ufeff" + strings.ReplaceAll(tbx2008, "\n", "\r\n")} {
		terms := testenv.Must(Read(testenv.File(t, "terms.tbx", []byte(file)), englishToFrench))
		matches := terms.Find("a password or pass phrase alone", false)
		if len(matches) != 2 || matches[0].Target != "mot de passe" || matches[1].Target != "mot de passe" {
			t.Errorf("got %v", matches)
		}
	}
	for file, want := range map[string]string{
		strings.Replace(tbx2019, "</langSec>", "", 1): "terms.tbx:6: not well-formed",
		strings.Replace(tbx2019, `"fr"`, `"it"`, 1):   `no TBX concept with terms in both "en" and "fr"`,
	} {
		_, err := Read(testenv.File(t, "terms.tbx", []byte(file)), englishToFrench)
		testenv.ExpectError(t, err, want)
	}
}

func FuzzTBX(f *testing.F) {
	f.Add([]byte(tbx2008))
	f.Add([]byte(tbx2019))
	f.Fuzz(func(t *testing.T, file []byte) {
		if terms, err := Read(testenv.File(t, "terms.tbx", file), englishToFrench); err == nil && terms.Len() == 0 {
			t.Error("no terms and no error")
		}
	})
}
