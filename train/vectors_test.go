package train

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

func TestHubsAreWarnedOfInThePapersFormOnly(t *testing.T) {
	o := tiny(t)
	tr := started(t, o)
	hub := tr.model.Target.Words()[0]
	// vectors returns random directions, of which the hub's is scaled by a factor.
	vectors := func(hubFactor float64) string {
		random := rand.New(rand.NewPCG(1, 1))
		var rows strings.Builder
		for _, word := range tr.data.Target.Types {
			factor := 1.0
			if word == hub {
				factor = hubFactor
			}
			rows.WriteString(word)
			for range 100 {
				fmt.Fprint(&rows, " ", factor*random.NormFloat64())
			}
			rows.WriteString("\n")
		}
		return rows.String()
	}
	o.Loss = LossBoth
	for _, c := range []struct {
		form      string
		hubFactor float64
		warnings  int
	}{{FormPaper, 0.2, 1}, {FormPaper, 1, 0}, {FormUnit, 0.2, 0}} {
		o.EmbForm = c.form
		write(t, o.Vectors, vectors(c.hubFactor))
		warnings := countNotes(&o, fmt.Sprintf("the vectors of [%q] lie near all others", hub))
		started(t, o)
		if *warnings != c.warnings {
			t.Errorf("%+v: %d warnings", c, *warnings)
		}
	}
}

func TestThePapersFormLearnsVectorsOfOneLengthWithoutHubs(t *testing.T) {
	o := tiny(t)
	o.Loss = LossBoth
	o.EmbForm = FormPaper
	o.Vectors = ""
	warnings := countNotes(&o, "lie near all others")
	run(t, o)
	tr := started(t, o)
	vectors := testenv.Must(tr.setup.learnVectors(t.Context(), true))
	var lengths []float32
	for i := int(vocab.Controls); i < vectors.Rows; i++ {
		row := kernel.Row(vectors, i)
		lengths = append(lengths, tr.engine.Dot(row, row))
	}
	if least, most := slices.Min(lengths), slices.Max(lengths); least == 0 || most > 1.001*least || *warnings != 0 {
		t.Errorf("squared lengths from %g to %g, and %d warnings", least, most, *warnings)
	}
}

func TestTheEmbeddingLossGoesOnFromARunAtAQuarterOfTheRate(t *testing.T) {
	init := resolved(3000, func(o *Options) { o.Preset = PresetPaper })
	for loss, want := range map[string]float64{LossEntropy: 0.001, LossBoth: 0.00025, LossEmbedding: 0.00025} {
		o := Defaults()
		o.Corpus, o.Init, o.Preset, o.Loss = "pairs.tsv", "run", PresetPaper, loss
		if c := testenv.Must(Resolve(o, Facts{Pairs: 3000}, &init)); c.Rate != want {
			t.Errorf("%s: the rate is %v, want %v", loss, c.Rate, want)
		}
	}
}
