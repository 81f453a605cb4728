package arch

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Grow copies the weights of src into dst, a network of zeros that differs only in having more tokens or factors.
// For each parameter it returns the number of leading rows that are not new: those that src has too.
//
// A new token starts as a copy of <unk>, which is what src has seen in its place. A new factor stays zero, so that
// it changes nothing. Only the rows of its labels are new, and not those of control tokens such as the padding.
// factorOrigins holds, for each factor of dst, its index in src, or -1 if it is new.
func Grow(dst, src models.Network, factorOrigins []int) (takenRows []int) {
	byName := map[string]*graph.Param{}
	var factors []*graph.Param
	for _, p := range src.Params() {
		byName[p.Name] = p
		if IsFactorTable(p.Name) {
			factors = append(factors, p)
		}
	}
	for _, p := range dst.Params() {
		old := byName[p.Name]
		if IsFactorTable(p.Name) {
			origin := factorOrigins[0]
			factorOrigins = factorOrigins[1:]
			if origin < 0 {
				takenRows = append(takenRows, int(vocab.Controls))
				continue
			}
			old = factors[origin]
		}
		copy(p.Data, old.Data)
		for i := old.Rows; i < p.Rows; i++ {
			copy(kernel.Row(p.General, i), kernel.Row(old.General, int(vocab.Unknown)))
		}
		// Only the output layer's bias gains columns. Together, the new tokens are as likely as <unk>.
		for i := old.Cols; i < p.Cols; i++ {
			p.Data[i] = old.Data[vocab.Unknown] - float32(math.Log(float64(p.Cols-old.Cols)))
		}
		takenRows = append(takenRows, old.Rows)
	}
	return takenRows
}
