package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nmtx/internal/language"
	"nmtx/internal/weights"
	"nmtx/models"
	"nmtx/models/transformer"
)

// firefoxLicense is the licence under which Mozilla publishes its models. Their files do not state it.
const firefoxLicense = "MPL-2.0"

// The names of the files of a Marian model, any of which may have .gz after it.
var (
	// Firefox's are named like model.enpt.intgemm.alphas.bin.
	marianWeightsName = namePattern(`model(\..*)?\.bin|.*\.npz`)
	firefoxName       = regexp.MustCompile(`^model\.(?:([a-z]{2})([a-z]{2})|[^.]*)\.intgemm`)
	shortlistName     = namePattern(`lex\..*bin`)
	// One SentencePiece model may serve both sides. OPUS-MT has one for each, and the ids in a file of their own.
	sourcePiecesName = namePattern(`(srcvocab|source)(\..*)?\.spm`)
	targetPiecesName = namePattern(`(trgvocab|target)(\..*)?\.spm`)
	sharedPiecesName = namePattern(`vocab(\..*)?\.spm`)
	sourceIDsName    = namePattern(`.*\.src\.vocab(\.yml)?`)
	targetIDsName    = namePattern(`.*\.trg\.vocab(\.yml)?`)
	sharedIDsName    = namePattern(`(.*\.)?vocab\.ya?ml`)
)

func namePattern(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + pattern + `)(\.gz)?$`)
}

// IsMarianWeights reports whether a file's name is one that Options.Weights can take.
func IsMarianWeights(name string) bool { return marianWeightsName.MatchString(name) }

// marian is a model in the files of the Marian toolkit itself, as Firefox's models and OPUS-MT's originals are.
// Its settings are inside the weight file.
type marian struct {
	folder      Folder
	names       []string // of the folder's files
	weightsName string
	shape       transformer.Shape
}

// findMarian returns the Marian model in a folder, or nil if the folder is not one.
func findMarian(folder Folder, o Options) (*marian, error) {
	entries, err := os.ReadDir(string(folder))
	if err != nil {
		return nil, err
	}
	m := &marian{folder: folder, weightsName: o.Weights}
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && !strings.HasSuffix(name, ".optimizer.npz") {
			m.names = append(m.names, name)
		}
	}
	if m.weightsName == "" && !slices.Contains(m.names, configFile) {
		m.weightsName, err = m.find(marianWeightsName)
		if err != nil {
			return nil, fmt.Errorf("%w; name one of them in place of the folder", err)
		}
	}
	if m.weightsName == "" {
		return nil, nil
	}
	return m, nil
}

