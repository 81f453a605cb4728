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
	// SourceWords and TargetWords are the vocabularies without the control tokens.
	SourceWords []string `json:"src_words"`
	TargetWords []string `json:"tgt_words"`
	Merges      []string `json:"merges"`
	Factors     []Factor `json:"factors"`
	Schedule    Schedule `json:"schedule"`

	// The rest came with version 2, and is as in models.Text and models.Translator.
	SourcePieces []byte `json:"src_pieces,omitempty"`
	TargetPieces []byte `json:"tgt_pieces,omitempty"`
	MaxTokens    int    `json:"max_tokens,omitzero"`
	Origin       Origin `json:"origin,omitzero"`
}

// Origin is the stored form of models.Origin.
type Origin struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	License  string `json:"license"`
	Prefix   string `json:"prefix"`
}

// formatVersion returns the lowest version of the checkpoint format that holds h.
func (h *Header) formatVersion(architecture arch.Architecture) int {
	version := 1
	if h.SourcePieces != nil || h.TargetPieces != nil || h.MaxTokens != 0 || h.Origin != (Origin{}) {
		version = 2
	}
	if r := h.Settings.Recipe; r.Optimizer != "" || r.Schedule != "" || r.Freeze != "" || r.Keep != 0 {
		version = 2
	}
	if s := h.Settings; s.Accumulate != 0 || s.ValidEvery != 0 || s.WordDropout != 0 || s.Blocks {
		version = 2
	}
	return max(version, architecture.FormatVersion())
}

// checkText refuses text settings with which no line could be cut.
func (h *Header) checkText() error {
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
	return nil
}

// Factor is the name of a source factor, and its vocabulary without the control tokens.
type Factor struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// TakeTokens gives h the vocabularies, the subwords and the factors of another.
func (h *Header) TakeTokens(other *Header) {
	h.SourceWords = other.SourceWords
	h.TargetWords = other.TargetWords
	h.Merges = other.Merges
	h.Factors = other.Factors
	h.SourcePieces = other.SourcePieces
	h.TargetPieces = other.TargetPieces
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

// Translator joins a network of h's shape to h's vocabularies and text settings.
func (h *Header) Translator(network models.Network) *models.Translator {
	t := &models.Translator{
		Network: network,
		Source:  vocab.New(h.SourceWords),
		Target:  vocab.New(h.TargetWords),
		Text:    h.Settings.Text(h.Settings.MaxLength, h.Merges),
		Origin:  models.Origin(h.Origin),
	}
	t.Text.SourcePieces = h.SourcePieces
	t.Text.TargetPieces = h.TargetPieces
	t.Text.MaxTokens = h.MaxTokens
	for _, factor := range h.Factors {
		t.Factors = append(t.Factors, models.Factor{Name: factor.Name, Labels: vocab.New(factor.Labels)})
	}
	return t
}

// Schedule is where a run stands. With the weights and the optimizer's state, it is all that resuming needs.
type Schedule struct {
	// Step counts the updates so far, and PhaseStart is the step at which Adam was last reset.
	Step       int `json:"step"`
	PhaseStart int `json:"phase_start"`
	// Rate is the learning rate, before warm-up scales it.
	Rate float64 `json:"lr"`
	// Best is the phase's lowest validation loss, and Previous that of its last regular validation.
	Best     *float64 `json:"best"`
	Previous *float64 `json:"previous"`
	// Stale counts the regular validations since the best.
	Stale int `json:"stale"`
	// Since sums up the updates since the last validation.
	Since Totals       `json:"since"`
	Log   []Validation `json:"log"`
}

// Totals are sums over some batches. Tokens counts those of the target.
type Totals struct {
	Updates int     `json:"updates"`
	Tokens  int     `json:"tokens"`
	Loss    float64 `json:"loss"`
	Seconds float64 `json:"seconds"`
}

// MeanLoss returns the loss per token, or 0 if there was none.
func (t Totals) MeanLoss() float64 { return t.Loss / float64(max(t.Tokens, 1)) }

// TokensPerSecond is finite even if the clock is too coarse for a tiny model.
func (t Totals) TokensPerSecond() float64 { return float64(t.Tokens) / max(t.Seconds, 1e-6) }
