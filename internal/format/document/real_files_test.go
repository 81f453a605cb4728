package document

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"nmtx/internal/testenv"
)

// TestRealFilesComeBackWhole takes each file of a format that is translated in place through a draft,
// with a translator that returns its input.
func TestRealFilesComeBackWhole(t *testing.T) {
	folder := os.Getenv("NMTX_DOCUMENTS")
	if folder == "" {
		t.Skip("NMTX_DOCUMENTS is not set; set it to a folder of pages, subtitles or JSON resources")
	}
	files, segments := map[string]int{}, map[string]int{}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		format, _ := FormatOf(path)
		if err != nil || entry.IsDir() || format == "" || Bilingual(format) {
			return err
		}
		data := testenv.Must(os.ReadFile(path))
		d, err := parseAs(path, data, englishToFrench)
		if err != nil {
			t.Error(err)
			return nil
		}
		output, err := RenderDraft(t.Context(), bytes.NewReader(draftOf(d, identity)))
		if err != nil || len(output.Omissions) > len(d.Omissions) || !bytes.Equal(output.Data, data) {
			t.Errorf("%s has changed, with the omissions %v and the error %v", path, output.Omissions, err)
		}
		files[format]++
		segments[format] += len(d.Segments)
		return nil
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found no document: %v", err)
	}
	t.Logf("files %v, segments %v", files, segments)
}
