package runfolder

import (
	"nmtx/internal/kernel"
	"nmtx/internal/tensorfile"
)

var vectorsFormat = format{"nmtx-vectors", 1}

// WriteVectors keeps the word vectors that a run has learned: [target tokens, dim].
func (f Folder) WriteVectors(vectors kernel.Matrix) error {
	return vectorsFormat.write(f.Path(VectorsFile), nil, vectorsTensor(vectors))
}

// ReadVectors fills dst with the kept vectors, which must have its shape.
func (f Folder) ReadVectors(dst kernel.Matrix) error {
	return vectorsFormat.read(f.Path(VectorsFile), func(file *tensorfile.File) error {
		return file.Read(vectorsTensor(dst))
	})
}

func vectorsTensor(m kernel.Matrix) tensorfile.Tensor {
	return tensorfile.Floats("vectors", m.Rows, m.Cols, m.Data)
}
