package aligncmd

import (
	"context"
	"errors"
	"fmt"
	"io"

	"nmtx/cli/internal/links"
	"nmtx/internal/lines"
	"nmtx/internal/token"
	"nmtx/models/align"
)

// maxTokens bounds each side of the text, which is held in memory.
const maxTokens = 1 << 30

// side tokenizes one of the two files, and keeps count of what it has seen there.
type side struct {
	tokenizer *token.Tokenizer
	tokens    int
	spacing   token.Spacing
}

// readCorpus returns the tokenized pairs, and the size of each.
func (o Options) readCorpus(ctx context.Context) (*align.Corpus, []links.Size, error) {
	var sides [2]side // the source, then the target
	for i, lang := range []string{o.SourceLang, o.TargetLang} {
		tokenizer, err := token.NewTokenizer(o.Tokenizer, lang)
		if err != nil {
			return nil, nil, err
		}
		sides[i].tokenizer = tokenizer
	}
	files, err := lines.OpenParallel(o.Encoding, o.Source, o.Target)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = files.Close() }()
	files.IsBlank = func(file int, line string) bool { return len(sides[file].tokenizer.Tokenize(line)) == 0 }

	corpus := new(align.Corpus)
	var sizes []links.Size
	for {
		lines, err := files.Read(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, nil, err
		}
		if !files.Complete() {
			continue // a blank line after the end of the other file
		}
		source, err := sides[0].tokenize(lines[0], files.File(0))
		if err != nil {
			return nil, nil, err
		}
		target, err := sides[1].tokenize(lines[1], files.File(1))
		if err != nil {
			return nil, nil, err
		}
		corpus.Add(source, target)
		sizes = append(sizes, links.Size{Source: len(source), Target: len(target)})
	}
	for i := range sides {
		if err := sides[i].spacing.Check(files.File(i).Name()); err != nil {
			return nil, nil, err
		}
	}
	return corpus, sizes, nil
}

// tokenize returns the tokens of the line that was last read from file.
func (s *side) tokenize(line string, file *lines.Reader) ([]string, error) {
	tokens := s.tokenizer.Tokenize(line)
	s.spacing.Add(tokens)
	s.tokens += len(tokens)
	if s.tokens > maxTokens {
		return nil, fmt.Errorf("%s:%d: the text passes %d tokens; align it in parts",
			file.Name(), file.Line(), maxTokens)
	}
	return tokens, nil
}
