// Package modelscmd is the body of nmtx models, which lists the installed models and those that can be fetched.
package modelscmd

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"nmtx/models/catalog"
)

// Report lists models.
type Report struct {
	Folder    string          `json:"folder"`
	Installed []catalog.Model `json:"installed"`
	// Available is nil unless the catalogue was asked.
	Available []catalog.Offer `json:"available,omitzero"`
}

// List lists the installed models and, if available is set, those in the catalogue.
func List(ctx context.Context, store *catalog.Store, available bool) (*Report, error) {
	installed, err := store.Installed()
	report := &Report{Folder: store.Dir(), Installed: append([]catalog.Model{}, installed...)}
	if err == nil && available {
		report.Available, err = store.Offers(ctx)
	}
	return report, err
}

// String lays the report out as a table, with a row for each model.
func (r *Report) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	isUsed, isFetched := map[catalog.Pair]bool{}, map[catalog.Pair]bool{}
	for _, m := range r.Installed {
		origin := "yours"
		if !m.Own {
			origin, isFetched[m.Pair] = "Mozilla's", true
		}
		if isUsed[m.Pair] {
			origin += ", not used"
		}
		isUsed[m.Pair] = true
		fmt.Fprintf(w, "%s\t%.0f MB\t%s\t%s\n", m.Pair, float64(m.Bytes)/1e6, origin, m.Path)
	}
	for _, offer := range r.Available {
		if !isFetched[offer.Pair] {
			fmt.Fprintf(w, "%s\t%.0f MB\tMozilla's\tnot installed (%s, %s)\n",
				offer.Pair, float64(offer.Bytes)/1e6, offer.Architecture, catalog.License)
		}
	}
	_ = w.Flush() // a Builder does not fail
	return b.String()
}
