package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"nmtx/internal/token/sentencepiece"
	"nmtx/models/arch"
)

// maxCount is the limit on numbers of epochs and updates.
const maxCount = 1_000_000_000

// check returns the first fault in completed options, apart from those of the Model, which package arch finds.
// None of the checks has a side effect, so all may run.
func (o *Options) check() error {
	return cmp.Or(o.checkRecipe(), o.checkPieces(), o.checkOptimizer(), o.checkJob(), o.checkFactors(), o.checkTense(),
		o.checkMix())
}

// checkPaths refuses files that do not go together.
func (o *Options) checkPaths() error {
	hasLines := o.Source != "" || o.Target != ""
	hasValidLines := o.ValidSource != "" || o.ValidTarget != ""
	hasTable := o.Corpus != "" || o.ValidCorpus != ""
	mixesTable := slices.ContainsFunc(o.Mix, func(m Mixed) bool { return m.Corpus != "" })
	switch {
	case o.Run == "":
		return errors.New("--run is empty; name a folder")
	case o.Corpus != "" && hasLines:
		return errors.New("give --corpus or --src and --tgt, not both")
	case o.ValidCorpus != "" && hasValidLines:
		return errors.New("give --valid-corpus or --valid-src and --valid-tgt, not both")
	case (o.Source == "") != (o.Target == ""):
		return errors.New("give both --src and --tgt, or --corpus for one file with both languages")
	case (o.ValidSource == "") != (o.ValidTarget == ""):
		return errors.New("give both --valid-src and --valid-tgt, or neither")
	case o.usesSample() && (hasValidLines || o.ValidCorpus != ""):
		return errors.New("validation files need a corpus: give --src and --tgt, or --corpus")
	case o.Table != Table{} && !hasTable && !mixesTable:
		return errors.New("columns, a header, a delimiter and a format belong to --corpus, which is not given")
	case len(o.Factors) > 0 && hasTable:
		return errors.New("--factor goes line by line with --src; give --src and --tgt in place of --corpus")
	}
	return nil
}

func (o *Options) checkRecipe() error {
	isLoss := o.Loss == LossEntropy || o.Loss == LossEmbedding || o.Loss == LossBoth
	return cmp.Or(
		within("batch", o.Batch, 1, 4096),
		within("batch-tokens", o.BatchTokens, 0, 250_000),
		require(o.BPE == 0 || o.Vectors == "",
			"--vectors holds whole words, and --bpe cuts them; leave out --vectors to learn vectors of the subwords"),
		within("accumulate", o.Accumulate, 0, 4096),
		within("valid-every", o.ValidEvery, 0, maxCount),
		within("label-smoothing", o.LabelSmoothing, 0, 0.9),
		within("warmup", o.Warmup, 0, maxCount),
		within("average", o.Average, 0, 0.99999),
		within("max-length", o.MaxLength, 1, 1000),
		within("pretrain-epochs", o.PretrainEpochs, 0, maxCount),
		require(o.Rate > 0 && o.Rate <= 1e30, "--lr is %v; it must be a positive number", o.Rate),
		within("clip", o.Clip, 0, 1e6),
		within("weight-decay", o.WeightDecay, 0, 1),
		within("dropout", o.Dropout, 0, 0.95),
		within("word-dropout", o.WordDropout, 0, 0.9),
		require(isLoss, "--loss is %q; it must be ent, ent+emb or emb", o.Loss),
		require(defaultEmbWeights[o.EmbForm] > 0, "--emb-form is %q; it must be nearest, paper or unit", o.EmbForm),
		within("emb-weight", o.EmbWeight, 0, 1e6),
	)
}

func (o *Options) checkPieces() error {
	if o.Pieces == 0 {
		return nil
	}
	const least = sentencepiece.MinLearnedPieces
	return cmp.Or(
		require(o.Pieces >= least, "--pieces is %d; it must be at least %d, since 256 are bytes", o.Pieces, least),
		require(o.BPE == 0 && !o.Lowercase, "--pieces reads text as it is; leave out --bpe and --lowercase"),
		require(min(o.SourceVocab, o.TargetVocab) >= o.Pieces,
			"--pieces sets the size of both vocabularies; leave out --src-vocab and --tgt-vocab"),
		require(o.Vectors == "", "--vectors holds whole words, and --pieces cuts them; "+
			"leave out --vectors to learn vectors of the subwords"),
	)
}

func (o *Options) checkOptimizer() error {
	optimizers := []string{"", OptimizerAdam, OptimizerRelative, OptimizerMuon}
	schedules := []string{"", SchedulePlateau, ScheduleLinear, ScheduleInverseSqrt}
	frozen := o.frozenParts()
	isNoPart := func(name string) bool {
		return name != arch.Embeddings && name != arch.Encoder && name != arch.Decoder
	}
	needsInit := len(frozen) > 0 || o.Keep > 0 || o.Optimizer == OptimizerRelative
	return cmp.Or(
		require(slices.Contains(optimizers, o.Optimizer),
			"--optimizer is %q; it must be adam, muon or relative", o.Optimizer),
		require(slices.Contains(schedules, o.Schedule),
			"--schedule is %q; it must be plateau, linear or inverse-sqrt", o.Schedule),
		require(o.Schedule != ScheduleInverseSqrt || o.Warmup > 0, "--schedule inverse-sqrt needs a --warmup"),
		require(!slices.ContainsFunc(frozen, isNoPart),
			"--freeze is %q; it must be none, or list some of embeddings, encoder and decoder", o.Freeze),
		require(len(frozen) < 3, "--freeze leaves nothing to learn"),
		within("keep", o.Keep, 0, 0.95),
		require(!o.NoFineTuning || o.Init != "" && o.Preset == "", "--no-fine-tuning needs --init, and no --preset"),
		require(o.Init != "" || !needsInit, "--freeze, --keep and --optimizer relative need --init"),
	)
}

func (o *Options) checkJob() error {
	isPrecision := o.Precision == "fp32" || o.Precision == "bf16"
	return cmp.Or(
		within("patience", o.Patience, 0, maxCount),
		within("epochs", o.Epochs, 1, maxCount),
		within("steps", o.Steps, 0, maxCount),
		within("threads", o.Threads, 1, 1024),
		require(o.PretrainEpochs < o.Epochs,
			"--pretrain-epochs is %d; it must be less than --epochs (%d), which includes them",
			o.PretrainEpochs, o.Epochs),
		require(o.SaveEvery >= 0, "--save-every is %v; it must not be negative", o.SaveEvery),
		require(isPrecision, "--precision is %q; it must be fp32 or bf16", o.Precision),
	)
}

// within refuses NaN too.
func within[T int | float64](flag string, value, least, most T) error {
	return require(value >= least && value <= most, "--%s is %v; it must be from %v to %v", flag, value, least, most)
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}
