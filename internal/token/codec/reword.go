package codec

import (
	"sort"
	"strings"
	"unicode"

	"nmtx/internal/token"
	"nmtx/internal/token/sentencepiece"
)

// Reword returns the tokens of a sentence after edits, whose spans are in the sentence's own text.
// origins[i] is the index of the sentence's token that new token i stands for.
func (c *Codec) Reword(source Source, s Sentence, edits []token.Edit) (tokens []string, origins []int) {
	text, offsets := token.Apply(s.Span.In(source.Line), edits)
	reworded := c.Whole(c.Source(text))
	for _, span := range reworded.Spans {
		start := span.End - len(strings.TrimLeftFunc(span.In(text), unicode.IsSpace))
		offset := s.Span.Start + offsets[start]
		origins = append(origins, sort.Search(len(s.Spans)-1, func(i int) bool { return s.Spans[i].End > offset }))
	}
	return reworded.Tokens, origins
}

// plainMarks holds the ASCII form of each typographic mark. Many public models were trained on text in which these
// had been replaced, and so have no tokens for them.
var plainMarks = map[rune]string{
	'‘': "'", '’': "'", '‚': "'", '‹': "'", '›': "'", '′': "'", 'ʼ': "'",
	'“': `"`, '”': `"`, '„': `"`, '«': `"`, '»': `"`, '「': `"`, '」': `"`, '『': `"`, '』': `"`, '《': `"`, '》': `"`,
	'‐': "-", '‑': "-", '‒': "-", '–': "-", '—': "-", '―': "-", '−': "-",
	'…': "...", '。': ".", '、': ",", '【': "[", '】': "]",
}

// A pieceModel is a SentencePiece model that reads the plain form of each typographic mark that it lacks.
type pieceModel struct {
	*sentencepiece.Model
	// lacking holds those marks.
	lacking string
}

func parsePieceModel(file []byte) (*pieceModel, error) {
	model, err := sentencepiece.Parse(file)
	if err != nil {
		return nil, err
	}
	knows := func(s string) bool {
		pieces := model.Encode(s)
		return len(pieces) == 0 || pieces[len(pieces)-1].ID != model.UnknownID()
	}
	m := &pieceModel{Model: model}
	for mark, plain := range plainMarks {
		if !knows(string(mark)) && knows(plain) {
			m.lacking += string(mark)
		}
	}
	return m, nil
}

// Encode cuts text into pieces, whose offsets are those of text as it was given.
func (m *pieceModel) Encode(text string) []sentencepiece.Piece {
	var edits []token.Edit
	for at, r := range text {
		if r > unicode.MaxASCII && strings.ContainsRune(m.lacking, r) {
			edits = append(edits, token.NewEdit(at, at+len(string(r)), plainMarks[r]))
		}
	}
	if edits == nil {
		return m.Model.Encode(text)
	}
	plain, origins := token.Apply(text, edits)
	pieces := m.Model.Encode(plain)
	for i, piece := range pieces {
		pieces[i].Start, pieces[i].End = origins[piece.Start], origins[piece.End]
	}
	return pieces
}
