package train

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/models/arch"
)

// Facts holds all that [Resolve] may know about the corpus and the machine.
type Facts struct {
	// Pairs counts the training pairs. No setting that decides how text is read depends on it, so Resolve can be
	// called with 0 before the corpus is read.
	Pairs int
	// Ranks counts the processes that train together. 0 is taken as 1.
	Ranks int
	// FastBF16 says that matrix products are faster in bfloat16 than in float32.
	FastBF16 bool
}

// Resolve returns the checked settings of a new run: those that are set in given, and the preset's for the rest.
// init holds the settings of the model that given.Init names, or is nil. Resolve reads no file.
func Resolve(given Options, facts Facts, init *Config) (Config, error) {
	r, err := resolve(given, facts, init)
	if err != nil {
		return Config{}, err
	}
	return r.Config, nil
}

func resolve(given Options, facts Facts, init *Config) (*resolver, error) {
	base := paperConfig
	base.Accumulate = max(facts.Ranks, 1)
	if init != nil {
		base.Model = init.Model
	}
	if init != nil || !given.usesSample() {
		base.Preset = PresetAuto
	}
	r := newResolver(given, base)
	pairs := max(facts.Pairs, 1)
	sized, isSized := presets[r.Preset]
	switch {
	case r.Preset == PresetPaper:
		if given.usesSample() {
			r.chooseForSample(init == nil)
		} else if init != nil && r.Loss != LossEntropy {
			choose(r, &r.Rate, r.Rate*FurtherRateShare)
		}
	case r.Preset != PresetAuto && !isSized:
		return nil, field.Errorf("%s is %q; it must be auto, tiny, small, base or paper", name("Preset"), r.Preset)
	case init != nil && isSized:
		return nil, field.Errorf("%s %s names a model, and %s has one; give auto, or no preset",
			name("Preset"), r.Preset, name("Init"))
	case init != nil:
		r.chooseFineTuning(pairs, init)
	case isSized:
		r.chooseFromNothing(sized, given.Vectors != "")
	default:
		r.chooseFromNothing(autoPreset(pairs, r.asksForTransformer()), given.Vectors != "")
	}
	if facts.FastBF16 && r.Preset != PresetPaper {
		choose(r, &r.Precision, "bf16")
	}
	if init == nil && (r.BPE > 0 || r.Pieces > 0) { // every subword is kept
		r.SourceVocab = cmp.Or(given.SourceVocab, arch.MaxVocab)
		r.TargetVocab = cmp.Or(given.TargetVocab, arch.MaxVocab)
	}
	r.normalize()
	if init != nil {
		inherited := r.Config
		inherited.Model = init.Model
		inherited.Tense = init.Tense || r.Tense && r.Preset != PresetPaper // fine-tuning can add these factors
		inherited.Formality = init.Formality || r.Formality && r.Preset != PresetPaper
		if found := differences(inherited, r.Config); found != nil {
			return nil, field.Errorf("%s: %s was made with %w; leave that out to inherit it",
				name("Init"), given.Init, found)
		}
	}
	given.Config = r.Config
	return r, given.check()
}

// resolveResumed is Resolve for a run that has stored its settings. A setting that is given must equal the stored
// one, unless the updates so far do not depend on it. conflict describes those that do not.
func resolveResumed(given Options, stored Config) (c Config, conflict error) {
	r := newResolver(given, stored)
	if r.EmbForm != stored.EmbForm {
		choose(r, &r.EmbWeight, 0)
	}
	r.normalize()
	allowed := stored
	allowed.Preset = cmp.Or(stored.Preset, r.Preset)
	allowed.Patience = r.Patience
	allowed.Precision = r.Precision
	if stored.Schedule != ScheduleLinear {
		allowed.Epochs = r.Epochs
	}
	if stored.Loss == LossEntropy {
		allowed.EmbForm, allowed.EmbWeight = r.EmbForm, r.EmbWeight
	}
	return r.Config, differences(allowed, r.Config)
}

// resolver is a Config that knows who has set each of its settings.
type resolver struct {
	Config
	// given and chosen hold pointers to the fields that the user and the preset have set.
	given, chosen map[any]bool
}

// newResolver returns base with the settings that are set in o.
func newResolver(o Options, base Config) *resolver {
	r := &resolver{Config: base, given: map[any]bool{}, chosen: map[any]bool{}}
	for _, s := range o.givenSettings() {
		dst := reflect.ValueOf(&r.Config).Elem().FieldByName(string(s.name))
		dst.Set(s.value)
		r.given[dst.Addr().Interface()] = true
	}
	return r
}

// choose sets one of r's settings, unless the user has given it.
func choose[T any](r *resolver, setting *T, value T) {
	if !r.given[setting] {
		*setting = value
		r.chosen[setting] = true
	}
}

// normalize fills in the settings that follow from others, and spells Freeze in one way.
func (r *resolver) normalize() {
	r.EmbWeight = cmp.Or(r.EmbWeight, defaultEmbWeights[r.EmbForm])
	if r.Tense {
		r.TenseLabels = cmp.Or(r.TenseLabels, TenseMixed)
	}
	r.Freeze = cmp.Or(strings.Join(frozenParts(r.Freeze), ","), freezeNone)
}

// Values in Recipe.Freeze, besides the parts of package arch.
const (
	freezeNone = "none"
	// freezeBiases stands for the hidden layers' biases and the norms' gains. They shift every sentence alike, so
	// changing them teaches little and makes a model forget much.
	freezeBiases = "biases"
)

// frozenParts returns the distinct parts in a value of Recipe.Freeze, sorted.
func frozenParts(freeze string) []string {
	if freeze == freezeNone {
		return nil
	}
	parts := strings.Fields(strings.ReplaceAll(freeze, ",", " "))
	slices.Sort(parts)
	return slices.Compact(parts)
}

// fineTunes reports, of resolved options, whether the run may grow its starting model and must not make it worse.
func (o *Options) fineTunes() bool { return o.Init != "" && o.Preset != PresetPaper }

// describeChoices spells the settings that the preset has chosen.
func (r *resolver) describeChoices(spell field.Speller) string {
	var chosen []string
	for _, s := range settingsOf(&r.Config) {
		if r.chosen[s.value.Addr().Interface()] {
			chosen = append(chosen, strings.TrimSuffix(spell.Sprintf("%s %v", s.name, s.value), " true"))
		}
	}
	return cmp.Or(strings.Join(chosen, " "), "the settings given")
}
