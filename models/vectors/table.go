package vectors

import "sync"

// A Table holds one vector for each of its words. Its methods are safe for concurrent use.
// Words must not change after the first call to one of them.
type Table struct {
	Words   []string
	Dim     int
	Data    []float32 // [len(Words), Dim]
	Skipped int       // entries of the file whose word is not valid UTF-8, or is empty

	indexOnce sync.Once
	index     map[string]int
}

// Vector returns the vector of exactly this spelling, or nil if the table has none.
// The result shares its memory with Data.
func (t *Table) Vector(word string) []float32 {
	i, ok := t.find(word)
	if !ok {
		return nil
	}
	return t.row(i)
}

func (t *Table) find(word string) (row int, ok bool) {
	t.indexOnce.Do(func() {
		t.index = make(map[string]int, len(t.Words))
		for i := len(t.Words) - 1; i >= 0; i-- {
			t.index[t.Words[i]] = i
		}
	})
	row, ok = t.index[word]
	return row, ok
}

func (t *Table) row(i int) []float32 {
	return t.Data[i*t.Dim : (i+1)*t.Dim : (i+1)*t.Dim]
}
