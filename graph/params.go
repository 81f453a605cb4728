package graph

import "nmtx/internal/kernel"

// Params makes the parameters of a network, and lists them in the order in which they were made.
type Params struct {
	List []*Param
	// ShapesOnly leaves the parameters without data, so that a network's size can be checked before it is allocated.
	ShapesOnly bool
}

// New adds a matrix of zeros.
func (p *Params) New(name string, rows, cols int) *Param {
	param := &Param{Name: name, General: kernel.Matrix{Rows: rows, Cols: cols}}
	if !p.ShapesOnly {
		param.General = kernel.NewMatrix(rows, cols)
	}
	p.List = append(p.List, param)
	return param
}

// CountWeights returns the number of elements in all the parameters.
func CountWeights(params []*Param) int64 {
	var count int64
	for _, p := range params {
		count += int64(p.Rows) * int64(p.Cols)
	}
	return count
}
