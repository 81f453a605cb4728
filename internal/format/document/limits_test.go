package document

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// denseFiles returns files of about the given size that have an item in every few bytes.
func denseFiles(size int) map[string]string {
	repeat := func(item string) string { return strings.Repeat(item, size/len(item)) }
	return map[string]string{
		"numbers.json": "[" + repeat("1,") + "1]",
		"strings.json": "[" + repeat(`"a",`) + "1]",
		"table.md":     "|a|b|\n|-|-|\n" + repeat("|a|b|\n"),
		"list.md":      repeat("- a\n"),
		"tags.md":      repeat("{{a}}"),
		"tags.html":    repeat("<b>a</b> "),
		"units.xlf":    xliff1(repeat("<a/>")),
	}
}

func TestADenseFileIsReadOrRefusedInLittleMemory(t *testing.T) {
	const size = 8 << 20
	for name, file := range denseFiles(size) {
		data := []byte(file)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := parseAs(name, data, englishToFrench)
		runtime.ReadMemStats(&after)
		// All that was allocated is more than was ever in use at once.
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 30*size {
			t.Errorf("%s: allocated %d times its size", name, allocated/size)
		}
		if name == "numbers.json" && err != nil || err != nil && !strings.Contains(err.Error(), "split it") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// countdown is a context that ends when it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAParseStopsSoonAfterItsContextEnds(t *testing.T) {
	files := denseFiles(20_000)
	delete(files, "numbers.json") // it has no item to stop at
	files["a.po"] = strings.Repeat(poEntryText("c-format", "a", ""), 100)
	files["a.srt"] = cueFile("a.srt", slices.Repeat([]string{"a"}, 100)...)
	for name, file := range files {
		ctx := &countdown{context.Background(), 50}
		_, err := ParseContext(ctx, name, "", []byte(file), englishToFrench)
		if !errors.Is(err, context.Canceled) || ctx.left < -5 {
			t.Errorf("%s: got %v, after %d more checks", name, err, -ctx.left)
		}
	}
}

func BenchmarkUnclosedSyntax(b *testing.B) {
	starts := []string{"{{ ", "{% a ", "{# ", "<% ", "$a ", "$$a \\", `\( `, `\begin{a}`, "[[a ", "{", " %%a%"}
	for _, start := range starts {
		data := []byte(strings.Repeat(strings.Repeat(start, 20)+"\n\n", 10_000/len(start)))
		b.Run(start, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				testenv.Must(parseAs("a.mdx", data, englishToFrench))
			}
		})
	}
}
