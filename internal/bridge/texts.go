package bridge

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"nmtx/infer"
	"nmtx/internal/lines"
	"nmtx/internal/parallel"
)

// A call's lines are translated in parts, since text takes some hundred times its size in the pipeline.
const (
	// partBytes is the text in a part, for each thread. Even an empty line counts as leastLineBytes.
	partBytes, leastLineBytes = 32 << 10, 16
	// With partsAtOnce under way, one part is tokenized or joined while the other keeps the threads busy.
	partsAtOnce = 2
)

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readTexts returns the texts of a request, and the translator with the request's options.
func readTexts(t *infer.Translator, d decoder, r *request) ([]infer.Line, *infer.Translator, error) {
	var texts []infer.Line
	if err := d.decode(reflect.ValueOf(&texts).Elem(), r.Texts, "texts", false); err != nil {
		return nil, nil, err
	}
	for i := range texts {
		text := &texts[i].Text
		*text = toLineFeeds.Replace(strings.TrimPrefix(*text, "\ufeff"))
		if strings.Contains(*text, "\x00") {
			return nil, nil, fmt.Errorf("texts[%d] has a NUL; check its encoding", i)
		}
		for line := range strings.SplitSeq(*text, "\n") {
			if len(line) > lines.MaxLineBytes {
				return nil, nil, fmt.Errorf("texts[%d] has a line of over %d MiB; break it into paragraphs",
					i, lines.MaxLineBytes>>20)
			}
		}
	}
	var o infer.CallOptions
	err := d.options(&o, r.Options)
	if err == nil && !reflect.ValueOf(o).IsZero() {
		t, err = t.With(o)
	}
	return texts, t, err
}

// translate returns what keep makes of the translation of each text. A text is translated line by line.
func translate(
	ctx context.Context, t *infer.Translator, d decoder, r *request, keep func(infer.Translation) any,
) (any, error) {
	texts, t, err := readTexts(t, d, r)
	if err != nil {
		return nil, err
	}
	var all []infer.Line
	counts := make([]int, len(texts))
	for i, text := range texts {
		own := strings.Split(text.Text, "\n")
		if len(own) > 1 && (len(text.Factors) > 0 || text.Reference != "") {
			return nil, fmt.Errorf("texts[%d] has factors or a reference, so it must be one line", i)
		}
		for _, text.Text = range own {
			all = append(all, text)
		}
		counts[i] = len(own)
	}
	translations, err := inParts(ctx, all, func(ctx context.Context, part []infer.Line) ([]infer.Translation, error) {
		translations, err := t.TranslateLines(ctx, part)
		if r.Method == "translate" {
			for i, whole := range translations {
				translations[i] = infer.Translation{Text: whole.Text} // the words and links take most of the memory
			}
		}
		return translations, err
	})
	if err != nil {
		return nil, err
	}
	results := make([]any, len(texts))
	for i, count := range counts {
		results[i] = keep(join(translations[:count]))
		translations = translations[count:]
	}
	return results, nil
}

func score(ctx context.Context, t *infer.Translator, d decoder, r *request) (any, error) {
	pairs, t, err := readTexts(t, d, r)
	if err != nil {
		return nil, err
	}
	scored, err := inParts(ctx, pairs, t.Score)
	return d.spelling.encode(scored), err
}

// inParts returns the result of do for each line.
func inParts(
	ctx context.Context, all []infer.Line, do func(context.Context, []infer.Line) ([]infer.Translation, error),
) ([]infer.Translation, error) {
	starts, size := []int{0}, 0
	for i, line := range all {
		if size >= partBytes*runtime.GOMAXPROCS(0) {
			starts, size = append(starts, i), 0
		}
		size += max(len(line.Text), leastLineBytes)
	}
	starts = append(starts, len(all))
	results := make([]infer.Translation, len(all))
	return results, parallel.For(ctx, partsAtOnce, len(starts)-1, func(i int) error {
		part, err := do(ctx, all[starts[i]:starts[i+1]])
		if err != nil && i > 0 {
			return fmt.Errorf("counting from line %d: %w", starts[i]+1, err)
		}
		copy(results[starts[i]:], part)
		return err
	})
}

// join returns the translations of a text's lines as one. Its n-th best has each line's n-th best, or else its last.
func join(parts []infer.Translation) infer.Translation {
	if len(parts) == 1 {
		return parts[0]
	}
	whole, alternatives := joinNth(parts, 0), 0
	for _, part := range parts {
		whole.Source = append(whole.Source, part.Source...)
		whole.UnknownSource += part.UnknownSource
		alternatives = max(alternatives, len(part.NBest))
	}
	for n := range alternatives {
		whole.NBest = append(whole.NBest, joinNth(parts, n))
	}
	return whole
}

// joinNth joins the n-th best translations of some lines, counting from 0.
func joinNth(parts []infer.Translation, n int) infer.Translation {
	whole := infer.Translation{Confidence: 1}
	var texts []string
	sourceWords := 0 // in the earlier lines
	for _, best := range parts {
		part := best
		if n > 0 && len(best.NBest) > 0 {
			part = best.NBest[min(n, len(best.NBest)-1)]
		}
		texts = append(texts, part.Text)
		whole.Words = append(whole.Words, part.Words...)
		whole.IDs = append(whole.IDs, part.IDs...)
		for _, link := range part.Links {
			whole.Links = append(whole.Links, sourceWords+link)
		}
		sourceWords += len(best.Source)
		whole.Include(part)
		if strings.TrimSpace(part.Text) != "" {
			whole.Origin, whole.Place = joinOrigins(whole.Origin, part.Origin), cmp.Or(whole.Place, part.Place)
		}
	}
	whole.Text, whole.Origin = strings.Join(texts, "\n"), cmp.Or(whole.Origin, parts[0].Origin)
	return whole
}

// joinOrigins returns the Origin of a text with lines of two origins, of which the first may be "" for none.
func joinOrigins(a, b string) string {
	isApproved := func(origin string) bool { return origin == "memory" || origin == "fitted" }
	switch {
	case a == "" || a == b:
		return b
	case isApproved(a) && isApproved(b):
		return "fitted"
	}
	return "mixed"
}
