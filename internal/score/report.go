package score

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strings"
	"text/tabwriter"
)

// A Report holds the scores of one or more systems on one reference.
type Report struct {
	Lines     int
	Systems   []System
	Metrics   []Metric // BLEU, chrF and, if it ran, METEOR
	Resamples int      // 0 if there is one system, and so no bootstrap
	Seed      uint64
	Warnings  []string
}

// A System is one set of translations.
type System struct {
	Name string
	Unk  int // how often it holds <unk>
}

// A Metric holds one kind of score for every system.
type Metric struct {
	Name      string
	Signature string   // scores are comparable only under the same signature
	Stages    []string // the matching stages that ran; METEOR only
	Decimals  int      // how many are worth printing
	Scores    []Score  // in the order of Report.Systems
}

// A Score is one system's result under one metric.
type Score struct {
	Value     float64
	Low, High float64 // the 95% interval; 0 without a bootstrap
	P         float64 // of the difference from the first system; 0 for that system
}

// String lays the report out for a terminal, without its warnings.
func (r *Report) String() string {
	var rows []string
	if r.Resamples == 0 {
		rows = r.singleRows()
	} else {
		rows = r.comparisonRows()
	}
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(rows, "\n"))
	_ = w.Flush() // a strings.Builder does not fail
	return b.String()
}

func (r *Report) singleRows() []string {
	var rows []string
	for _, m := range r.Metrics {
		rows = append(rows, fmt.Sprintf("%s\t%.*f\t%s", m.Name, m.Decimals, m.Scores[0].Value, m.Signature))
	}
	return append(rows, fmt.Sprintf("%s\t%d", unk, r.Systems[0].Unk))
}

func (r *Report) comparisonRows() []string {
	var rows []string
	for i, system := range r.Systems {
		rows = append(rows, system.Name)
		for _, m := range r.Metrics {
			s := m.Scores[i]
			d := m.Decimals
			row := fmt.Sprintf("  %s\t%.*f\t[%.*f, %.*f]", m.Name, d, s.Value, d, s.Low, d, s.High)
			if i > 0 {
				row += fmt.Sprintf("\t%+.*f\tp = %.3g", d, s.Value-m.Scores[0].Value, s.P)
			}
			rows = append(rows, row)
		}
		rows = append(rows, fmt.Sprintf("  %s\t%d", unk, system.Unk), "")
	}
	rows = append(rows, fmt.Sprintf("95%% intervals, and two-sided p against %s: %d paired resamples, seed %d",
		r.Systems[0].Name, r.Resamples, r.Seed))
	for _, m := range r.Metrics {
		rows = append(rows, m.Name+"\t"+m.Signature)
	}
	return rows
}

// MarshalJSON gives one object with the first system's scores and the signatures. If there
// are several systems, "systems" lists them all.
func (r *Report) MarshalJSON() ([]byte, error) {
	object := map[string]any{"lines": r.Lines}
	maps.Copy(object, r.systemObject(0))
	for _, m := range r.Metrics {
		key := strings.ToLower(m.Name)
		object[key+"_signature"] = m.Signature
		if m.Stages != nil {
			object[key+"_stages"] = m.Stages
		}
	}
	if r.Resamples > 0 {
		var systems []map[string]any
		for i := range r.Systems {
			systems = append(systems, r.systemObject(i))
		}
		object["systems"] = systems
		object["resamples"] = r.Resamples
		object["seed"] = r.Seed
	}
	return json.Marshal(object)
}

func (r *Report) systemObject(i int) map[string]any {
	object := map[string]any{"hyp": r.Systems[i].Name, "unk": r.Systems[i].Unk}
	for _, m := range r.Metrics {
		key := strings.ToLower(m.Name)
		s := m.Scores[i]
		scale := math.Pow10(m.Decimals)
		round := func(x float64) float64 { return math.Round(x*scale) / scale }
		object[key] = round(s.Value)
		if r.Resamples > 0 {
			object[key+"_interval"] = []float64{round(s.Low), round(s.High)}
		}
		if i > 0 {
			object[key+"_p"] = s.P
		}
	}
	return object
}
