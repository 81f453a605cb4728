package markup

import (
	"slices"
	"strings"
	"testing"
)

func build(parts ...Part) Text {
	var b Builder
	for _, part := range parts {
		b.Add(part)
	}
	return b.Text()
}

func TestPartsGiveBackWhatWasBuilt(t *testing.T) {
	var b Builder
	b.Plain("Press ")
	b.Open("<b>")
	b.Plain("he")
	b.Plain("re")
	b.Close("</b>")
	b.Close("</u>")
	b.Open("<i>")
	text := b.Text()
	want := []Part{
		{"Press ", Plain, 0}, {"<b>", Opening, 1}, {"here", Plain, 0}, {"</b>", Closing, 1},
		{"</u>", Standalone, 2}, {"<i>", Standalone, 3},
	}
	if got := slices.Collect(text.Parts()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := text.Plain(); got != "Press here" {
		t.Errorf("got %q", got)
	}
	longer := text.MapPlain(func(s string) string { return strings.ToUpper(s) + "!" })
	if err := Check(text, longer); err != nil || longer.String != "PRESS !<b>HERE!</b></u><i>" {
		t.Errorf("got %q, %v", longer.String, err)
	}
}

func TestCheckAllowsAnyOrderButNoOtherChange(t *testing.T) {
	b, endB := Part{"<b>", Opening, 1}, Part{"</b>", Closing, 1}
	i, endI := Part{"<i>", Opening, 2}, Part{"</i>", Closing, 2}
	br := Part{"<br>", Standalone, 3}
	source := build(b, endB, i, endI, br)
	if err := Check(source, build(i, br, b, Part{String: "mot"}, endB, endI)); err != nil {
		t.Error(err)
	}
	faulty := map[string]Text{
		"is lost":           build(b, endB, i, endI),
		"repeats":           build(b, endB, i, endI, br, br),
		"innermost":         build(b, i, endB, endI, br),
		"not in the source": build(b, endB, i, endI, Part{"<hr>", Standalone, 3}),
		"outside the text":  {String: "a", Marks: []Mark{{0, 2, Standalone, 1}}},
		"never closed":      {String: "a", Marks: []Mark{{0, 1, Opening, 1}}},
		"unknown kind":      {String: "a", Marks: []Mark{{0, 1, Plain, 1}}},
	}
	for want, translation := range faulty {
		if err := Check(source, translation); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}
