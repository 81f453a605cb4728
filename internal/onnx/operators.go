package onnx

// These are short spellings of common operators. A size is a vector of one element, as Size returns it.

// Reshape reads 0 as "the same size as before" and -1 as "the rest".
func (b *Builder) Reshape(x string, dims ...int) string { return b.Op("Reshape", x, b.Ints(dims...)) }

// ReshapeLike gives x the shape of another tensor.
func (b *Builder) ReshapeLike(x, like string) string { return b.Op("Reshape", x, b.Op("Shape", like)) }

// Flat reshapes x to one dimension.
func (b *Builder) Flat(x string) string { return b.Reshape(x, -1) }

// Rows turns [a, b, cols] into [a·b, cols].
func (b *Builder) Rows(x string) string {
	return b.Op("Reshape", x, b.Join(0, b.Ints(-1), b.Size(x, 2)))
}

// Unsqueeze adds an axis of size 1.
func (b *Builder) Unsqueeze(x string, axis int) string { return b.Op("Unsqueeze", x, b.Ints(axis)) }

// Cast converts the elements of x.
func (b *Builder) Cast(x string, t Type) string { return b.With("Cast", Attributes{"to": int(t)}, x) }

// Transpose puts the axes of x in the given order.
func (b *Builder) Transpose(x string, order ...int) string {
	return b.With("Transpose", Attributes{"perm": order}, x)
}

// Join concatenates tensors along an axis.
func (b *Builder) Join(axis int, parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return b.With("Concat", Attributes{"axis": axis}, parts...)
}

// Size returns one dimension of x. Shape could do that alone, but ONNX Runtime's symbolic_shape_infer
// ignores its start and end attributes.
func (b *Builder) Size(x string, axis int) string {
	return b.Op("Gather", b.Op("Shape", x), b.Ints(axis))
}

// Count returns 0, 1, ... up to a size.
func (b *Builder) Count(size string) string {
	return b.Op("Range", b.Int(0), b.Op("Squeeze", size), b.Int(1))
}

// Fill repeats a scalar in the shape of another tensor.
func (b *Builder) Fill(scalar, like string) string {
	return b.Op("Expand", scalar, b.Op("Shape", like))
}

// Pick returns x[i, indices[i, j]] for each i and j.
func (b *Builder) Pick(x, indices string) string {
	return b.With("GatherElements", Attributes{"axis": 1}, x, indices)
}

// Distinct returns the unique numbers of a vector, and the index among them of each of its elements.
func (b *Builder) Distinct(x string) (numbers, indices string) {
	out := b.Node("Unique", nil, 3, x)
	return out[0], out[2]
}

// ArgMax returns the index of the first largest value along the last axis, which it leaves with size 1.
func (b *Builder) ArgMax(x string) string { return b.With("ArgMax", Attributes{"axis": -1}, x) }

// Top returns the k largest values along the last axis, largest first, and their indices. k is a size.
// Providers differ in the order that they give to equal values.
func (b *Builder) Top(x, k string) (values, indices string) {
	out := b.Node("TopK", nil, 2, x, k)
	return out[0], out[1]
}
