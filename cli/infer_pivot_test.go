package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// placeholder is written for this test alone, so that it does not share the faults of the pipeline's own patterns.
var placeholder = regexp.MustCompile(`%(?:\d+\$)?[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[zjtL])?[a-zA-Z]` +
	`|\$?\{[^{}\s]*\}|</?[A-Za-z][^<>]*>|&\w+;|\$\w+|https?://\S+[\w/]`)

func TestPortugueseToFrenchKeepsThePlaceholdersOfEveryMessage(t *testing.T) {
	testenv.Python(t, nil, "-c", "") // to skip before the download, as the other tests of t5-small do
	sources := strings.Split(content(testenv.Data(t, "software", "test.pt")), "\n")
	firefox := testenv.Models(t, "firefox", "pt-en")
	t5, err := downloadT5(t.Context(), "google-t5/t5-small")
	if err != nil {
		t.Skipf("t5-small cannot be downloaded: %v", err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("NMTX_MODELS", "installed")
	for run, source := range map[string]string{"first": firefox, "second": t5 + " --src-lang en --tgt-lang fr"} {
		nmtx(t, "", "import "+source+" --run "+run)
		nmtx(t, "", "export --no-check --run "+run+" "+run+".onnx")
		nmtx(t, "", "models add "+run+".onnx")
	}
	translations := strings.Split(nmtx(t, strings.Join(sources, "\n"), "infer --from pt --to fr --offline"), "\n")
	withPlaceholders := 0
	for i, source := range sources {
		want, got := placeholder.FindAllString(source, -1), placeholder.FindAllString(translations[i], -1)
		if !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))) {
			t.Errorf("line %d: %q became %q", i+1, source, translations[i])
		}
		withPlaceholders += min(len(want), 1)
	}
	t.Logf("%d of %d lines have placeholders", withPlaceholders, len(sources)-1)
	if withPlaceholders < 200 {
		t.Error("the test finds too few placeholders")
	}
}
