package teach

import (
	"math/rand/v2"
	"slices"

	"nmtx/internal/address"
	"nmtx/internal/corpus"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// Teacher labels and recasts pairs one by one. It is safe for concurrent use.
type Teacher struct {
	subjects []subject
	// factors has the model's factor for each subject.
	factors []models.Factor
	// repeats is as in runfolder.Lesson.
	repeats map[string]float64
	target  *vocab.Vocab
	codec   *codec.Codec
}

// NewTeacher returns a Teacher for a model whose last factors are those of the subjects. predictor and repeats are
// results of Learn.
func NewTeacher(
	model *models.Translator, s Subjects, predictor *tense.Model, repeats map[string]float64,
) (*Teacher, error) {
	modelCodec, err := codec.New(model.Text)
	if err != nil {
		return nil, err
	}
	t := &Teacher{factors: s.factorsOf(model), repeats: repeats, target: model.Target, codec: modelCodec}
	if s.TenseLabels != "" {
		t.subjects = append(t.subjects, newTenses(model, s, predictor))
	}
	if s.Formality {
		language, err := address.Find(model.Text.SourceLang, model.Text.TargetLang)
		if err != nil {
			return nil, err
		}
		t.subjects = append(t.subjects, &formality{language: language, labels: t.factors[len(t.subjects)].Labels})
	}
	return t, nil
}

func (s Subjects) factorsOf(model *models.Translator) []models.Factor {
	return model.Factors[len(model.Factors)-len(s.Factors()):]
}

// example is the words of a training pair, and each subject's reading of it.
type example struct {
	source, target []string
	readings       []reading
}

// Teach does for a training pair outside the sample what Learn does for one inside. labels has, for each subject,
// an id for each source word.
func (t *Teacher) Teach(source, target []string, random *rand.Rand) (labels [][]int32, copies []corpus.Copy) {
	e := example{source: source, target: target}
	t.read(&e)
	labels, copies, _ = t.teach(e, random)
	return labels, copies
}

// read adds the readings that e does not have yet.
func (t *Teacher) read(e *example) {
	for _, s := range t.subjects[len(e.readings):] {
		e.readings = append(e.readings, s.read(e.source, e.target))
	}
}

// balance sets the repeats for a corpus of so many pairs, from a sample of it.
func (t *Teacher) balance(sample []example, pairs int) {
	t.repeats = map[string]float64{}
	for i, s := range t.subjects {
		goal := s.goal()
		for _, choice := range goal.choices {
			lacking := 0
			for _, e := range sample {
				if e.readings[i].lacks(choice) {
					lacking++
				}
			}
			inCorpus := max(float64(lacking)*float64(pairs)/float64(len(sample)), 1)
			t.repeats[choice] = min(max(float64(goal.copies)/inCorpus, goal.leastShare), maxRepeats)
		}
	}
}

// teach returns the labels of a pair, its recast copies, and the set of choices that any of them shows.
// One copy serves all subjects, which keeps an epoch short.
func (t *Teacher) teach(e example, random *rand.Rand) (labels [][]int32, copies []corpus.Copy, shown map[string]bool) {
	labels, shown = t.drawLabels(e, random), map[string]bool{}
	// wanted has, for each subject, the choice of each copy.
	wanted, count := make([][]string, len(t.subjects)), 0
	for i, s := range t.subjects {
		for _, choice := range s.goal().choices {
			if e.readings[i].shows(choice) {
				shown[choice] = true
			}
			if e.readings[i].lacks(choice) {
				times := int(t.repeats[choice] + random.Float64()) // whose mean is the repeats
				wanted[i] = append(wanted[i], slices.Repeat([]string{choice}, times)...)
			}
		}
		count = max(count, len(wanted[i]))
	}
	for n := range count {
		recast, target := corpus.Copy{Labels: t.drawLabels(e, random)}, e.target
		var made []string
		for i, choices := range wanted {
			if n >= len(choices) {
				continue
			}
			if words := e.readings[i].recast(recast.Labels[i], target, choices[n]); words != nil {
				target, made = words, append(made, choices[n])
			}
		}
		if made == nil {
			continue
		}
		recast.Target = t.target.IDs(t.codec.TargetTokens(target))
		if len(recast.Target) == 0 || slices.Contains(recast.Target, vocab.Unknown) {
			continue
		}
		copies = append(copies, recast)
		for _, choice := range made {
			shown[choice] = true
		}
	}
	return labels, copies, shown
}

func (t *Teacher) drawLabels(e example, random *rand.Rand) [][]int32 {
	labels := t.unlabelled(len(e.source))
	for i, r := range e.readings {
		r.label(labels[i], random)
	}
	return labels
}

// unlabelled returns, for each subject, the ids of so many words without a label: the size of its vocabulary.
func (t *Teacher) unlabelled(words int) (labels [][]int32) {
	for _, f := range t.factors {
		labels = append(labels, slices.Repeat([]int32{int32(f.Labels.Size())}, words))
	}
	return labels
}
