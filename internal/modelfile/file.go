package modelfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/onnx"
	"nmtx/internal/panics"
)

// File is a model.onnx in memory.
type File struct {
	Info
	Bytes []byte
	Graph *onnx.Graph
	// CRC32 is the checksum of all the Bytes.
	CRC32 uint32

	mapping *mapping // nil unless the Bytes are mapped
}

// Read reads a file, and checks its checksum and its metadata.
func Read(path string) (*File, error) { return withFile(path, readAll) }

func readAll(content *io.SectionReader) (*File, error) {
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, err
	}
	return decode(data)
}

// ReadInfo reads only the metadata of a file. It skips the weights, and so cannot verify the checksum.
func ReadInfo(path string) (*Info, error) {
	return withFile(path, func(content *io.SectionReader) (*Info, error) {
		metadata, err := onnx.ReadMetadata(content)
		if err != nil {
			return nil, err
		}
		return ParseInfo(metadata)
	})
}

// withFile opens a model for read, and adds the path to read's error.
func withFile[T any](path string, read func(*io.SectionReader) (*T, error)) (*T, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; make it with nmtx export, or name another model", path)
	} else if err != nil {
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
	result, err := read(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// Write replaces a file atomically.
func Write(path string, content []byte) error {
	if len(content) > MaxBytes {
		return field.Errorf("%s would pass the 2 GiB of an ONNX file; try %s", path, field.Name("Int8"))
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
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
	info, err := ParseInfo(model.Metadata)
	if err != nil {
		return nil, err
	}
	info.Scorable = slices.Contains(onnx.Names(model.Graph.Inputs), Prefix)
	return &File{Info: *info, Bytes: data, Graph: model.Graph, CRC32: sum}, nil
}

// Identity returns the file's size and checksum, by which a resumed job recognizes its model.
func (f *File) Identity() string { return fmt.Sprintf("%d-%08x", len(f.Bytes), f.CRC32) }

// StandardGraph returns a copy of the graph with its functions inlined and its values described.
// With widen, its int8 products run in float32, for providers that have none in integers.
func (f *File) StandardGraph(widen bool) (*onnx.Graph, error) {
	g := f.Graph.Clone()
	// Some stored files have no checksum, so the graph may be damaged in any way.
	err := panics.Catch(func() error {
		if err := g.Inline(); err != nil {
			return err
		}
		if widen {
			g.Widen()
		}
		g.SinkConstants()
		g.Prune()
		return g.Describe()
	})
	if err != nil {
		return nil, fmt.Errorf("its graph is not one that nmtx export writes: %w", err)
	}
	return g, nil
}

// Parts returns the file as graphs without a Loop: the nodes before the search loop, and then the loop's body,
// which reads some of their values. A body that holds another Loop is divided likewise.
func (f *File) Parts() []*onnx.Graph { return flatParts(f.Graph) }

func flatParts(g *onnx.Graph) []*onnx.Graph {
	for i, n := range g.Nodes {
		body := n.Body()
		if body == nil {
			continue
		}
		before := &onnx.Graph{Name: g.Name, Nodes: g.Nodes[:i], Initializers: g.Initializers, Inputs: g.Inputs}
		if g.Name == TranslatorGraph {
			before.Name = EncoderGraph
		}
		// The loop's inputs are the trip count and the condition, and then the loop-carried tensors.
		for j := 2; j < min(len(body.Inputs), len(n.Inputs)); j++ {
			port := body.Inputs[j]
			port.Name = n.Inputs[j]
			before.Outputs = append(before.Outputs, port)
		}
		return append([]*onnx.Graph{before}, flatParts(body)...)
	}
	return []*onnx.Graph{g}
}
