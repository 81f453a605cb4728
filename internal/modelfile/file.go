package modelfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"nmtx/internal/atomicfile"
	"nmtx/internal/onnx"
)

// File is a model.onnx in memory.
type File struct {
	Info
	Bytes []byte
	Graph *onnx.Graph
	// CRC32 is that of all the Bytes.
	CRC32 uint32
}

// Read reads and checks a file.
func Read(path string) (*File, error) {
	data, err := readAll(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; make it with nmtx export, or name another model", path)
	} else if err != nil {
		return nil, err
	}
	f, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Write replaces a file atomically.
func Write(path string, content []byte) error {
	if len(content) > MaxBytes {
		return fmt.Errorf("%s would pass the 2 GiB of an ONNX file; try --int8", path)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func readAll(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s is not a file of up to 2 GiB, as nmtx export writes", path)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

func decode(data []byte) (*File, error) {
	model, err := onnx.Decode(data)
	if err != nil {
		return nil, err
	}
	sum, err := verify(data, model.Metadata)
	if err != nil {
		return nil, err
	}
	info, err := parse(model.Metadata)
	if err != nil {
		return nil, err
	}
	return &File{Info: *info, Bytes: data, Graph: model.Graph, CRC32: sum}, nil
}

// Identity tells the file from others.
func (f *File) Identity() string { return fmt.Sprintf("%d-%08x", len(f.Bytes), f.CRC32) }

// TakesPrefix reports whether the graph has the input Prefix.
func (f *File) TakesPrefix() bool {
	return slices.ContainsFunc(f.Graph.Inputs, func(p onnx.Port) bool { return p.Name == Prefix })
}

// Parts returns the file's flat graphs: for a whole model, what runs before the search loop and
// the loop's body, which reads some of the former's values. A body with a loop of its own is cut likewise.
func (f *File) Parts() []*onnx.Graph { return flatParts(f.Graph) }

func flatParts(g *onnx.Graph) []*onnx.Graph {
	for i, n := range g.Nodes {
		body, isLoop := n.Attributes["body"].(*onnx.Graph)
		if !isLoop {
			continue
		}
		before := &onnx.Graph{Name: g.Name, Nodes: g.Nodes[:i], Initializers: g.Initializers, Inputs: g.Inputs}
		if g.Name == TranslatorGraph {
			before.Name = EncoderGraph
		}
		// The loop's inputs are the trip count and the condition, and then what its body carries.
		for j := 2; j < min(len(body.Inputs), len(n.Inputs)); j++ {
			port := body.Inputs[j]
			port.Name = n.Inputs[j]
			before.Outputs = append(before.Outputs, port)
		}
		return append([]*onnx.Graph{before}, flatParts(body)...)
	}
	return []*onnx.Graph{g}
}
