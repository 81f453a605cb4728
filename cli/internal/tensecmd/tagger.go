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

// TrainTaggerOptions says what to learn a tagger from.
type TrainTaggerOptions struct {
	Lang string
	// Treebanks are files of CoNLL-U.
	Treebanks []string
	// Credit is a file whose text is stored in the tagger. Empty: none.
	Credit string
	// Output is the file to write.
	Output string
	// Note is told what was written.
	Note func(message string)
}

// TrainTagger learns a tagger from the treebanks together, and writes it.
func TrainTagger(ctx context.Context, o TrainTaggerOptions) error {
	var credit string
	if o.Credit != "" {
		lines, err := lines.ReadLines(o.Credit, "")
		if err != nil {
			return err
		}
		credit = strings.Join(lines, "\n")
	}
	treebank, err := conllu.ReadFiles(o.Treebanks...)
	if err != nil {
		return err
	}
	var size int
	// The file is opened first, so that a wrong path does not waste the training.
	err = atomicfile.Write(o.Output, func(w io.Writer) error {
		t, err := tagger.Train(ctx, o.Lang, treebank, credit)
		if err != nil {
			return err
		}
		size, err = w.Write(t.Bytes())
		return err
	})
	if err != nil {
		return err
	}
	o.Note(fmt.Sprintf("wrote %s: %d bytes", o.Output, size))
	return nil
}

// ScoreTaggerOptions says which tagger to score, and on what.
type ScoreTaggerOptions struct {
	Lang string
	// Tagger is a file that TrainTagger wrote. Empty: the embedded tagger.
	Tagger string
	// Treebanks are files of CoNLL-U.
	Treebanks []string
	tagger.EvaluateOptions
}

// ScoreTagger scores a tagger on the treebanks together.
func ScoreTagger(ctx context.Context, o ScoreTaggerOptions) (*tagger.Report, error) {
	t, err := loadTagger(o.Tagger, o.Lang)
	if err != nil {
		return nil, err
	}
	treebank, err := conllu.ReadFiles(o.Treebanks...)
	if err != nil {
		return nil, err
	}
	return tagger.Evaluate(ctx, t, treebank, o.EvaluateOptions)
}

// loadTagger returns the tagger at path, which must be one for lang, or the embedded one if the path is empty.
func loadTagger(path, lang string) (*verbs.Tagger, error) {
	if path == "" {
		return taggers.For(lang)
	}
	t, err := loadFile(path, verbs.MaxBytes, verbs.Load)
	if err == nil && t.Lang != lang {
		return nil, fmt.Errorf("%s tags %s, not %s; pass --lang %[2]s", path, t.Lang, lang)
	}
	return t, err
}
