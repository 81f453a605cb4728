//go:build cgo

package ort

import (
	"encoding/json"
	"os"
	"strconv"

	"nmtx/internal/onnx"
)

// copyLog records the tensors that cross between the host and the device as they enter or leave a stage.
// ONNX Runtime's profile has only the copies within a stage, so the log is written as a further profile.
type copyLog struct {
	path, provider string
	events         []event
}

// elementTypes holds the name that a profile gives each type, and its size in bytes.
var elementTypes = map[onnx.Type]struct {
	name string
	size int
}{
	onnx.Float: {"float", 4}, onnx.Uint8: {"uint8", 1}, onnx.Int8: {"int8", 1},
	onnx.Int32: {"int32", 4}, onnx.Int64: {"int64", 8}, onnx.Bool: {"bool", 1},
}

// record logs those of a stage's inputs or outputs that lie on the other side from where the stage has them.
func (l *copyLog) record(s *scope, ports []onnx.Port, inside []memory, areOutputs bool) error {
	tensors, err := s.find(onnx.Names(ports)...)
	if err != nil {
		return err
	}
	for i, t := range tensors {
		dims, outside, err := t.describe()
		if err != nil {
			return err
		}
		if outside.isDevice() == inside[i].isDevice() {
			continue
		}
		count := 1
		for _, dim := range dims {
			count *= int(dim)
		}
		element := elementTypes[ports[i].Type]
		var e event
		e.Args.Provider = l.provider
		e.Args.Operator = "MemcpyToHost"
		if outside.isDevice() == areOutputs {
			e.Args.Operator = "MemcpyFromHost"
		}
		e.Args.Size = strconv.Itoa(count * element.size)
		e.Args.Shapes = []map[string][]int64{{element.name: dims}}
		l.events = append(l.events, e)
	}
	return nil
}

func (l *copyLog) write() error {
	profile, err := json.Marshal(l.events)
	if err != nil {
		return err
	}
	return os.WriteFile(l.path, profile, 0o600)
}
