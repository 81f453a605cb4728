package cli

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nmtx/infer"
	"nmtx/internal/corpus/sample"
	"nmtx/internal/hub"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train"
)

// logProbabilityTolerance is how far a token's log-probability may lie from that of transformers.
const logProbabilityTolerance = 1e-4

// transformersResult is the Result of scripts/reference/pretrained.py, which explains the fields.
type transformersResult struct {
	Source, Target, Greedy []string
	AmongAll               []float64 `json:"among_all"`
	AmongWritten           []float64 `json:"among_written"`
}

// comparison is some pairs of lines, and what transformers finds for them.
type comparison struct {
	sources, targets []string
	greedyTokens     int
	want             []transformersResult
	// sameTotal says that the rows that importing drops or copies have next to no probability.
	sameTotal bool
}

func askTransformers(t *testing.T, script string, job map[string]any, results any) {
	t.Helper()
	out := testenv.Python(t, testenv.Must(json.Marshal(job)), filepath.Join("..", "scripts", "reference", script))
	if err := json.Unmarshal(out, results); err != nil {
		t.Fatal(err)
	}
}

func TestImportedTinyModelsEqualTransformers(t *testing.T) {
	const scored, greedyTokens = 4, 12
	var sources, targets []string
	for _, pair := range sample.Pairs(300, 1) {
		sources = append(sources, pair.English)
		targets = append(targets, pair.French)
	}
	flags := map[string]string{
		"t5":                      "--src-lang en --tgt-lang fr",
		"t5-1.1":                  "--tgt-lang fr",
		"t5-shards":               "--tgt-lang fra",
		"marian":                  "",
		"marian-multilingual":     "--tgt-lang fr",
		"marian-two-vocabularies": "",
	}
	folder := t.TempDir()
	var want map[string][]transformersResult
	askTransformers(t, "tiny_models.py", map[string]any{
		"folder": folder, "kinds": slices.Sorted(maps.Keys(flags)), "dim": 16,
		"sources": sources, "targets": targets, "scored": scored, "greedy_tokens": greedyTokens,
	}, &want)
	for kind := range flags {
		t.Run(kind, func(t *testing.T) {
			t.Chdir(folder)
			nmtx(t, "", "import "+kind+" --run "+kind+"/run "+flags[kind])
			t.Chdir(kind)
			c := comparison{
				sources:      sources[:scored],
				targets:      targets[:scored],
				greedyTokens: greedyTokens,
				want:         want[kind],
				sameTotal:    strings.HasPrefix(kind, "marian"),
			}
			c.checkTrainer(t)
			c.checkExported(t)
		})
	}
}

func TestImportedT5SmallEqualsTransformers(t *testing.T) {
	const name = "google-t5/t5-small"
	testenv.Python(t, nil, "-c", "") // to skip before the download
	c := comparison{
		sources: []string{
			"The committee has not yet published its report.",
			"Zoë's café took €1,250 on the 3rd of May, twice as much as a year before.",
			"Why?",
		},
		targets: []string{
			"Le comité n'a pas encore publié son rapport.",
			"Le café de Zoë a encaissé 1 250 € le 3 mai, deux fois plus qu'un an auparavant.",
			"Pourquoi ?",
		},
		greedyTokens: 60,
		sameTotal:    true,
	}
	folder, err := downloadT5(t.Context(), name)
	if err != nil {
		t.Skipf("%s cannot be downloaded: %v", name, err)
	}
	askTransformers(t, "pretrained.py", map[string]any{
		"folder": folder, "prefix": "translate English to French: ",
		"sources": c.sources, "targets": c.targets, "greedy_tokens": c.greedyTokens,
	}, &c.want)

	t.Chdir(t.TempDir())
	nmtx(t, "", "import "+name+" --src-lang en --tgt-lang fr")
	c.checkTrainer(t)
	c.checkExported(t)
	summary := nmtx(t, "", "inspect")
	for _, part := range []string{name, filepath.Base(folder), "apache-2.0"} {
		if !strings.Contains(summary, part) {
			t.Errorf("inspect does not show %s:\n%s", part, summary)
		}
	}
}

