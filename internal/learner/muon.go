package learner

import (
	"math"

	"nmtx/internal/kernel"
)

const (
	muonMomentum = 0.95
	// muonStepSize is the root mean square of a step at a learning rate of 1. It is about Adam's, so that one rate
	// serves both (Liu et al. 2025).
	muonStepSize = 0.2
)

// Each Newton-Schulz iteration maps every singular value x to a·x + b·x³ + c·x⁵. Five bring most of them near 1.
const (
	newtonSchulzIterations = 5
	newtonSchulzA          = 3.4445
	newtonSchulzB          = -4.7750
	newtonSchulzC          = 2.0315
)

// muon is the optimizer of Jordan et al. 2024: Nesterov's momentum, with each matrix's step made orthogonal.
type muon struct {
	engine      *kernel.Engine
	bf16        bool
	weightDecay float64

	// The buffers below serve one weight matrix at a time. x and next have its shape; gram and polynomial are square,
	// on its shorter side.
	x, next, gram, polynomial kernel.Matrix
	packed                    kernel.Packed
	stack                     [1]kernel.Matrix // holds x for Outer
}

type muonMatrix struct {
	weights, momentum kernel.Matrix
	gradient          rows
}

func (m *muon) update(matrix muonMatrix, learningRate, clipFactor float64) {
	shrink := float32(1 - learningRate*m.weightDecay)
	weights := matrix.weights
	m.nesterov(matrix, float32(clipFactor))
	m.orthogonalize()
	// An orthogonal matrix has the root mean square 1/√(its longer side).
	rate := float32(learningRate * muonStepSize * math.Sqrt(float64(max(weights.Rows, weights.Cols))))
	for i := range weights.Rows {
		m.engine.Scale(kernel.Row(weights, i), shrink)
		m.engine.Axpy(kernel.Row(weights, i), kernel.Row(m.x, i), -rate)
	}
}

// nesterov updates the momentum, and sets x to Nesterov's direction with a Frobenius norm of 1.
func (m *muon) nesterov(matrix muonMatrix, clipFactor float32) {
	e := m.engine
	resize(&m.x, matrix.weights.Rows, matrix.weights.Cols)
	var squaredNorm float64
	for i := range m.x.Rows {
		x, momentum, gradient := kernel.Row(m.x, i), kernel.Row(matrix.momentum, i), matrix.gradient.Row(i)
		e.Scale(momentum, muonMomentum)
		e.Axpy(momentum, gradient, clipFactor)
		e.Affine(x, momentum, muonMomentum, 0)
		e.Axpy(x, gradient, clipFactor)
		squaredNorm += float64(e.Dot(x, x))
	}
	scale := float32(1 / (math.Sqrt(squaredNorm) + adamEpsilon))
	for i := range m.x.Rows {
		e.Scale(kernel.Row(m.x, i), scale)
	}
}

// orthogonalize brings the singular values of x near 1. With G = X·Xᵀ, an iteration is X ← (a + b·G + c·G²)·X.
// A tall matrix takes the smaller G = Xᵀ·X, and is multiplied from the right.
func (m *muon) orthogonalize() {
	e := m.engine
	isTall := m.x.Rows > m.x.Cols
	side := min(m.x.Rows, m.x.Cols)
	resize(&m.next, m.x.Rows, m.x.Cols)
	resize(&m.gram, side, side)
	resize(&m.polynomial, side, side)
	for range newtonSchulzIterations {
		if isTall {
			m.stack[0] = m.x
			e.Outer(m.gram, m.stack[:], m.stack[:], false, m.bf16)
			m.fillPolynomial()
			m.multiply(m.next, m.x, m.polynomial)
		} else {
			e.PackTransposed(&m.packed, m.bf16, m.x)
			e.Mul(m.gram, m.x, &m.packed, nil)
			m.fillPolynomial()
			m.multiply(m.next, m.polynomial, m.x)
		}
		m.x, m.next = m.next, m.x
	}
}

// fillPolynomial sets polynomial to a + b·G + c·G².
func (m *muon) fillPolynomial() {
	m.multiply(m.polynomial, m.gram, m.gram)
	for i := range m.gram.Rows {
		row := kernel.Row(m.polynomial, i)
		m.engine.Scale(row, newtonSchulzC)
		m.engine.Axpy(row, kernel.Row(m.gram, i), newtonSchulzB)
		row[i] += newtonSchulzA
	}
}

func (m *muon) multiply(dst, a, b kernel.Matrix) {
	m.engine.Pack(&m.packed, m.bf16, b)
	m.engine.Mul(dst, a, &m.packed, nil)
}
