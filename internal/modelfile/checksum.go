package modelfile

import (
	"errors"
	"fmt"
	"hash/crc32"

	"nmtx/internal/onnx"
)

// A file ends with the CRC-32 of all its other bytes, as the value of its last metadata entry. Some stored files
// have no checksum, so a second entry says that there must be one. Required entries lie between the two, so no
// single damaged byte can hide both and leave a file that opens.
const (
	checksumKindKey = keyPrefix + "checksum"
	checksumKind    = "crc32"
	// checksumKey sorts after every other key.
	checksumKey    = keyPrefix + "whole_crc32"
	checksumDigits = 8
)

var errChecksum = errors.New("it is damaged or was edited, since its checksum does not match; copy or export it again")

// Encode returns the content of a file, with its checksum.
func Encode(g *onnx.Graph, info *Info) []byte {
	metadata := info.Metadata()
	metadata[checksumKindKey] = checksumKind
	metadata[checksumKey] = formatChecksum(0)
	data := (&onnx.Model{Graph: g, Metadata: metadata}).Encode()
	covered := len(data) - checksumDigits
	copy(data[covered:], formatChecksum(crc32.ChecksumIEEE(data[:covered])))
	return data
}

func formatChecksum(sum uint32) string { return fmt.Sprintf("%0*x", checksumDigits, sum) }

// verify checks a file's checksum if its metadata declares one. It returns the CRC-32 of the whole file.
func verify(data []byte, metadata map[string]string) (uint32, error) {
	_, hasKind := metadata[checksumKindKey]
	_, hasSum := metadata[checksumKey]
	if !hasKind && !hasSum {
		return crc32.ChecksumIEEE(data), nil
	}
	covered := len(data) - checksumDigits // either key alone is longer than that
	sum := crc32.ChecksumIEEE(data[:covered])
	if string(data[covered:]) != formatChecksum(sum) {
		return 0, errChecksum
	}
	return crc32.Update(sum, crc32.IEEETable, data[covered:]), nil
}
