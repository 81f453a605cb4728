package runfolder

import (
	"encoding/json"
	"io"
	"slices"

	"nmtx/internal/atomicfile"
	"nmtx/internal/corpus"
	"nmtx/internal/tensorfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

// LessonFile has two tensors. "labels" is Lesson.Labels, one factor after the other. "copies" has a record for each
// copy: the number of its original, its labels, its target, and endOfRecord. The metadata has "repeats" as JSON.
var lessonFormat = format{"nmtx-lesson", 1}

const endOfRecord = -1

// Lesson is what package teach adds to a run's corpus.
type Lesson struct {
	// Labels has, for each of the model's last factors, an id for every source word of the corpus, before any is cut
	// into subwords. A word without a label has the size of that factor's vocabulary.
	Labels [][]int32
	// Copies are the recast pairs.
	Copies []corpus.Copy
	// Repeats holds, by label, the mean number of copies that are made with it of a pair that lacks it.
	Repeats map[string]float64
	// Replaced holds target sentences that take the place of the corpus's, by the number of their pair.
	// Only a lesson from TenseLabelsFile has any.
	Replaced map[int32][]int32
}

// WriteTenseModel writes TenseModelFile, whose content package models/tense encodes.
func (f Folder) WriteTenseModel(model []byte) error {
	return atomicfile.Write(f.Path(TenseModelFile), func(w io.Writer) error {
		_, err := w.Write(model)
		return err
	})
}

// HasLesson reports whether ReadLesson has a file to read.
func (f Folder) HasLesson() bool { return f.First(LessonFile, TenseLabelsFile) != "" }

// WriteLesson writes LessonFile.
func (f Folder) WriteLesson(l Lesson) error {
	var copies []int32
	for _, c := range l.Copies {
		record := slices.Concat([]int32{c.Original}, slices.Concat(c.Labels...), c.Target, []int32{endOfRecord})
		copies = append(copies, record...)
	}
	repeats, err := json.Marshal(l.Repeats)
	if err != nil {
		return err
	}
	return lessonFormat.write(f.Path(LessonFile), map[string]string{"repeats": string(repeats)},
		tensorfile.Ints("labels", slices.Concat(l.Labels...)), tensorfile.Ints("copies", copies))
}

// ReadLesson reads the lesson for a corpus that still has its words. It checks every id against the target vocabulary
// and the factors that the lesson labels.
func (f Folder) ReadLesson(c *corpus.Corpus, target *vocab.Vocab, factors []models.Factor) (Lesson, error) {
	r := lessonReader{corpus: c, target: target, factors: factors}
	if f.First(LessonFile, TenseLabelsFile) == TenseLabelsFile {
		err := tenseLabelsFormat.read(f.Path(TenseLabelsFile), r.readTenseLabels)
		return r.Lesson, err
	}
	err := lessonFormat.read(f.Path(LessonFile), r.read)
	return r.Lesson, err
}

type lessonReader struct {
	Lesson
	corpus  *corpus.Corpus
	target  *vocab.Vocab
	factors []models.Factor
}

func (r *lessonReader) read(file *tensorfile.File) error {
	if json.Unmarshal([]byte(file.Metadata["repeats"]), &r.Repeats) != nil {
		return tensorfile.ErrDamaged
	}
	if err := r.readLabels(file); err != nil {
		return err
	}
	return r.eachRecord(file, "copies", func(pair int32, ids []int32) bool {
		labels, target := r.cutLabels(ids, len(r.corpus.SourceWords.Sentence(pair)))
		r.Copies = append(r.Copies, corpus.Copy{Original: pair, Labels: labels, Target: target})
		return labels != nil && r.isSentence(target)
	})
}

func (r *lessonReader) readLabels(file *tensorfile.File) error {
	words := len(r.corpus.SourceWords.IDs)
	ids := make([]int32, len(r.factors)*words)
	if err := file.Read(tensorfile.Ints("labels", ids)); err != nil {
		return err
	}
	if r.Labels, _ = r.cutLabels(ids, words); r.Labels == nil {
		return tensorfile.ErrDamaged
	}
	return nil
}

// cutLabels takes each factor's labels of so many words from the start of ids. labels is nil if they are not there.
func (r *lessonReader) cutLabels(ids []int32, words int) (labels [][]int32, rest []int32) {
	for _, f := range r.factors {
		isNoLabel := func(id int32) bool { return id < vocab.Controls || int(id) > f.Labels.Size() }
		if len(ids) < words || slices.ContainsFunc(ids[:words], isNoLabel) {
			return nil, nil
		}
		labels, ids = append(labels, ids[:words:words]), ids[words:]
	}
	return labels, ids
}

func (r *lessonReader) isSentence(ids []int32) bool {
	return len(ids) > 0 && slices.Min(ids) >= vocab.Controls && allInside(ids, r.target)
}

// eachRecord yields the records of a tensor, each as the training pair that it starts with and its other numbers.
// use reports whether those are valid.
func (r *lessonReader) eachRecord(file *tensorfile.File, name string, use func(pair int32, ids []int32) bool) error {
	if file.Len(name) == 0 {
		return nil
	}
	stored, err := readInts(file, name)
	if err != nil {
		return err
	}
	for len(stored) > 0 {
		end := slices.Index(stored, endOfRecord)
		_, isTraining := slices.BinarySearch(r.corpus.Train, stored[0])
		if end < 1 || !isTraining || !use(stored[0], stored[1:end]) {
			return tensorfile.ErrDamaged
		}
		stored = stored[end+1:]
	}
	return nil
}

// TenseLabelsFile has "labels" too. A record of its "recast" is the number of a pair, and a target in place of its own.
var tenseLabelsFormat = format{"nmtx-tense-labels", 1}

func (r *lessonReader) readTenseLabels(file *tensorfile.File) error {
	if err := r.readLabels(file); err != nil {
		return err
	}
	r.Replaced = map[int32][]int32{}
	return r.eachRecord(file, "recast", func(pair int32, target []int32) bool {
		r.Replaced[pair] = target
		return r.isSentence(target)
	})
}
