package train

import (
	"cmp"
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/modelfile/restore"
	"nmtx/internal/runfolder"
	"nmtx/internal/shortlist"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/train/internal/dataset"
	"nmtx/train/internal/ranks"
)

// setup takes a run from the user's options to a model and its data, and writes no file.
type setup struct {
	// given is what the user asked for. Options is the same with every setting resolved.
	given Options
	Options
	folder runfolder.Folder
	team   *ranks.Team
	engine *kernel.Engine
	bf16   bool

	// stored is the header of the run that is resumed, and init the model that the run starts from.
	// Either may be nil.
	stored *runfolder.Header
	init   *runfolder.Checkpoint
	// inheritedFactors names the factors of init.
	inheritedFactors []string
	// choices spells the settings that a preset has chosen for a new run.
	choices string

	header       runfolder.Header
	architecture arch.Architecture
	data         *dataset.Dataset
	model        *models.Translator
	starts       []learner.Start // by parameter; nil without Init
	vectors      kernel.Matrix   // no rows unless the user's word vectors are in use
}

// newSetup checks the options, reads the inputs and builds the model at step 0. The caller closes it.
func newSetup(ctx context.Context, o Options, team *ranks.Team) (*setup, error) {
	o.sortFiles()
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if err := cmp.Or(within("Threads", o.Threads, 1, 1024), o.checkPaths()); err != nil {
		return nil, err
	}
	engine, err := kernel.New(os.Getenv(kernel.PathVariable), o.Threads)
	if err != nil {
		return nil, err
	}
	s := &setup{given: o, Options: o, folder: runfolder.Folder(o.Run), team: team, engine: engine}
	if err := s.build(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *setup) close() {
	s.engine.Close()
	if s.data != nil {
		s.data.Close()
	}
}

func (s *setup) build(ctx context.Context) (err error) {
	if s.stored, err = readStoredHeader(s.folder); err != nil {
		return err
	}
	if s.init, err = loadInit(s.Init); err != nil {
		return err
	}
	if err := s.readCorpus(ctx); err != nil {
		return err
	}
	if s.stored != nil && s.stored.Settings.Data != s.data.Checksum {
		return s.otherData()
	}
	s.data.Warn()
	if s.fineTunes() && s.stored == nil {
		s.notef("fine-tuning %s with %s", s.Init, s.choices)
	} else if s.Preset != PresetPaper && s.stored == nil {
		s.notef("%s %s chooses %s", name("Preset"), s.Preset, s.choices)
	}
	s.choosePrecision()

	tokens := tokenChooser{Options: &s.Options, header: &s.header, corpus: s.data.Corpus}
	if err := tokens.choose(ctx, s.stored, s.init, s.data.Tokens()); err != nil {
		return err
	}
	if err := checkSize(s); err != nil {
		return err
	}
	if s.stored == nil && s.data.InBlocks {
		s.header.Shortlist = nil // the corpus may use any token
	}
	s.buildModel()
	if s.data.Tokens() == nil {
		s.data.Number(s.model)
		s.notef("outside the vocabularies: %.1f%% of the source tokens and %.1f%% of the target tokens",
			s.data.Source.UnknownPercent(s.model.Source), s.data.Target.UnknownPercent(s.model.Target))
	}
	s.findVerbatimWords()
	return s.readVectors(ctx)
}

// readCorpus opens the dataset, and resolves the settings for it.
func (s *setup) readCorpus(ctx context.Context) error {
	// How the corpus is read does not depend on its size, but other settings do.
	if err := s.resolve(0); err != nil {
		return err
	}
	if err := s.openData(ctx); err != nil {
		return err
	}
	if s.adoptLanguages() {
		return s.readCorpus(ctx)
	}
	return s.resolve(s.data.Pairs)
}

// adoptLanguages gives a new model the languages that its corpus is in, where the user has named none and the
// defaults are plainly wrong. It reports whether the corpus must therefore be read again.
func (s *setup) adoptLanguages() bool {
	if s.stored != nil || s.init != nil || s.Preset == PresetPaper || !s.data.CanReadAgain() {
		return false
	}
	found := s.data.Languages()
	source, target := cmp.Or(s.given.SourceLang, found[0]), cmp.Or(s.given.TargetLang, found[1])
	if source == s.SourceLang && target == s.TargetLang {
		return false
	}
	s.given.SourceLang, s.given.TargetLang = source, target
	s.notef("the corpus reads as %s %s %s %s; reading it again",
		name("SourceLang"), source, name("TargetLang"), target)
	return true
}

// extendShortlist adds the corpus's target tokens to the inherited shortlist, so that the search can write them.
func (s *setup) extendShortlist() {
	var pairs []models.Pair
	for pair := range s.data.TrainingPairs(s.model, math.MaxInt) {
		pairs = append(pairs, models.Pair{Source: slices.Clone(pair.Source), Target: slices.Clone(pair.Target)})
	}
	s.header.Shortlist = nil
	if extended := shortlist.Extend(s.model.Shortlist, pairs, s.model.Target.Size()); extended != nil {
		s.header.Shortlist = extended.Bytes()
	}
}

// loadInit reads the model that a run starts from. It returns nil if path is empty.
func loadInit(path string) (init *runfolder.Checkpoint, err error) {
	if path == "" {
		return nil, nil
	}
	info, err := os.Stat(path)
	if isFile := err == nil && !info.IsDir() || err != nil && strings.HasSuffix(path, ".onnx"); isFile {
		init, err = restore.Read(path)
		debug.FreeOSMemory() // the file's bytes are as large as the weights
	} else {
		init, err = runfolder.Folder(path).Load()
	}
	if err != nil {
		return nil, field.Errorf("%s: %w", name("Init"), err)
	}
	_, shown, _ := arch.Describe(init.Model.Network) // a file's settings do not tell an SSRU from a Transformer
	init.Header.Settings.Arch = cmp.Or(shown.Arch, init.Header.Settings.Arch)
	return init, nil
}

// resolve settles the Config for a corpus of so many pairs, and describes the run in its header, but for the tokens.
func (s *setup) resolve(pairs int) (err error) {
	settings := runfolder.Settings{Weights: s.spellWeights(), BegunIn: runfolder.Version}
	var initConfig *Config
	if s.init != nil {
		s.header = *s.init.Header
		initConfig, settings.Init = &s.init.Header.Settings.Config, s.init.Checksum
	}
	if s.stored != nil {
		s.header = *s.stored
		s.Config, err = s.resolveStored(settings)
		settings.BegunIn = s.stored.Settings.BegunIn
	} else {
		var r *resolver
		facts := Facts{Pairs: pairs, Ranks: s.team.Size(), FastBF16: s.engine.BF16IsFaster()}
		if r, err = resolve(s.given, facts, initConfig); err == nil {
			s.Config, s.choices = r.Config, r.describeChoices(s.Spell)
		}
	}
	h := &s.header
	if err == nil && s.init == nil && s.stored == nil {
		h.Architecture, h.Details, err = arch.Choose(s.Model)
	}
	if err != nil {
		return err
	}
	settings.Config = s.Config
	if s.data != nil {
		settings.Data, settings.Blocks = s.data.Checksum, s.data.InBlocks
	}
	h.Settings = settings
	s.architecture, err = arch.Find(h.Architecture, h.Shape())
	return err
}

// resolveStored returns the Config with which the stored run goes on, or refuses options that contradict that run.
// Of inputs, it uses only Init and Weights.
func (s *setup) resolveStored(inputs runfolder.Settings) (Config, error) {
	stored := s.stored.Settings
	resolved := s.given
	var conflict error
	resolved.Config, conflict = resolveResumed(s.given, stored.Config)
	switch {
	case inputs.Init != stored.Init:
		conflict = field.Errorf("another %s", name("Init"))
	case conflict != nil:
	case inputs.Weights != stored.Weights:
		conflict = field.Errorf("%s %q (not %q)", name("Weights"), stored.Weights, inputs.Weights)
	case s.Blocks != nil && *s.Blocks != stored.Blocks:
		conflict = field.Errorf("%s=%t", name("Blocks"), stored.Blocks)
	default:
		return resolved.Config, resolved.check()
	}
	return Config{}, s.folder.Refuse("holds a run made with %w", conflict)
}

// otherData is the error for a corpus that is not the one of the stored run.
func (s *setup) otherData() error {
	if s.stored.Settings.BegunIn < runfolder.Version && s.Corpus+s.ValidCorpus != "" {
		return field.Errorf("%s holds a run made with other data, or by an earlier nmtx that misread this table; "+
			"to go on from its best weights, give %s %[1]s and another %[3]s", s.folder, name("Init"), name("Run"))
	}
	return s.folder.Refuse("holds a run made with other data")
}

func (s *setup) openData(ctx context.Context) error {
	usesPieces := s.Pieces > 0 || s.header.SourcePieces != nil
	o := dataset.Options{
		Corpora: s.corpora(),
		Reading: corpus.Options{
			Valid:       s.validationFiles(),
			FactorNames: s.factorNames(),
			Table:       s.Table,
			Encoding:    s.Encoding,
			Text:        s.Text(s.MaxLength, nil),
			Pieces:      usesPieces,
			KeepLines:   usesPieces || s.fineTunes(),
			Legacy:      s.header.Settings.BegunIn < runfolder.Version,
			Note:        s.note,
			Spell:       s.Spell,
		},
		Folder:   s.folder,
		Blocks:   s.Blocks,
		CanReuse: s.canReuseBlocks,
	}
	if s.stored != nil {
		o.Blocks = &s.stored.Settings.Blocks
	}
	data, err := dataset.Open(ctx, o)
	if err == nil {
		s.data = data
	}
	return err
}

// canReuseBlocks is dataset.Options.CanReuse. The files that are made together with the blocks must be there too.
func (s *setup) canReuseBlocks(made runfolder.Settings, pairs int) bool {
	if s.resolve(pairs) != nil || s.Tense && !s.folder.Has(runfolder.TenseModelFile) ||
		s.learnsVectors() && !s.folder.Has(runfolder.VectorsFile) {
		return false
	}
	// A stored run has made the blocks in its folder itself. Otherwise all that decides them must be the same.
	decisive := func(s runfolder.Settings) [10]any {
		return [...]any{s.Model, s.Init, s.Preset, s.MaxLength, [2]int{s.Batch, s.BatchTokens}, s.TenseLabels, s.Seed,
			s.Loss, s.EmbForm, s.BegunIn}
	}
	sameVectors := s.learnsVectors() == (made.Vectors == learnedVectors)
	return s.stored != nil || sameVectors && decisive(made) == decisive(s.header.Settings)
}

// choosePrecision takes bfloat16 if it is asked for and faster, or if the user has also named the kernels.
func (s *setup) choosePrecision() {
	switch e := s.engine; {
	case s.Precision != "bf16":
	case !e.HasBF16():
		s.notef("the %s kernels have no bfloat16 products, which need a CPU with AVX512_BF16: using float32", e.Path())
	case !e.BF16IsFaster() && os.Getenv(kernel.PathVariable) == "":
		s.notef("on this CPU, the %s kernels are slower in bfloat16: using float32", e.Path())
	default:
		s.bf16 = true
	}
}

// buildModel makes the network of the header. It has random weights, or those of Init grown to the header's shape.
func (s *setup) buildModel() {
	network := s.architecture.New(s.header.Shape())
	s.model = s.header.Translator(network)
	if s.init == nil {
		s.architecture.Initialize(network, s.random(streamWeights))
		for _, p := range network.Params() {
			if arch.IsFactorTable(p.Name) { // a random embedding of a label would blur that of its word
				clear(p.Data)
			}
		}
		return
	}
	inheritedRows := arch.Grow(network, s.init.Model.Network, factorOrigins(&s.header, s.init.Header))
	s.inheritedFactors = factorNames(s.init.Header)
	s.init = nil
	debug.FreeOSMemory() // or the old weights would stay until the heap had doubled

	frozen := frozenParts(s.Freeze)
	for i, p := range network.Params() {
		// The control rows of a new factor stay zero, so a word without a label is read as it was before.
		isNewFactor := arch.IsFactorTable(p.Name) && inheritedRows[i] < p.Rows
		part := arch.PartOf(p.Name)
		isBias := part != arch.Embeddings && p.Rows == 1
		isFrozen := isNewFactor || slices.Contains(frozen, part) || isBias && slices.Contains(frozen, freezeBiases)
		s.starts = append(s.starts, learner.Start{Rows: inheritedRows[i], Frozen: isFrozen})
	}
}
