package tensecmd

import (
	"context"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/lines"
	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/learn/tagger"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/taggers"
)

// Tagger names a tagger's language and its file. To tag or to score, an empty Path means the embedded tagger.
type Tagger struct{ Lang, Path string }

// Train learns the tagger from files of CoNLL-U, writes it, and tells note. The text of the file at creditPath,
// unless that is empty, is stored in it.
func (t Tagger) Train(ctx context.Context, treebanks []string, creditPath string, note func(string)) (err error) {
	var credit []string
	if creditPath != "" {
		if credit, err = lines.ReadLines(creditPath, ""); err != nil {
			return err
		}
	}
	treebank, err := conllu.ReadFiles(treebanks...)
	if err != nil {
		return err
	}
	var size int
	// The file is opened first, so that a wrong path does not waste the training.
	err = atomicfile.Write(t.Path, func(w io.Writer) error {
		trained, err := tagger.Train(ctx, t.Lang, treebank, strings.Join(credit, "\n"))
		if err != nil {
			return err
		}
		size, err = w.Write(trained.Bytes())
		return err
	})
	if err == nil {
		note(fmt.Sprintf("wrote %s: %d bytes", t.Path, size))
	}
	return err
}

// Score scores the tagger on files of CoNLL-U together.
func (t Tagger) Score(ctx context.Context, treebanks []string, o tagger.EvaluateOptions) (*tagger.Report, error) {
	loaded, err := t.load()
	if err != nil {
		return nil, err
	}
	treebank, err := conllu.ReadFiles(treebanks...)
	if err != nil {
		return nil, err
	}
	return tagger.Evaluate(ctx, loaded, treebank, o)
}

// load returns the tagger, and refuses a file for another language.
func (t Tagger) load() (*verbs.Tagger, error) {
	if t.Path == "" {
		return taggers.For(t.Lang)
	}
	loaded, err := loadFile(t.Path, verbs.MaxBytes, verbs.Load)
	if err == nil && loaded.Lang != t.Lang {
		return nil, fmt.Errorf("%s tags %s, not %s; pass --lang %[2]s", t.Path, loaded.Lang, t.Lang)
	}
	return loaded, err
}
