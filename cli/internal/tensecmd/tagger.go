package tensecmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/tense/conllu"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/evaluate"
	"nmtx/internal/text"
)

// Tagger names a tagger.
type Tagger struct {
	Lang string
	Path string // "" for the embedded one
}

func (t Tagger) open() (*verbs.Tagger, error) {
	if t.Path == "" {
		return verbs.Builtin(t.Lang)
	}
	file, err := os.Open(t.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it is only read
	data, err := io.ReadAll(io.LimitReader(file, verbs.MaxBytes))
	if err != nil {
		return nil, err
	}
	tagger, err := verbs.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	if tagger.Language() != t.Lang {
		return nil, fmt.Errorf("%s tags %s, not %s; pass --lang %[2]s", t.Path, tagger.Language(), t.Lang)
	}
	return tagger, nil
}

// Evaluate scores the tagger on the treebanks together.
func (t Tagger) Evaluate(ctx context.Context, paths []string, o evaluate.Options) (*evaluate.Report, error) {
	tagger, err := t.open()
	if err != nil {
		return nil, err
	}
	treebank, err := conllu.ReadFiles(paths...)
	if err != nil {
		return nil, err
	}
	return evaluate.Run(ctx, tagger, treebank, o)
}

// Train learns the tagger from the treebanks and writes it to its Path, with the text of the file credit, if one is named.
func (t Tagger) Train(ctx context.Context, paths []string, credit string) (bytes int, err error) {
	if err := atomicfile.Spare("--output", t.Path, append([]string{credit}, paths...)...); err != nil {
		return 0, err
	}
	var notice []string
	if credit != "" {
		if notice, err = text.ReadLines(credit, ""); err != nil {
			return 0, err
		}
	}
	treebank, err := conllu.ReadFiles(paths...)
	if err != nil {
		return 0, err
	}
	// Training happens inside the write, so that a path that cannot be written fails first.
	err = atomicfile.Write(t.Path, func(w io.Writer) error {
		tagger, err := verbs.Train(ctx, t.Lang, treebank, strings.Join(notice, "\n"))
		if err == nil {
			bytes, err = w.Write(tagger.Bytes())
		}
		return err
	})
	return bytes, err
}
