package infer

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/text"
)

// Input is text to translate, one sentence a line.
type Input struct {
	io.Reader
	// Name is what errors call it.
	Name string
	// Encoding is its character encoding. Empty: UTF-8.
	Encoding string
	// Factors and Reference have a line for each of its lines, as Line describes.
	Factors   map[string]Input
	Reference *Input
}

// companion is a file that is read in step with the text.
type companion struct {
	*text.Reader
	name string
	// factor is empty for the reference.
	factor string
}

// lineReader reads an Input.
type lineReader struct {
	*text.Reader
	name       string
	companions []companion
	translator *Translator
}

func (t *Translator) newLineReader(in Input) (*lineReader, error) {
	if err := t.checkFactors(slices.Sorted(maps.Keys(in.Factors))); err != nil {
		return nil, err
	}
	if (t.options.Tense == TenseOracle) != (in.Reference != nil) {
		return nil, errors.New("give both --tense oracle and --ref, or neither")
	}
	reader, err := text.NewReader(in, in.Name, in.Encoding)
	if err != nil {
		return nil, err
	}
	r, others := &lineReader{Reader: reader, name: in.Name, translator: t}, map[string]Input{}
	if maps.Copy(others, in.Factors); in.Reference != nil {
		others[""] = *in.Reference
	}
	for _, factor := range slices.Sorted(maps.Keys(others)) {
		other := others[factor]
		if reader, err = text.NewReader(other, other.Name, other.Encoding); err != nil {
			return nil, err
		}
		r.companions = append(r.companions, companion{reader, other.Name, factor})
	}
	return r, nil
}

// next returns a line whose labels are sound, or io.EOF. Any file may end in blank lines that the others lack.
func (r *lineReader) next() (line Line, err error) {
	if line.Text, err = r.Read(); errors.Is(err, io.EOF) {
		return line, r.finish()
	} else if err != nil || len(r.companions) == 0 {
		return line, err
	}
	line.Factors = map[string]string{}
	for _, c := range r.companions {
		content, err := c.Read()
		switch ended := errors.Is(err, io.EOF); {
		case ended && strings.TrimSpace(line.Text) != "":
			return line, fmt.Errorf("%s ends after %d lines; it needs one for each line of %s", c.name, c.Line(), r.name)
		case err != nil && !ended:
			return line, err
		case c.factor == "":
			line.Reference = content
		default:
			line.Factors[c.factor] = content
		}
	}
	_, _, err = r.translator.givenLabels(line)
	if fault, ok := errors.AsType[labelError](err); ok {
		i := slices.IndexFunc(r.companions, func(c companion) bool { return c.factor == fault.factor })
		err = fmt.Errorf("%s:%d: %w", r.companions[i].name, r.Line(), err)
	}
	return line, err
}

// finish returns io.EOF if no companion has more to say.
func (r *lineReader) finish() error {
	for _, c := range r.companions {
		content, err := "", error(nil)
		for err == nil && strings.TrimSpace(content) == "" {
			content, err = c.Read()
		}
		if err == nil {
			return fmt.Errorf("%s:%d: it goes on after the %d lines of %s", c.name, c.Line(), r.Line(), r.name)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return io.EOF
}
