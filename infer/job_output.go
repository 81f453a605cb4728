package infer

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"nmtx/models/vocab"
)

// written is the output for a window.
type written struct {
	text []byte
	// sizes holds how much of it belongs to each file, and end is the position after its last record.
	sizes map[int]int64
	end   int64
}

// format spells the output of some records, and counts them.
func (r *runner) format(records []record, translations []Translation) *written {
	w := &written{sizes: map[int]int64{}}
	for _, rec := range records {
		own, before := translations[:len(rec.lines)], len(w.text)
		translations = translations[len(own):]
		switch {
		case r.JSON && len(own) > 0:
			w.text = r.appendObject(w.text, rec, own[0])
		case r.JSON:
		case rec.row != nil:
			lines := make([]string, len(own))
			for i, t := range own {
				lines[i] = t.Text
			}
			w.text = rec.row.Write(w.text, strings.Join(lines, "\n"))
		case r.Target != "" && len(own[0].IDs) == 0:
			w.text = append(w.text, "-inf\n"...)
		case r.Target != "":
			w.text = append(append(w.text, *spellScore(own[0], len(own[0].IDs))...), '\n')
		default:
			w.text = append(append(w.text, own[0].Text...), '\n')
		}
		w.sizes[rec.file], w.end = w.sizes[rec.file]+int64(len(w.text)-before), rec.end
		r.count(rec, own)
	}
	name := nameOf(r.files[records[0].file].path)
	if err := r.spacing.Check(name); err != nil && !r.translator.info.Text.Subwords {
		r.warn(err.Error())
	}
	return w
}

func (r *runner) count(rec record, translations []Translation) {
	c := &r.summary.Counts
	if len(translations) == 0 {
		return
	}
	if c.Lines++; rec.row != nil && rec.row.Missing || math.IsInf(translations[0].Score, -1) {
		c.Skipped++
	}
	for _, t := range translations {
		c.Tokens, c.UnknownSource, c.UnknownTarget = c.Tokens+int64(len(t.IDs)), c.UnknownSource+int64(t.UnknownSource), c.UnknownTarget+int64(t.unknownTarget())
		r.spacing.Add(t.Source)
	}
}

func (t *Translation) unknownTarget() (count int) {
	for _, id := range t.IDs {
		if id == vocab.Unknown {
			count++
		}
	}
	return count
}

// hypothesis is a translation as JSON has it. One without tokens has no scores.
type hypothesis struct {
	Translation   string       `json:"translation"`
	Score         *json.Number `json:"score"`
	ScorePerToken *json.Number `json:"score_per_token"`
	Unknown       int          `json:"unknown"`
	Words         []string     `json:"words"`
	Links         [][2]int     `json:"links"`
}

func spellScore(t Translation, divisor int) *json.Number {
	if len(t.IDs) == 0 {
		return nil
	}
	return new(json.Number(strconv.FormatFloat(t.Score/float64(divisor), 'f', 4, 64)))
}

func newHypothesis(t Translation) hypothesis {
	h := hypothesis{t.Text, spellScore(t, 1), spellScore(t, len(t.IDs)), t.unknownTarget(), append([]string{}, t.Words...), [][2]int{}}
	for target, source := range t.Links {
		h.Links = append(h.Links, [2]int{source, target})
	}
	return h
}

func (r *runner) appendObject(dst []byte, rec record, t Translation) []byte {
	object := struct {
		Line        int      `json:"line"`
		Source      string   `json:"source"`
		SourceWords []string `json:"source_words"`
		hypothesis
		NBest []hypothesis `json:"n_best,omitzero"`
	}{Line: rec.number, Source: rec.lines[0].Text, SourceWords: append([]string{}, t.Source...), hypothesis: newHypothesis(t)}
	if r.translator.options.NBest > 0 {
		object.NBest = []hypothesis{}
	}
	for _, other := range t.NBest {
		object.NBest = append(object.NBest, newHypothesis(other))
	}
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object) // it holds only strings and finite numbers
	return out.Bytes()
}
