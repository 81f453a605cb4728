package plurals

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestFormsHaveNumbersThatTakeThem(t *testing.T) {
	for _, c := range []struct {
		forms []Form
		want  string
	}{
		{Of("pt-BR"), "[{one [1]} {many [1000000 2000000]} {other [32 33 34]}]"},
		{Of("ru"), "[{one [1 41 51]} {few [32 33 34]} {many [35 36 37]} {other [1.5 2.5]}]"},
		{Of("ar"), "[{zero [0]} {one [1]} {two [2]} {few [3 4 5]} {many [32 33 34]} {other [100 101 102]}]"},
		{Of("ja"), "[{other [32 33]}]"},
		{Of(""), "[]"},
		{InQt("tr"), "[{other [32 33]}]"},
		{InQt("pl"), "[{one [1]} {few [32 33 34]} {many [35 36 37]}]"},
		{InQt("tlh"), "[]"},
	} {
		if got := fmt.Sprint(c.forms); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// TestFormsAgreeWithICU asks the ICU in Node.js for the categories of each language, and of each number.
func TestFormsAgreeWithICU(t *testing.T) {
	const script = `
		if (parseInt(process.versions.cldr) < 42) process.exit(1);
		const faults = [];
		for (const [code, forms] of Object.entries(JSON.parse(process.argv[1]))) {
			const rules = new Intl.PluralRules(code);
			const isRight = (form) => form.Numbers.every((n) => rules.select(Number(n)) === form.Category);
			const count = rules.resolvedOptions().pluralCategories.length;
			if (forms?.length !== count || !forms.every(isRight)) faults.push(code);
		}
		process.stdout.write(faults.join(" "));`
	all := map[string][]Form{}
	for code := range strings.FieldsSeq(`af am ar az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fil fr
		ga gd gl gu ha he hi hr hu hy id is it ja ka kk km kn ko ky lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa
		pl ps pt pt-PT ro ru si sk sl so sq sr sv sw ta te th tr uk ur uz vi yo zh zh-Hant zu`) {
		all[code] = Of(code)
	}
	encoded, err := json.Marshal(all)
	if err != nil {
		t.Fatal(err)
	}
	faults, err := exec.CommandContext(t.Context(), "node", "-e", script, string(encoded)).Output()
	if err != nil {
		t.Skipf("this needs Node.js with CLDR 42 or later: %v", err)
	}
	if len(faults) > 0 {
		t.Errorf("these languages differ: %s", faults)
	}
}