// find returns the name of the one file that matches the first pattern that any file matches, or "".
// A gzipped file beside its unpacked copy is passed over.
func (m *marian) find(patterns ...*regexp.Regexp) (string, error) {
	for _, pattern := range patterns {
		var found []string
		for _, name := range m.names {
			plain, gzipped := strings.CutSuffix(name, ".gz")
			if pattern.MatchString(name) && (!gzipped || !slices.Contains(m.names, plain)) {
				found = append(found, name)
			}
		}
		if len(found) > 1 {
			return "", fmt.Errorf("the folder has several files of one kind: %s", firstFew(found))
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return "", nil
}

func (m *marian) convert(ctx context.Context, o Options) (*Model, error) {
	stored, err := weights.Open(filepath.Join(string(m.folder), m.weightsName))
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	text, err := stored.Text(marianSettingsName)
	if err == nil {
		m.shape, err = parseMarianSettings(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.weightsName, err)
	}
	return convert(ctx, m.folder, m, m.shape, o, stored)
}

func (m *marian) readText(ctx context.Context, _ Files, o Options) (*textFiles, error) {
	t := &textFiles{trainedLength: 500} // as OPUS-MT
	if m.shape.SSRU {
		// Firefox cuts a sentence at 128 tokens. Its models are distilled from a beam search, so greedy search will do.
		t.trainedLength, t.search.Beam = 129, 1
	}
	var err error
	t.sourcePieces, t.source, err = m.readSide(ctx, sourcePiecesName, sourceIDsName, m.shape.SourceTokens)
	if err != nil {
		return nil, err
	}
	t.targetPieces, t.target, err = m.readSide(ctx, targetPiecesName, targetIDsName, m.shape.TargetTokens)
	if err != nil {
		return nil, err
	}
	if m.shape.SharedEmbedding && !slices.Equal(t.source.Words(), t.target.Words()) {
		return nil, errors.New("the source and target vocabularies differ, though the model has one embedding")
	}
	name, err := m.find(shortlistName)
	if err != nil {
		return nil, err
	}
	if name != "" {
		parse := func(file []byte) (*models.Shortlist, error) { return parseMarianShortlist(file, t.source, t.target) }
		if t.shortlist, err = parseFile(ctx, m.folder, name, parse); err != nil {
			return nil, err
		}
	}
	var languages marianTokenizer
	if match := firefoxName.FindStringSubmatch(m.weightsName); match != nil {
		t.license = firefoxLicense
		languages.SourceLang, languages.TargetLang = refine(match[1], o.SourceLang), refine(match[2], o.TargetLang)
	}
	t.offers = languages.offers(t.source.Words())
	return t, nil
}

// refine returns the user's code if it adds a script or a region to the one in a file's name, which has neither.
func refine(named, given string) string {
	if named != "" && language.Primary(named) == language.Primary(given) {
		return language.Canonical(given)
	}
	return named
}

// readSide reads the SentencePiece model and the vocabulary of one language.
func (m *marian) readSide(
	ctx context.Context, piecesName, idsName *regexp.Regexp, storedRows int,
) (pieces, *vocabulary, error) {
	piecesFile, piecesErr := m.find(piecesName, sharedPiecesName)
	idsFile, idsErr := m.find(idsName, sharedIDsName)
	if err := cmp.Or(piecesErr, idsErr); err != nil {
		return pieces{}, nil, err
	}
	if piecesFile == "" {
		return pieces{}, nil, errors.New("the folder has no SentencePiece model: it needs vocab.spm, " +
			"or srcvocab.spm and trgvocab.spm, or source.spm and target.spm")
	}
	model, err := parseFile(ctx, m.folder, piecesFile, parsePieces)
	if err != nil {
		return pieces{}, nil, err
	}
	tokens := model.tokens()
	if idsFile != "" {
		parse := func(file []byte) ([]string, error) { return parseMarianTokens(idsFile, file, storedRows) }
		if tokens, err = parseFile(ctx, m.folder, idsFile, parse); err != nil {
			return pieces{}, nil, err
		}
	} else if len(tokens) != storedRows {
		return pieces{}, nil, fmt.Errorf("%s has %d pieces and the model %d tokens, so they do not belong together, "+
			"or the model's vocab.yml is missing", piecesFile, len(tokens), storedRows)
	}
	// The decoder starts from an embedding of zeros, and nothing is padded.
	controls := controlRows{pad: zeroRow, start: zeroRow}
	controls.end, controls.unknown = slices.Index(tokens, "</s>"), slices.Index(tokens, "<unk>")
	if controls.end < 0 || controls.unknown < 0 {
		return pieces{}, nil, fmt.Errorf("%s: it lacks </s> or <unk>", cmp.Or(idsFile, piecesFile))
	}
	v, err := newVocabulary(tokens, storedRows, controls)
	if err == nil {
		err = v.checkCovers(model, piecesFile)
	}
	if err != nil {
		return pieces{}, nil, fmt.Errorf("%s: %w", cmp.Or(idsFile, piecesFile), err)
	}
	return model, v, nil
}

// parseMarianTokens returns the token of each row. The file is a YAML mapping to ids, or else has a token a line.
func parseMarianTokens(name string, file []byte, storedRows int) ([]string, error) {
	if strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".vocab") {
		text := strings.ReplaceAll(strings.TrimPrefix(string(file), "\ufeff"), "\r\n", "\n")
		return strings.Split(strings.TrimRight(text, "\n"), "\n"), nil
	}
	// Decoding into a map would take quadratic time, and would read the tokens "null" and "~" as nothing.
	var document yaml.Node
	if err := yaml.Unmarshal(file, &document); err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it does not map tokens to ids")
	}
	rows := map[string]int{}
	for entry := range slices.Chunk(document.Content[0].Content, 2) {
		var row int
		if entry[1].Decode(&row) != nil {
			return nil, fmt.Errorf("line %d: the id is no number", entry[1].Line)
		}
		rows[entry[0].Value] = row
	}
	return tokensByRow(rows, storedRows)
}

