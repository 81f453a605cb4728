package tensecmd

import (
	"context"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/lines"
	"nmtx/internal/tense/conllu"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/evaluate"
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
	inputs := append([]string{o.Credit}, o.Treebanks...)
	if err := atomicfile.Spare("--output", o.Output, inputs...); err != nil {
		return err
	}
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
		tagger, err := verbs.Train(ctx, o.Lang, treebank, credit)
		if err != nil {
			return err
		}
		size, err = w.Write(tagger.Bytes())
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
	// Lowercase and Annotated are as in evaluate.Options.
	Lowercase, Annotated bool
	// Mistakes writes a line to Stdout for each missed or wrong phrase.
	Mistakes bool
	Stdout   io.Writer
}

// ScoreTagger scores a tagger on the treebanks together.
func ScoreTagger(ctx context.Context, o ScoreTaggerOptions) (*evaluate.Report, error) {
	tagger, err := loadTagger(o.Tagger, o.Lang)
	if err != nil {
		return nil, err
	}
	treebank, err := conllu.ReadFiles(o.Treebanks...)
	if err != nil {
		return nil, err
	}
	options := evaluate.Options{Lowercase: o.Lowercase, Annotated: o.Annotated}
	if o.Mistakes {
		options.Mistake = func(line string) { fmt.Fprintln(o.Stdout, line) }
	}
	return evaluate.Run(ctx, tagger, treebank, options)
}

// loadTagger returns the tagger at path, which must be one for lang, or the embedded one if the path is empty.
func loadTagger(path, lang string) (*verbs.Tagger, error) {
	if path == "" {
		return verbs.Builtin(lang)
	}
	data, err := readAtMost(path, verbs.MaxBytes)
	if err != nil {
		return nil, err
	}
	tagger, err := verbs.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if tagger.Language() != lang {
		return nil, fmt.Errorf("%s tags %s, not %s; pass --lang %[2]s", path, tagger.Language(), lang)
	}
	return tagger, nil
}