// downloadT5 returns the cache's folder with the files that transformers needs. It is named after the commit.
func downloadT5(ctx context.Context, name string) (folder string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	repo, err := hub.Open(ctx, name, hub.Options{})
	if err != nil {
		return "", err
	}
	for _, file := range []string{"config.json", "spiece.model", "tokenizer.json", "model.safetensors"} {
		path, err := repo.Fetch(ctx, file, 1<<30)
		if err != nil {
			return "", err
		}
		folder = filepath.Dir(path)
	}
	return folder, nil
}

// checkTrainer compares the run in the current folder, token by token.
func (c comparison) checkTrainer(t *testing.T) {
	model := testenv.Must(train.Load("run")).Translator
	before, _ := model.Network.(models.SequenceNetwork).Frame()
	if len(c.want) != len(c.sources) {
		t.Fatalf("transformers gave %d results", len(c.want))
	}
	var pairs []models.Pair
	for _, want := range c.want {
		source := model.Source.IDs(want.Source[:len(want.Source)-1]) // without </s>
		if !slices.Equal(source[:len(before)], before) {
			t.Fatalf("the prefix is %v, and transformers reads %q", before, want.Source)
		}
		target := model.Target.IDs(want.Target[:len(want.Target)-1])
		pairs = append(pairs, models.Pair{Source: source[len(before):], Target: target})
	}
	var largest float64
	for line, logits := range testenv.Must(train.Logits(model, pairs)) {
		want := c.want[line]
		for position, token := range append(pairs[line].Target, vocab.End) {
			leftOut := []int32{vocab.Pad, vocab.Start}
			if position == 0 {
				leftOut = append(leftOut, vocab.End)
			}
			got := logProbability(logits[position], token, leftOut)
			largest = max(largest, math.Abs(got-want.AmongWritten[position]))
			if c.sameTotal {
				got = logProbability(logits[position], token, nil)
				largest = max(largest, math.Abs(got-want.AmongAll[position]))
			}
		}
	}
	t.Logf("the trainer's log-probabilities differ by up to %.1g", largest)
	if !(largest <= logProbabilityTolerance) {
		t.Errorf("that is more than %g", logProbabilityTolerance)
	}
}

func logProbability(logits []float32, token int32, leftOut []int32) float64 {
	var sum float64
	for id, logit := range logits {
		if !slices.Contains(leftOut, int32(id)) {
			sum += math.Exp(float64(logit) - float64(logits[token]))
		}
	}
	return -math.Log(sum)
}

// checkExported exports the run in the current folder, and compares the file's scores and greedy tokens.
func (c comparison) checkExported(t *testing.T) {
	nmtx(t, "", "export --no-check --int8=false --shortlist=false")
	translator := testenv.Must(infer.Open(defaultModel, infer.Options{Beam: 1, NoSplit: true, NoProtect: true}))
	defer func() { _ = translator.Close() }()
	target := testenv.Must(modelfile.Read(defaultModel)).Target

	write(t, "targets", strings.Join(c.targets, "\n")+"\n")
	scores := strings.Fields(nmtx(t, strings.Join(c.sources, "\n")+"\n", "infer --target targets"))
	translations := testenv.Must(translator.Translate(t.Context(), c.sources))
	for line, want := range c.want {
		var wantScore float64 // for each token, as infer prints it
		for _, logProbability := range want.AmongWritten {
			wantScore += logProbability / float64(len(want.Target))
		}
		score := testenv.Must(strconv.ParseFloat(scores[line], 64))
		if !(math.Abs(score-wantScore) <= logProbabilityTolerance) {
			t.Errorf("line %d: infer --target gives %g, and transformers %g", line+1, score, wantScore)
		}

		ids := translations[line].IDs
		var greedy []string
		for _, id := range ids[:min(len(ids), c.greedyTokens)] {
			greedy = append(greedy, target.Word(id))
		}
		if !slices.Equal(greedy, want.Greedy) {
			t.Errorf("line %d: the greedy tokens are %q, and those of transformers %q", line+1, greedy, want.Greedy)
		}
	}
}
