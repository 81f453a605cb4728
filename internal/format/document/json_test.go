package document

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

func TestJSONChangesOnlyItsTexts(t *testing.T) {
	cases := []struct {
		file, want string
		known      map[string]string
	}{
		{
			`{ "Open" :"Open", "n":[1e3,"12"," Red\r\n\tBl\u0075e "] } // Open`,
			`{ "Open" :"\"Ouvrir\" \\ é", "n":[1e3,"12"," Rouge\r\n\tBl\u0075e "] } // Open`,
			map[string]string{"Open": `"Ouvrir" \ é`, "Red": "Rouge", "Blue": "Blue"},
		},
		{
			`["Caf\u00E9 \/ \u003cb\u003e \ud83d\ude0a"]`, `["\u00C9t\u00E9 \/ \u003ci\u003e \uD83D\uDE0A"]`,
			map[string]string{"Café / <b> 😊": "Été / <i> 😊"},
		},
		{
			`["\u001b[32mAll\u001b[0m done\u0000"]`, `["Fini, \u001b[32mtout\u001b[0m\u0000"]`,
			map[string]string{"\x1b[32mAll\x1b[0m done\x00": "Fini, \x1b[32mtout\x1b[0m\x00"},
		},
		{
			`{"@@locale":"en","n":"{n, plural,\n other{cats}}","@n":{"description":"Pets"}}`,
			`{"@@locale":"fr","n":"{n, plural,\n one{chats}\n many{chats}\n other{chats}}",` +
				`"@n":{"description":"Pets"}}`,
			map[string]string{"cats": "chats"},
		},
		{
			`{"a":{"message":"Pay $WHO$ $$5","description":"Cost","placeholders":{"who":{"example":"Ann"}}}}`,
			`{"a":{"message":"5 $$ à $WHO$","description":"Cost","placeholders":{"who":{"example":"Ann"}}}}`,
			map[string]string{"Pay $WHO$ $5": "5 $ à $WHO$"},
		},
		{
			`{"a":{"message":"Red","description":"Red"},"b":{"id":"Red","defaultMessage":"Red"}}`,
			`{"a":{"message":"Rouge","description":"Rouge"},"b":{"id":"Red","defaultMessage":"Rouge"}}`,
			map[string]string{"Red": "Rouge"},
		},
	}
	for _, c := range cases {
		if got := renderWith(t, mustParse(t, "a.json", c.file), lookUp(t, c.known)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

// withoutStrings returns a decoded JSON value with "" for each string in it.
func withoutStrings(value any) any {
	switch v := value.(type) {
	case string:
		return ""
	case []any:
		for i := range v {
			v[i] = withoutStrings(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withoutStrings(v[key])
		}
	}
	return value
}

func expectSameJSONShape(t *testing.T, before, after string) {
	var want, got any
	if json.Unmarshal([]byte(before), &want) != nil { // it has comments, or is in UTF-16
		return
	}
	err := json.Unmarshal([]byte(after), &got)
	if err != nil || !reflect.DeepEqual(withoutStrings(got), withoutStrings(want)) {
		t.Fatalf("another shape, or %v, in\n%s", err, after)
	}
}

const sampleJSON = `{"menu": {"open": "Open \"it\"\nnow",
"list": ["Caf\u00e9 \ud83d", null, 2, {"": "a\\b"}]}, "z": "End"}`

func TestNoTranslationChangesTheShapeOfJSON(t *testing.T) {
	d := mustParse(t, "a.json", sampleJSON)
	for seed := range uint64(300) {
		expectSameJSONShape(t, sampleJSON, renderWith(t, d, hostileWith(seed)))
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(sampleJSON, uint64(1))
	f.Add(`/* a */ {"a": {"message": "Hi $1"}}`, uint64(1))
	fuzzRoundTrip(f, "a.json", expectSameJSONShape)
}

func TestValuesThatAreIdentifiersStay(t *testing.T) {
	for _, value := range []string{
		"en-US", "zh-Hans", "MM/DD/YYYY", "MMM D, YYYY h:mm a", "yyyy-MM-dd'T'HH:mm:ssZ", "true", "application/json",
		"America/New_York", `image\/svg+xml`, "https://a.org/b", "/img/logo", "user_name", "firstName", "#ff00aa",
		"a.menu.title", "12px", "data:image/png;base64,AAAA",
		strings.Repeat(`iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYA\n`, 3000),
	} {
		if d := mustParse(t, "a.json", `["`+value+`"]`); len(d.Segments)+len(d.Omissions) > 0 {
			t.Errorf("%.40q is taken for text", value)
		}
	}
	expectOnly(t, "a.json",
		`["«Yes/No»", "«and/or»", "«Sign-up»", "«Loading...»", "«Add»", "«days»", "«a day»", "«e.g.»"]`,
		`{"$schema": "https://json-schema.org/draft-07/schema", "title": "«a»", "enum": ["b"]}`,
		`{"type": "«type»", "icon": "home", "buttonType": "submit", "valid": "«yes»", "id": "«Your id»"}`)
	expectOmission(t, "a.json", "{\n\"a\": \"arrow-left\"}", 2, "may be an identifier")
	expectCapitals(t, "a.arb", `{"@@locale": "en", "a": "b"}`, `{"@@locale": "fr", "a": "B"}`)
}

func TestKeysChooseTheValues(t *testing.T) {
	const file = `{"menu": {"open": "a", "id": "b", "sub": [{"label": "c"}]}, "label": "read-only", "z": "d"}`
	for keys, want := range map[string]string{
		"": "a c d", "label": "c read-only", "menu !id": "a c", "menu.s*": "c", "!menu": "d", "nothing": "",
	} {
		d := testenv.Must(parseAs("a.json", []byte(file), Options{Keys: strings.Fields(keys)}))
		if got := strings.Join(markedSegments(d), " "); got != want {
			t.Errorf("%q: got %q, want %q", keys, got, want)
		}
	}
	_, err := parseAs("a.json", []byte(file), Options{Keys: []string{"[a"}})
	testenv.ExpectError(t, err, `Keys "[a"`)
}
