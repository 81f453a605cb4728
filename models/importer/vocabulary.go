package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/field"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// textFiles holds a model's vocabularies, its SentencePiece models, the language pairs that it translates, and
// what suits it in decoding.
type textFiles struct {
	source, target             *vocabulary
	sourcePieces, targetPieces pieces
	offers                     offers
	// trainedLength is the most tokens that a sentence could have in training, with </s>.
	trainedLength int
	search        models.Search
	// These are nil and empty unless the family's own files give them.
	shortlist *models.Shortlist
	license   string
}

// pieces is a SentencePiece model with the file that it was parsed from.
type pieces struct {
	*sentencepiece.Model
	file []byte
}

func parsePieces(file []byte) (pieces, error) {
	model, err := sentencepiece.Parse(file)
	return pieces{model, file}, err
}

// tokens returns the pieces by id.
func (p pieces) tokens() []string {
	tokens := make([]string, p.Size())
	for id := range tokens {
		tokens[id] = p.Piece(int32(id))
	}
	return tokens
}

// tokensByRow inverts a vocabulary that gives each token's row.
func tokensByRow(rows map[string]int, storedRows int) ([]string, error) {
	tokens := make([]string, storedRows)
	for token, row := range rows {
		if row < 0 || row >= storedRows {
			return nil, fmt.Errorf("it has the id %d, and the model has only %d tokens", row, storedRows)
		}
		if tokens[row] != "" {
			return nil, fmt.Errorf("two tokens have the id %d", row)
		}
		tokens[row] = token
	}
	return tokens, nil
}

// zeroRow stands for the row of a control token that a model does not have. Its embedding is zeros.
const zeroRow = -1

// vocabulary is a model's tokens in nmtx's order: the control tokens, and then the others as the model has them.
type vocabulary struct {
	*vocab.Vocab
	// rows holds the row of the stored embedding for each id. storedRows counts the unused ones too.
	rows       []int
	storedRows int
}

// newVocabulary takes the token of each stored row. It drops the rows that have none, or an empty one.
func newVocabulary(tokens []string, storedRows int, controls controlRows) (*vocabulary, error) {
	if len(tokens) > storedRows {
		return nil, fmt.Errorf("it has %d tokens, and the model only %d", len(tokens), storedRows)
	}
	rows := make([]int, vocab.Controls)
	rows[vocab.Pad] = controls.pad
	rows[vocab.Unknown] = controls.unknown
	rows[vocab.Start] = controls.start
	rows[vocab.End] = controls.end
	for _, row := range rows {
		if row < zeroRow || row >= storedRows {
			return nil, fmt.Errorf("a control token has the id %d, and the model has only %d tokens", row, storedRows)
		}
	}
	if controls.end == controls.pad || controls.end == controls.unknown {
		return nil, fmt.Errorf("the end of a sentence shares the id %d with another control token", controls.end)
	}
	var words []string
	for row, token := range tokens {
		if token == "" || slices.Contains(rows[:vocab.Controls], row) {
			continue
		}
		if !utf8.ValidString(token) {
			return nil, fmt.Errorf("token %d is not valid UTF-8", row)
		}
		words = append(words, token)
		rows = append(rows, row)
	}
	if len(words) == 0 {
		return nil, errors.New("it has only control tokens")
	}
	return &vocabulary{Vocab: vocab.New(words), rows: rows, storedRows: storedRows}, nil
}

// checkCovers refuses a vocabulary that lacks many of the pieces that a SentencePiece model cuts text into. The
// model would read them as unknown. A sound vocabulary has over 99% of them.
func (v *vocabulary) checkCovers(model pieces, name string) error {
	const leastPercent = 80
	normal, known := 0, 0
	for id, token := range model.tokens() {
		if model.Kind(int32(id)) == sentencepiece.Normal {
			normal++
			if v.ID(token) != vocab.Unknown {
				known++
			}
		}
	}
	if 100*known < leastPercent*normal {
		return fmt.Errorf("it has only %d of the %d pieces of %s, so the files do not belong together, and the "+
			"model could not translate; try the original that it was converted from", known, normal, name)
	}
	return nil
}

// languageToken matches the token with which a multilingual MarianMT model is told the target language, such as
// >>fra<<. It is in vocab.json, but not in the SentencePiece model.
var languageToken = regexp.MustCompile(`^>>([\w-]+)<<`)

// encodePrefix returns the source ids of a prefix.
func (t *textFiles) encodePrefix(prefix string) ([]int32, error) {
	rest := strings.TrimSpace(prefix)
	var tokens []string
	if token := languageToken.FindString(rest); token != "" {
		tokens = append(tokens, token)
		rest = strings.TrimSpace(rest[len(token):])
	}
	for _, piece := range t.sourcePieces.Encode(rest) {
		tokens = append(tokens, piece.Text)
	}
	ids := t.source.IDs(tokens)
	if i := slices.Index(ids, vocab.Unknown); i >= 0 {
		return nil, field.Errorf("the prefix %q has %q, which the model does not know; give another %s",
			prefix, tokens[i], prefixField)
	}
	return ids, nil
}
