package score

import (
	"encoding/json"
	"fmt"
	"io"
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
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	if r.Resamples > 0 {
		r.writeComparison(w)
	} else {
		for _, m := range r.Metrics {
			fmt.Fprintf(w, "%s\t%.*f\t%s\n", m.Name, m.Decimals, m.Scores[0].Value, m.Signature)
		}
		fmt.Fprintf(w, "%s\t%d\n", unk, r.Systems[0].Unk)
	}
	_ = w.Flush() // a strings.Builder does not fail
	return b.String()
}

func (r *Report) writeComparison(w io.Writer) {
	for i, system := range r.Systems {
		fmt.Fprint(w, system.Name)
		for _, m := range r.Metrics {
			s, d := m.Scores[i], m.Decimals
			fmt.Fprintf(w, "\n  %s\t%.*f\t[%.*f, %.*f]", m.Name, d, s.Value, d, s.Low, d, s.High)
			if i > 0 {
				fmt.Fprintf(w, "\t%+.*f\tp = %.3g", d, s.Value-m.Scores[0].Value, s.P)
			}
		}
		fmt.Fprintf(w, "\n  %s\t%d\n\n", unk, system.Unk)
	}
	fmt.Fprintf(w, "95%% intervals, and two-sided p against %s: %d paired resamples, seed %d\n",
		r.Systems[0].Name, r.Resamples, r.Seed)
	for _, m := range r.Metrics {
		fmt.Fprintf(w, "%s\t%s\n", m.Name, m.Signature)
	}
}

// MarshalJSON gives one object with the first system's scores and the signatures. If there
// are several systems, "systems" lists them all.
func (r *Report) MarshalJSON() ([]byte, error) {
	object := r.systemObject(0)
	object["lines"] = r.Lines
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
