package kernel

import "gonum.org/v1/gonum/blas/blas32"

// Matrix is gonum's row-major float32 matrix.
type Matrix = blas32.General

// Row returns row i of m.
func Row(m Matrix, i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the part of m that starts at a row and a column. It shares m's data.
func View(m Matrix, row, rows, col, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[row*m.Stride+col:]}
}

// Engine runs the kernels of one path on a fixed number of threads. Only one goroutine may call its products;
// the routines on slices may also be called from the tasks of a Job.
type Engine struct {
	path
	Pool
	workspaces []workspace // one for each thread
	product    product
	packing    packing
	sparseWork sparseWork
	stacked    Packed // the right operand of Outer
}

// New starts an engine on the named path, or on the fastest if name is empty.
func New(name string, threads int) (*Engine, error) {
	p, err := findPath(name)
	if err != nil {
		return nil, err
	}
	e := &Engine{path: p, workspaces: make([]workspace, threads)}
	for i := range e.workspaces {
		e.workspaces[i] = newWorkspace(p)
	}
	e.Start(threads)
	return e, nil
}

// Path returns the name of the engine's path.
func (e *Engine) Path() string { return e.name }

// HasBF16 reports whether the engine can multiply in bfloat16.
func (e *Engine) HasBF16() bool { return e.bf16Tiles != nil }

// BF16IsFaster reports whether the engine multiplies faster in bfloat16 than in float32.
func (e *Engine) BF16IsFaster() bool { return e.HasBF16() && !e.slowBF16 }

// Share returns the bounds of part i when n items are divided evenly into parts.
func Share(n, parts, i int) (from, to int) { return n * i / parts, n * (i + 1) / parts }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
