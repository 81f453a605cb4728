package aligncmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"nmtx/cli/internal/links"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/text"
	"nmtx/models/align"
)

// Job says how to align two files of text.
type Job struct {
	align.Options
	Source, Target         string
	SourceLang, TargetLang string
	Tokenizer, Encoding    string
	// Output is the file to write, or "" for the writer that Run is given.
	Output string
	// Gold has no Path if nothing is to be scored.
	Gold links.Gold
}

// maxTokens bounds each side of the text, which is held in memory.
const maxTokens = 1 << 30

// Run writes a line of links for each pair. The score is nil without gold links.
func (j Job) Run(ctx context.Context, out io.Writer) (score *links.Score, err error) {
	run := func(w io.Writer) error {
		corpus, sizes, err := j.read(ctx)
		if err != nil {
			return err
		}
		var gold *links.Reference
		if j.Gold.Path != "" {
			if gold, err = j.Gold.Read(ctx, sizes); err != nil {
				return err
			}
		}
		all, err := corpus.Align(ctx, j.Options)
		if err != nil {
			return err
		}
		if gold != nil {
			score = gold.Score(all)
		}
		return links.Write(w, all)
	}
	if j.Output != "" {
		// The file is opened first, so that a wrong path is found before the work.
		if err = atomicfile.Spare("--output", j.Output, j.Source, j.Target, j.Gold.Path); err == nil {
			err = atomicfile.Write(j.Output, run)
		}
		return score, err
	}
	buffered := bufio.NewWriter(out)
	if err := run(buffered); err != nil {
		return nil, err
	}
	return score, buffered.Flush()
}

func (j Job) read(ctx context.Context) (*align.Corpus, []links.Size, error) {
	source, err := j.open(j.Source, j.SourceLang)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = source.Close() }()
	target, err := j.open(j.Target, j.TargetLang)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = target.Close() }()

	corpus, sizes, surplus := new(align.Corpus), []links.Size(nil), false
	for {
		sourceTokens, sourceErr := source.next()
		targetTokens, targetErr := target.next()
		if err := cmp.Or(sourceErr, targetErr, ctx.Err()); err != nil {
			return nil, nil, err
		}
		if source.ended && target.ended {
			break
		}
		if !source.ended && !target.ended {
			corpus.Add(sourceTokens, targetTokens)
			sizes = append(sizes, links.Size{Source: len(sourceTokens), Target: len(targetTokens)})
		} else if len(sourceTokens)+len(targetTokens) > 0 {
			surplus = true
		}
	}
	if surplus {
		return nil, nil, text.UnequalLines(j.Source, source.Line(), j.Target, target.Line())
	}
	return corpus, sizes, cmp.Or(source.spacing.Check(j.Source), target.spacing.Check(j.Target))
}

// input is one side's file.
type input struct {
	*text.Reader
	path      string
	tokenizer *text.Tokenizer
	tokens    int
	spacing   text.Spacing
	ended     bool
}

func (j Job) open(path, lang string) (*input, error) {
	tokenizer, err := text.NewTokenizer(j.Tokenizer, lang)
	if err != nil {
		return nil, err
	}
	reader, err := text.Open(path, j.Encoding)
	return &input{Reader: reader, path: path, tokenizer: tokenizer}, err
}

// next returns the tokens of a line, and none once the file has ended.
func (in *input) next() ([]string, error) {
	line, err := in.Read()
	if in.ended = errors.Is(err, io.EOF); in.ended {
		return nil, nil
	}
	tokens := in.tokenizer.Tokenize(line)
	in.spacing.Add(tokens)
	if in.tokens += len(tokens); in.tokens > maxTokens {
		err = fmt.Errorf("%s:%d: the text passes %d tokens; align it in parts", in.path, in.Line(), maxTokens)
	}
	return tokens, err
}
