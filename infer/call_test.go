package infer

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"nmtx/export"
	"nmtx/internal/testenv"
)

func TestScheduledCallsGetWhatTheirOwnTranslatorsWould(t *testing.T) {
	glossary := testenv.File(t, "terms.tsv", []byte("s3\tt9 t9\n"))
	choices := []struct {
		call CallOptions
		own  Options
	}{
		{CallOptions{}, Options{}},
		{CallOptions{Beam: 1}, Options{Beam: 1}},
		{CallOptions{NBest: 3}, Options{NBest: 3}},
		{CallOptions{NBest: 7}, Options{NBest: 7}},
		{CallOptions{Terms: map[string]string{" s3": "t9\nt9"}}, Options{Glossary: glossary}},
	}
	files := map[string][]byte{
		"lstm":        export.Encode(testenv.Model(1, 8, 1, words), export.Options{Int8: true}),
		"transformer": export.Encode(testenv.Transformer(1, "t5", words), export.Options{Int8: true}),
	}
	lines := append(testenv.Lines(11, 11, words), "")
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			path := testenv.File(t, "model.onnx", file)
			shared := openFile(t, path, Options{Threads: 2})
			var calls sync.WaitGroup
			expect := func(want []Translation, do func() ([]Translation, error)) {
				calls.Go(func() {
					if got, err := do(); err != nil || !slices.EqualFunc(got, want, sameButForRounding) {
						t.Errorf("got %+v, %v\nwant %+v", got, err, want)
					}
				})
			}
			wanted := make([][]Translation, len(choices))
			for i, c := range choices {
				wanted[i] = testenv.Must(openFile(t, path, c.own).Translate(t.Context(), lines))
			}
			pairs := []Line{{Text: "s1 s2 s3", Reference: "t4 t5"}}
			scores := testenv.Must(shared.Score(t.Context(), pairs))
			for i, c := range choices {
				view := testenv.Must(shared.With(c.call))
				expect(wanted[i], func() ([]Translation, error) { return view.Translate(t.Context(), lines) })
				for j := range lines {
					one := lines[j : j+1]
					expect(wanted[i][j:j+1], func() ([]Translation, error) { return view.Translate(t.Context(), one) })
				}
				if i == 0 {
					expect(scores, func() ([]Translation, error) { return view.Score(t.Context(), pairs) })
				}
			}
			calls.Wait()
		})
	}
}

// sameButForRounding allows for the last bit of a score, which in greedy search depends on the place in the batch.
func sameButForRounding(a, b Translation) bool {
	if math.Abs(a.Score-b.Score) > 1e-4 || !slices.EqualFunc(a.NBest, b.NBest, sameButForRounding) {
		return false
	}
	a.Score = b.Score
	a.NBest = b.NBest
	return reflect.DeepEqual(a, b)
}

func TestBadCallOptionsAreRefused(t *testing.T) {
	translator := open(t, Options{})
	for want, c := range map[string]CallOptions{
		"Beam is -1":         {Beam: -1},
		"NBest is -1":        {NBest: -1},
		"no tense factor":    {Tense: "futur"},
		"has no translation": {Terms: map[string]string{"s1": " "}},
	} {
		_, err := translator.With(c)
		testenv.ExpectError(t, err, want)
	}
}
