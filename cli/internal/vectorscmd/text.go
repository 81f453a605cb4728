package vectorscmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/internal/lines"
	"nmtx/internal/skipgram"
	"nmtx/internal/token"
)

const (
	// maxTokens bounds the text, which is held in memory at 4 bytes a token.
	maxTokens int64 = 1 << 31
	// maxSentenceTokens cuts a longer line into parts. Threads share out sentences, so a text without
	// line ends would otherwise be left to one of them.
	maxSentenceTokens = 1000
)

// textBuilder numbers the words of a text in the order in which they first occur.
type textBuilder struct {
	tokenizer *token.Tokenizer
	lowercase bool

	text    skipgram.Text
	ids     map[string]int32
	tokens  int64
	spacing token.Spacing
}

// readText reads all the inputs as one text.
func (o TrainOptions) readText(ctx context.Context) (skipgram.Text, error) {
	tokenizer, err := token.NewTokenizer(o.Tokenizer, o.Lang)
	if err != nil {
		return skipgram.Text{}, err
	}
	b := &textBuilder{tokenizer: tokenizer, lowercase: o.Lowercase, ids: map[string]int32{}}
	for _, path := range o.Inputs {
		if err := b.addFile(ctx, path, o.Encoding); err != nil {
			return skipgram.Text{}, err
		}
	}
	return b.text, b.spacing.Check(o.inputNames())
}

func (b *textBuilder) addFile(ctx context.Context, path, encoding string) error {
	reader, err := lines.Open(path, encoding)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	for ctx.Err() == nil {
		line, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		b.addLine(line)
		if b.tokens > maxTokens {
			return fmt.Errorf("%s:%d: the text passes %d tokens; give a part of it", path, reader.Line(), maxTokens)
		}
	}
	return ctx.Err()
}

func (b *textBuilder) addLine(line string) {
	words := b.tokenizer.Tokenize(line)
	b.spacing.Add(words)
	b.tokens += int64(len(words))
	sentence := make([]int32, len(words))
	for i, word := range words {
		if b.lowercase {
			word = strings.ToLower(word)
		}
		id, known := b.ids[word]
		if !known {
			word = strings.Clone(word) // so that it does not keep its whole line in memory
			id = int32(len(b.ids))
			b.ids[word] = id
			b.text.Words = append(b.text.Words, word)
		}
		sentence[i] = id
	}
	b.text.Sentences = slices.AppendSeq(b.text.Sentences, slices.Chunk(sentence, maxSentenceTokens))
}

// keepCommonWords renumbers the words of a text by falling frequency, and drops those that occur
// less than minCount times. It changes the sentences in place.
func keepCommonWords(all skipgram.Text, minCount int) skipgram.Text {
	counts := make([]int, len(all.Words))
	for _, sentence := range all.Sentences {
		for _, id := range sentence {
			counts[id]++
		}
	}
	byFrequency := make([]int32, len(all.Words))
	for id := range byFrequency {
		byFrequency[id] = int32(id)
	}
	slices.SortStableFunc(byFrequency, func(a, b int32) int { return counts[b] - counts[a] })

	kept := skipgram.Text{Sentences: all.Sentences}
	ranks := make([]int32, len(all.Words))
	for rank, id := range byFrequency {
		ranks[id] = int32(rank)
		if counts[id] >= minCount {
			kept.Words = append(kept.Words, all.Words[id])
		}
	}
	isRare := func(rank int32) bool { return int(rank) >= len(kept.Words) }
	for i, sentence := range all.Sentences {
		for at, id := range sentence {
			sentence[at] = ranks[id]
		}
		kept.Sentences[i] = slices.DeleteFunc(sentence, isRare)
	}
	return kept
}
