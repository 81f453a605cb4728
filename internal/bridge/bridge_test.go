package bridge

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nmtx/infer"
	"nmtx/internal/field"
	"nmtx/internal/testenv"
)

const (
	tinyModel  = "../../cli/testdata/formats/2/model.onnx"
	water, eau = "I drink water.", "Je bois de l'eau."
	cat, chat  = "Where is the cat?", "Où est le chat ?"
)

// connect returns a function that makes a call, given as a message without its id, and returns the answer.
func connect(t testing.TB, setup string) func(call map[string]any) map[string]any {
	answers := make(chan []byte, 100)
	s := NewServer(nil, func(message []byte) { answers <- message })
	t.Cleanup(func() {
		if s.model != nil {
			_ = s.model.Close()
		}
	})
	if err := s.Handle(t.Context(), []byte(setup)); err != nil {
		t.Fatal(err)
	}
	return func(call map[string]any) (answer map[string]any) {
		call["id"] = 1
		if err := s.Handle(t.Context(), testenv.Must(json.Marshal(call))); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(<-answers, &answer); err != nil {
			t.Fatal(err)
		}
		return answer
	}
}

var tinySetup = fmt.Sprintf(`{"spelling": "snake", "model": [%q]}`, tinyModel)

func TestNamesAreSpelledAsEachLanguageDoes(t *testing.T) {
	for name, want := range map[field.Name]string{
		"Beam": "beam beam", "NBest": "n_best nBest", "IDs": "ids ids", "TF32": "tf32 tf32", "JSON": "json json",
		"MoreAddColumns": "more_add_columns moreAddColumns", "CatalogURL": "catalog_url catalogURL",
	} {
		if got := snakeCase.spell(name) + " " + camelCase.spell(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

// Go hides a field that two embedded structs both have, which would silently drop it from the packages.
func TestNoOptionHidesAnother(t *testing.T) {
	for _, options := range []reflect.Type{reflect.TypeFor[translatorOptions](), reflect.TypeFor[jobOptions]()} {
		for embedded := range options.Fields() {
			if !embedded.Anonymous {
				continue
			}
			for _, m := range snakeCase.members(embedded.Type) {
				index := slices.Concat(embedded.Index, m.index)
				isSame := func(other member) bool { return slices.Equal(other.index, index) }
				if !slices.ContainsFunc(snakeCase.members(options), isSame) {
					t.Errorf("%v lacks the %s of %v", options, m.name, embedded.Type)
				}
			}
		}
	}
}

func TestTextsKeepTheirOrderAndLinesInAnyNumberOfParts(t *testing.T) {
	call, random := connect(t, tinySetup), rand.New(rand.NewPCG(1, 1))
	var texts, want []any
	for i := range 2000 {
		var source, target []string
		for range 1 + random.IntN(4) {
			number := fmt.Sprintf("%040d", i)
			choice := max(random.IntN(300)-297, random.IntN(2))
			source = append(source, []string{"", number, water}[choice])
			target = append(target, []string{"", number, eau}[choice])
		}
		mark, end := []string{"", "\ufeff"}[random.IntN(2)], []string{"\n", "\r\n", "\r"}[random.IntN(3)]
		texts, want = append(texts, mark+strings.Join(source, end)), append(want, strings.Join(target, "\n"))
	}
	if got := call(map[string]any{"method": "translate", "texts": texts}); !reflect.DeepEqual(got["result"], want) {
		t.Errorf("got %.300v", got)
	}
}

func TestTheDetailsOfLinesAreJoined(t *testing.T) {
	first := infer.Translation{
		Text: "b a", Words: []string{"b", "a"}, Source: []string{"A", "B"}, Links: []int{1, 0}, Score: -1,
		Confidence: 0.5, Flags: []string{"term"}, Origin: "model",
	}
	first.NBest = []infer.Translation{first, {Text: "z", Origin: "model"}}
	second := infer.Translation{
		Text: "c", Words: []string{"c"}, Source: []string{"C"}, Links: []int{0}, Confidence: 1,
		Origin: "memory", Place: "m.tsv:1",
	}
	blank := infer.Translation{Confidence: 1, Origin: "model"}
	got := join([]infer.Translation{first, blank, second})
	if got.Text != "b a\n\nc" || !slices.Equal(got.Links, []int{1, 0, 2}) || got.Confidence != 0.5 || got.Score != -1 ||
		!slices.Equal(got.Flags, first.Flags) || got.Origin != "mixed" || got.Place != second.Place ||
		len(got.NBest) != 2 || got.NBest[0].Text != got.Text || got.NBest[1].Text != "z\n\nc" {
		t.Errorf("got %+v", got)
	}
	if origin := join([]infer.Translation{second, blank, second}).Origin; origin != "memory" {
		t.Errorf("a blank line makes the origin %s", origin)
	}
}

func TestWrongCallsAreRefused(t *testing.T) {
	call := connect(t, tinySetup)
	const translate, run = `{"method": "translate", "texts": `, `{"method": "run", `
	for _, c := range [][2]string{
		{translate + `[{"txt": "a"}]}`, `"txt" is no option here; there are text,`},
		{translate + `[], "options": {"terms": {"a": 1}}}`, `terms["a"] is 1; it must be a string`},
		{translate + `[], "options": {"beam": 1e30}}`, "it must be a whole number"},
		{translate + `[], "options": {"threads": 1}}`, `"threads" is no option here`},
		{translate + `[{"text": "a\nb", "reference": "c"}]}`, "must be one line"},
		{run + `"options": {"inputs": [], "output": "out"}}`, "at least one file in inputs"},
		{run + `"content": "", "options": {"output": "out"}}`, "neither inputs nor an output"},
		{run + `"content": "", "options": {"input_format": "papyrus"}}`, `input_format is "papyrus"`},
		{run + `"content": "", "options": {"other_outputs": {"a": "b"}}}`, "is no option here"},
	} {
		request, want := c[0], c[1]
		var message map[string]any
		if err := json.Unmarshal([]byte(request), &message); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(call(message)["error"]); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
	got := call(map[string]any{"method": "translate", "texts": []string{cat}})
	if !reflect.DeepEqual(got["result"], []any{chat}) {
		t.Errorf("afterwards: got %v", got)
	}
}

func TestAForeignMessageEndsTheServer(t *testing.T) {
	var out strings.Builder
	testenv.ExpectError(t, Serve(t.Context(), strings.NewReader("Hello.\n"), &out, nil), "foreign message")
}

func FuzzOptions(f *testing.F) {
	f.Add(`{"beam": 2, "terms": {"a": "b"}, "memory": [{"source": "a"}], "inputs": "a", "header": false, "note": true}`)
	f.Add(`{"length_penalty": 0.5, "protect": ["a"], "glossary": "a.tsv", "source": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		var value any
		if json.Unmarshal([]byte(text), &value) != nil {
			return
		}
		for _, options := range []any{new(translatorOptions), new(jobOptions)} {
			err := decoder{spelling: snakeCase}.options(options, value)
			if _, isTypeError := err.(typeError); err != nil && !isTypeError {
				t.Errorf("got %T: %v", err, err)
			}
		}
	})
}