func (m *marian) mapTensors(shape *transformer.Shape, text *textFiles, stored *weights.File) *mapping {
	const output = "decoder_ff_logit_out_"
	to := newMapping(marianSettingsName)
	to.unused = []string{marianSettingsName}
	for _, name := range stored.Names() {
		switch {
		case strings.HasSuffix(name, "_QuantMultA"): // a fixed scale for activations, which nmtx scales row by row
			to.unused = append(to.unused, name)
		case marianMatrix.MatchString(name):
			stored.Transpose(name)
		}
	}
	if shape.SharedEmbedding {
		to.tables["embedding"] = table{vocabulary: text.target, names: []string{"Wemb"}}
	} else {
		to.tables["encoder.embedding"] = table{vocabulary: text.source, names: []string{"encoder_Wemb"}}
		to.tables["decoder.embedding"] = table{vocabulary: text.target, names: []string{"decoder_Wemb"}}
	}
	if !shape.TiedOutput {
		to.tables["output.weight"] = table{vocabulary: text.target, names: []string{output + "Wt", output + "W"}}
	}
	to.tables["output.bias"] = table{vocabulary: text.target, names: []string{output + "b"}}
	for i := range shape.EncoderLayers {
		mapMarianLayer(to, "encoder", i, false)
	}
	for i := range shape.DecoderLayers {
		mapMarianLayer(to, "decoder", i, shape.SSRU)
	}
	return to
}

// marianMatrix matches the weights that Marian stores as [inputs, outputs].
var marianMatrix = regexp.MustCompile(`_W[qkvof12]?$`)

func mapMarianLayer(m *mapping, stack string, layer int, ssru bool) {
	ours := fmt.Sprintf("%s.%d.", stack, layer)
	theirs := fmt.Sprintf("%s_l%d_", stack, layer+1)
	// dense maps a layer onto the stored ones of a sublayer, each of which has a letter: Wq and bq have "q".
	dense := func(name, sublayer string, letters ...string) {
		for _, letter := range letters {
			m.stack(ours+name+".weight", theirs+sublayer+"_W"+letter)
			m.stack(ours+name+".bias", theirs+sublayer+"_b"+letter)
		}
	}
	norm := func(name, stored string) {
		m.stack(ours+name+".norm.gain", theirs+stored+"_ln_scale")
		m.stack(ours+name+".norm.bias", theirs+stored+"_ln_bias")
	}
	if ssru {
		m.stack(ours+"self.gates.weight", theirs+"rnn_W")
		m.stack(ours+"self.gates.bias", zeroTensor) // the candidate has no bias
		dense("self.gates", "rnn", "f")
		norm("self", "rnn_ffn")
	} else {
		dense("self.qkv", "self", "q", "k", "v")
		dense("self.out", "self", "o")
		norm("self", "self_Wo")
	}
	if stack == "decoder" {
		dense("cross.q", "context", "q")
		dense("cross.kv", "context", "k", "v")
		dense("cross.out", "context", "o")
		norm("cross", "context_Wo")
	}
	dense("ff.in", "ffn", "1")
	dense("ff.out", "ffn", "2")
	norm("ff", "ffn_ffn")
}
