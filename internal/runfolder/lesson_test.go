package runfolder

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/tensorfile"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// readLesson reads a lesson for two pairs, of two source words and of one. Each factor has the label 4, and 5 for none.
func readLesson(f Folder, factors int) (Lesson, error) {
	c := corpus.Of(models.Pair{Source: []int32{4, 4}}, models.Pair{Source: []int32{4}})
	c.SourceWords = c.Source
	model, _ := smallModel()
	labels := vocab.New([]string{"futur"})
	return f.ReadLesson(c, model.Target, []models.Factor{{Labels: labels}, {Labels: labels}}[:factors])
}

// goodLesson is also the content of testdata/1.
func goodLesson() Lesson {
	return Lesson{
		Labels: [][]int32{{4, 5, 4}, {5, 5, 4}},
		Copies: []corpus.Copy{
			{Original: 0, Labels: [][]int32{{4, 4}, {5, 4}}, Target: []int32{4, 12}},
			{Original: 1, Labels: [][]int32{{5}, {4}}, Target: []int32{5}},
		},
		Repeats: map[string]float64{"futur": 0.4},
	}
}

func TestALessonComesBackAndBadIDsAreRefused(t *testing.T) {
	folder := Folder(t.TempDir())
	if err := folder.WriteLesson(goodLesson()); err != nil {
		t.Fatal(err)
	}
	for _, f := range []Folder{folder, "testdata/1"} {
		if got, err := readLesson(f, 2); err != nil || !reflect.DeepEqual(got, goodLesson()) {
			t.Errorf("%s: got %v, %v", f, got, err)
		}
	}
	for name, damage := range map[string]func(*Lesson){
		"a label too high":     func(l *Lesson) { l.Labels[1][0] = 6 },
		"a control as a label": func(l *Lesson) { l.Copies[0].Labels[0][0] = vocab.End },
		"no such pair":         func(l *Lesson) { l.Copies[1].Original = 2 },
		"a token too high":     func(l *Lesson) { l.Copies[0].Target[0] = 13 },
		"an unknown token":     func(l *Lesson) { l.Copies[0].Target[0] = vocab.Unknown },
		"no target":            func(l *Lesson) { l.Copies[0].Target = nil },
		"too few labels":       func(l *Lesson) { l.Copies[0] = corpus.Copy{Target: []int32{4}} },
	} {
		bad := goodLesson()
		damage(&bad)
		if err := folder.WriteLesson(bad); err != nil {
			t.Fatal(err)
		}
		if _, err := readLesson(folder, 2); !errors.Is(err, tensorfile.ErrDamaged) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestTheTenseLabelsOfAnOlderRunStillReplaceTheirTargets(t *testing.T) {
	folder := Folder(t.TempDir())
	err := tenseLabelsFormat.write(folder.Path(TenseLabelsFile), nil,
		tensorfile.Ints("labels", []int32{4, 5, 4}), tensorfile.Ints("recast", []int32{1, 4, 12, endOfRecord}))
	if err != nil {
		t.Fatal(err)
	}
	want := Lesson{Labels: [][]int32{{4, 5, 4}}, Replaced: map[int32][]int32{1: {4, 12}}}
	if got, err := readLesson(folder, 1); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzLessonCopies(f *testing.F) {
	f.Add([]byte{1, 5, 4, 7, 255})
	folder := Folder(f.TempDir())
	f.Fuzz(func(t *testing.T, numbers []byte) {
		var copies []int32
		for _, n := range numbers {
			copies = append(copies, int32(int8(n)))
		}
		err := lessonFormat.write(folder.Path(LessonFile), map[string]string{"repeats": "{}"},
			tensorfile.Ints("labels", []int32{4, 5, 4, 5, 5, 4}), tensorfile.Ints("copies", copies))
		if err != nil {
			t.Fatal(err)
		}
		stored := testenv.Must(os.ReadFile(folder.Path(LessonFile)))
		lesson, err := readLesson(folder, 2)
		if err != nil {
			return
		}
		if err := folder.WriteLesson(lesson); err != nil {
			t.Fatal(err)
		}
		if again := testenv.Must(os.ReadFile(folder.Path(LessonFile))); string(again) != string(stored) {
			t.Errorf("%v is read as %v, which is written otherwise", copies, lesson.Copies)
		}
	})
}
