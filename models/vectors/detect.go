package vectors

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	maxWords = 1_000_000_000
	maxDim   = 1 << 14
	maxLine  = 1 << 20

	sampleRows = 16 // how many rows decide the format
)

// A shape is the size of a file's table. words is 0 if no header states it.
type shape struct {
	words int64
	dim   int
}

var headerPattern = regexp.MustCompile(`^[ \t]*(-?[0-9]+)[ \t]+(-?[0-9]+)$`)

// lookalikes are files that get mistaken for word vectors, by their first bytes.
var lookalikes = []struct{ magic, advice string }{
	{"\xba\x16\x4f\x2f", "this is a fastText model; use the .vec file that comes with it"},
	{"PK\x03\x04", "this is a zip archive; unpack it first"},
	{"version https://git-lfs", "this is a Git LFS pointer; run git lfs pull"},
}

// detect reads the header, if there is one, and returns the decoder for the entries.
func detect(in *bufio.Reader, name string) (decoder, shape, error) {
	sample, err := in.Peek(maxLine)
	if err != nil && err != io.EOF {
		return nil, shape{}, readError(name, err)
	}
	for _, l := range lookalikes {
		if bytes.HasPrefix(sample, []byte(l.magic)) {
			return nil, shape{}, fmt.Errorf("%s: %s", name, l.advice)
		}
	}
	rows := firstRows(sample, err == io.EOF)
	if len(rows) == 0 {
		return nil, shape{}, fmt.Errorf("%s: the file is empty; name a file of word vectors", name)
	}
	text := &textDecoder{in: in, name: name}
	header := headerPattern.FindSubmatch(rows[0])
	if header == nil {
		text.dim = usualDim(rows)
		if text.dim < 1 || text.dim > maxDim {
			return nil, shape{}, fmt.Errorf("%s: not word vectors: expected a header such as \"50000 300\", "+
				"or lines of a word and 1 to %d numbers separated by spaces", name, maxDim)
		}
		return text, shape{dim: text.dim}, nil
	}

	s, err := parseHeader(string(header[1]), string(header[2]))
	rows = rows[1:]
	isText := looksLikeText(rows)
	if err == nil && isText && allWider(rows, s.dim) {
		err = fmt.Errorf("the header promises %d dimensions, but the rows have %d; correct the header",
			s.dim, usualDim(rows))
	}
	// Pass over the header. That may overwrite the buffer which rows points into.
	if _, err := text.nextLine(); err != nil {
		return nil, shape{}, err
	}
	switch {
	case err != nil:
		return nil, shape{}, fmt.Errorf("%s: %w", text.place(), err)
	case isText:
		text.dim = s.dim
		return text, s, nil
	}
	return &binaryDecoder{in: in, name: name, raw: make([]byte, 4*s.dim)}, s, nil
}

func parseHeader(words, dim string) (shape, error) {
	n, err := strconv.ParseInt(words, 10, 64)
	if err != nil || n < 1 || n > maxWords {
		return shape{}, fmt.Errorf("the header promises %.24s words, and 1 to %d are allowed; correct the header",
			words, maxWords)
	}
	d, err := strconv.Atoi(dim)
	if err != nil || d < 1 || d > maxDim {
		return shape{}, fmt.Errorf("the header promises %.24s dimensions, and 1 to %d are allowed; correct the header",
			dim, maxDim)
	}
	return shape{n, d}, nil
}

// firstRows returns the first lines of sample that are not blank. Unless sample is the whole
// file its last line is incomplete, and counts only if there is no other.
func firstRows(sample []byte, whole bool) [][]byte {
	var rows [][]byte
	for line := range bytes.Lines(sample) {
		cut := !whole && !bytes.HasSuffix(line, []byte("\n"))
		if len(rows) == sampleRows || cut && len(rows) > 1 {
			break
		}
		line = trimLine(line)
		if len(line) > 0 {
			rows = append(rows, line)
		}
	}
	return rows
}

// looksLikeText reports whether rows are text, even faulty text, and not binary data: either most of them end in a
// number, or all are printable.
func looksLikeText(rows [][]byte) bool {
	numeric := 0
	printable := true
	for _, row := range rows {
		if trailingNumbers(row) > 0 {
			numeric++
		}
		if !utf8.Valid(row) || bytes.ContainsFunc(row, func(r rune) bool { return r < ' ' && r != '\t' }) {
			printable = false
		}
	}
	return printable || 2*numeric > len(rows)
}

// usualDim returns the median count of the numbers that end a row. One row is not enough, since a word may itself end
// in a number.
func usualDim(rows [][]byte) int {
	counts := make([]int, len(rows))
	for i, row := range rows {
		counts[i] = trailingNumbers(row)
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}

// allWider reports whether several rows all have more than dim numbers. The surplus would
// otherwise pass for part of each word.
func allWider(rows [][]byte, dim int) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(row []byte) bool { return trailingNumbers(row) <= dim })
}

// trailingNumbers counts the numbers that end a row, leaving at least one field for the word.
func trailingNumbers(row []byte) int {
	for n := 0; ; n++ {
		rest, field := cutLastField(row)
		if _, err := strconv.ParseFloat(string(field), 64); err != nil || len(rest) == 0 {
			return n
		}
		row = rest
	}
}
