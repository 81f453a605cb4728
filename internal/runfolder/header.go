package runfolder

import (
	"encoding/json"
	"fmt"

	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// Header is what a checkpoint holds besides tensors.
type Header struct {
	// Architecture is a name in the table of package arch, and Details is as in arch.Shape.
	Architecture string          `json:"architecture"`
	Details      json.RawMessage `json:"details,omitempty"`
	Settings     Settings        `json:"settings"`
	Schedule     Schedule        `json:"schedule"`
	Tokens

	// MaxTokens is as in models.Text, and the fields after it are as in models.Translator.
	MaxTokens int           `json:"max_tokens,omitzero"`
	Origin    models.Origin `json:"origin,omitzero"`
	Search    models.Search `json:"search,omitzero"`
	Shortlist []byte        `json:"shortlist,omitempty"`
}

// Tokens holds a model's vocabularies, and what cuts text into their tokens.
type Tokens struct {
	// SourceWords and TargetWords are the vocabularies without the control tokens.
	SourceWords []string `json:"src_words"`
	TargetWords []string `json:"tgt_words"`
	Factors     []Factor `json:"factors"`
	// Merges are those of BPE. SourcePieces and TargetPieces are SentencePiece model files.
	Merges       []string `json:"merges"`
	SourcePieces []byte   `json:"src_pieces,omitempty"`
	TargetPieces []byte   `json:"tgt_pieces,omitempty"`
	// Typography is as in models.Text.
	Typography string `json:"typography,omitzero"`
	// VerbatimWords are the target words outside the vocabulary that the embedding loss gives no stand-in, since a
	// translation takes them from its source.
	VerbatimWords []string `json:"verbatim_words,omitempty"`
}

// Factor is the name of a source factor, and its vocabulary without the control tokens.
type Factor struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// checkContent refuses a header whose SentencePiece models, shortlist or length limit could not be used.
func (h *Header) checkContent() error {
	if h.MaxTokens < 0 {
		return fmt.Errorf("its limit on a sentence is %d tokens", h.MaxTokens)
	}
	for _, file := range [][]byte{h.SourcePieces, h.TargetPieces} {
		if file == nil {
			continue
		}
		if _, err := sentencepiece.Parse(file); err != nil {
			return fmt.Errorf("its SentencePiece model: %w", err)
		}
	}
	_, err := h.shortlist()
	return err
}

// shortlist returns nil if the model has none.
func (h *Header) shortlist() (*models.Shortlist, error) {
	if h.Shortlist == nil {
		return nil, nil
	}
	shape := h.Shape()
	return models.ParseShortlist(h.Shortlist, shape.SourceTokens, shape.TargetTokens)
}

// Shape returns the sizes of the network that h describes.
func (h *Header) Shape() arch.Shape {
	const controls = int(vocab.Controls)
	shape := arch.Shape{
		Settings:     h.Settings.Model,
		Details:      h.Details,
		SourceTokens: controls + len(h.SourceWords),
		TargetTokens: controls + len(h.TargetWords),
	}
	for _, factor := range h.Factors {
		shape.FactorLabels = append(shape.FactorLabels, controls+len(factor.Labels))
	}
	return shape
}

// Text says how the model that h describes turns lines into tokens.
func (h *Header) Text() models.Text {
	text := h.Settings.Text(h.Settings.MaxLength, h.Merges)
	text.SourcePieces = h.SourcePieces
	text.TargetPieces = h.TargetPieces
	text.MaxTokens = h.MaxTokens
	text.Typography = h.Typography
	text.CopiesUnknown = len(h.VerbatimWords) > 0
	return text
}

// Translator joins a network of h's shape to all else that h says about the model.
func (h *Header) Translator(network models.Network) *models.Translator {
	t := &models.Translator{
		Network: network,
		Source:  vocab.New(h.SourceWords),
		Target:  vocab.New(h.TargetWords),
		Text:    h.Text(),
		Origin:  h.Origin,
		Search:  h.Search,
	}
	t.Shortlist, _ = h.shortlist() // ReadCheckpoint has checked it
	for _, factor := range h.Factors {
		t.Factors = append(t.Factors, models.Factor{Name: factor.Name, Labels: vocab.New(factor.Labels)})
	}
	return t
}

// Schedule is a run's progress. With the weights and the optimizer's state, it is all that resuming needs.
// A run has one phase, or two if it has pre-training.
type Schedule struct {
	// Step counts the updates so far, and PhaseStart is the step at which the present phase began.
	Step       int `json:"step"`
	PhaseStart int `json:"phase_start"`
	// Rate is the learning rate, before warm-up and decay scale it.
	Rate float64 `json:"lr"`
	// Best is the loss of the phase's best validation, and Previous the loss of its last regular validation.
	Best     *float64 `json:"best"`
	Previous *float64 `json:"previous"`
	// Stale counts the regular validations since the best.
	Stale int `json:"stale"`
	// Since sums up the updates since the last validation.
	Since Totals       `json:"since"`
	Log   []Validation `json:"log"`
}

// Totals are sums over some updates. Tokens counts target tokens.
type Totals struct {
	Updates int     `json:"updates"`
	Tokens  int     `json:"tokens"`
	Loss    float64 `json:"loss"`
	Seconds float64 `json:"seconds"`
}

// MeanLoss returns the loss per token, or 0 if there was no token.
func (t Totals) MeanLoss() float64 { return t.Loss / float64(max(t.Tokens, 1)) }

// TokensPerSecond is finite even if the clock is too coarse for a tiny model.
func (t Totals) TokensPerSecond() float64 { return float64(t.Tokens) / max(t.Seconds, 1e-6) }
