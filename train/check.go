package train

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models/arch"
)

// maxCount is the limit on numbers of epochs and updates.
const maxCount = 1_000_000_000

// check returns the first fault in resolved options. It reads no file.
func (o *Options) check() error {
	return cmp.Or(o.checkPaths(), o.CheckLimits(), o.checkRanges(), o.checkChoices(), o.checkTokens(),
		o.checkFactors(), o.checkSubjects(), o.checkMix())
}

func (o *Options) checkRanges() error {
	return cmp.Or(
		within("Epochs", o.Epochs, 1, maxCount),
		within("PretrainEpochs", o.PretrainEpochs, 0, maxCount),
		require(o.PretrainEpochs < o.Epochs, "%s is %d; it must be less than %s (%d), which includes them",
			name("PretrainEpochs"), o.PretrainEpochs, name("Epochs"), o.Epochs),
		within("Steps", o.Steps, 0, maxCount),
		within("ValidEvery", o.ValidEvery, 0, maxCount),
		within("Patience", o.Patience, 0, maxCount),
		within("Batch", o.Batch, 1, 4096),
		within("BatchTokens", o.BatchTokens, 0, 250_000),
		within("Accumulate", o.Accumulate, 1, 4096),
		within("MaxLength", o.MaxLength, 1, 1000),
		require(o.Rate > 0 && o.Rate <= 1e30, "%s is %v; it must be a positive number", name("Rate"), o.Rate),
		within("Warmup", o.Warmup, 0, maxCount),
		within("Clip", o.Clip, 0, 1e6),
		within("WeightDecay", o.WeightDecay, 0, 1),
		within("Dropout", o.Dropout, 0, 0.95),
		within("WordDropout", o.WordDropout, 0, 0.9),
		within("LabelSmoothing", o.LabelSmoothing, 0, 0.9),
		within("Average", o.Average, 0, 0.99999),
		within("Keep", o.Keep, 0, 0.95),
		within("EmbWeight", o.EmbWeight, 0, 1e6),
		require(o.SaveEvery >= 0, "%s is %v; it must not be negative", name("SaveEvery"), o.SaveEvery),
	)
}

func (o *Options) checkChoices() error {
	frozen := frozenParts(o.Freeze)
	isNoPart := func(part string) bool {
		return !slices.Contains([]string{arch.Embeddings, arch.Encoder, arch.Decoder, freezeBiases}, part)
	}
	needsInit := len(frozen) > 0 || o.Keep > 0 || o.Optimizer == OptimizerRelative
	return cmp.Or(
		oneOf("Loss", o.Loss, LossEntropy, LossBoth, LossEmbedding),
		oneOf("EmbForm", o.EmbForm, FormNearest, FormPaper, FormUnit),
		oneOf("Optimizer", o.Optimizer, OptimizerAdam, OptimizerMuon, OptimizerRelative),
		oneOf("Schedule", o.Schedule, SchedulePlateau, ScheduleLinear, ScheduleInverseSqrt),
		oneOf("BestBy", o.BestBy, BestByLoss, BestByAccuracy),
		oneOf("Precision", o.Precision, "fp32", "bf16"),
		require(o.Schedule != ScheduleInverseSqrt || o.Warmup > 0,
			"%s inverse-sqrt needs a %s", name("Schedule"), name("Warmup")),
		require(!slices.ContainsFunc(frozen, isNoPart),
			"%s is %q; it must be none, or list some of embeddings, biases, encoder and decoder",
			name("Freeze"), o.Freeze),
		require(strings.TrimPrefix(o.Freeze, "biases,") != "decoder,embeddings,encoder",
			"%s leaves nothing to learn", name("Freeze")),
		require(o.Init != "" || !needsInit,
			"%s, %s and %s relative need %s", name("Freeze"), name("Keep"), name("Optimizer"), name("Init")),
	)
}

// checkTokens refuses ways of cutting text that do not go together.
func (o *Options) checkTokens() error {
	const least = sentencepiece.MinLearnedPieces
	pieces, vectors := name("Pieces"), name("Vectors")
	const cutsWords = "%s holds whole words, and %s cuts them; leave out %[1]s to learn vectors of the subwords"
	if o.Pieces == 0 {
		return require(o.BPE == 0 || o.Vectors == "", cutsWords, vectors, name("BPE"))
	}
	return cmp.Or(
		require(o.Pieces >= least, "%s is %d; it must be at least %d, since 256 are bytes", pieces, o.Pieces, least),
		require(o.BPE == 0 && !o.Lowercase,
			"%s reads text as it is; leave out %s and %s", pieces, name("BPE"), name("Lowercase")),
		require(min(o.SourceVocab, o.TargetVocab) >= o.Pieces, "%s sets the size of both vocabularies; "+
			"leave out %s and %s", pieces, name("SourceVocab"), name("TargetVocab")),
		require(o.Vectors == "", cutsWords, vectors, pieces),
	)
}

func (o *Options) checkSubjects() error {
	return cmp.Or(
		require(o.Tense || o.TenseLabels == "", "%s needs %s", name("TenseLabels"), name("Tense")),
		o.subjects().Check(o.SourceLang, o.TargetLang),
	)
}

// within refuses NaN too.
func within[T int | float64](setting name, value, least, most T) error {
	return require(value >= least && value <= most, "%s is %v; it must be from %v to %v", setting, value, least, most)
}

func oneOf(setting name, value string, choices ...string) error {
	last := len(choices) - 1
	return require(slices.Contains(choices, value), "%s is %q; it must be %s or %s",
		setting, value, strings.Join(choices[:last], ", "), choices[last])
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return field.Errorf(format, args...)
}
