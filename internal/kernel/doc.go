// Package kernel holds the arithmetic that training spends its time in: matrix products over
// gonum's blas32.General, and loops over slices. Each exists in assembly for AVX-512, AVX2 and
// NEON, and in plain Go on gonum, which is the fallback and what the assembly is tested against.
// Products in bfloat16 also exist for AMX.
//
// Worker has the kernels of translation: norms, products in int8, and attention over a KV cache. They exist for
// AVX-512 with VNNI, AVX2, and NEON with dot products, and give the same bits on each as their twins in plain Go.
//
// These terms recur:
//   - A path is the set of kernels for one instruction set. NMTX_KERNEL forces one.
//   - The depth of a product is its inner dimension: the columns of the left operand and the rows of the right.
//   - A panel is a narrow band of the right operand's columns, stored contiguously.
//   - A tile is a microkernel: it multiplies a few rows by one panel, with the sums held in registers.
//   - A strip is the rows of the result that one tile computes.
//   - An int8 tile's step multiplies 4 inputs, and a turn of its loop takes 4 steps.
//   - A twin is the plain Go version of a kernel, which its assembly is tested against.
//   - A word is 32 bits: one float32, two 16-bit floats, or four bytes.
//
// Conventions: the destination comes first; slices of one call have one length, or the call
// panics; nothing allocates once the buffers have grown; and no result depends on the number of
// threads, since every element is summed by one thread in one order.
package kernel

//go:generate go run ./gen
