package modelfile

import (
	"hash/crc32"
	"io"

	"nmtx/internal/onnx"
)

// ReadCheckedInfo is ReadInfo, but also verifies the checksum. It holds only a block of the weights at a time.
func ReadCheckedInfo(path string) (*Info, error) {
	return withFile(path, func(content *io.SectionReader) (*Info, error) {
		metadata, err := onnx.ReadMetadata(content)
		if err != nil {
			return nil, err
		}
		if metadata[checksumKindKey] != "" || metadata[checksumKey] != "" {
			sum, covered := crc32.NewIEEE(), io.LimitReader(content, content.Size()-checksumDigits)
			if _, err := io.CopyBuffer(sum, covered, make([]byte, 1<<20)); err != nil {
				return nil, err
			}
			if stored, _ := io.ReadAll(content); string(stored) != formatChecksum(sum.Sum32()) {
				return nil, errChecksum
			}
		}
		return ParseInfo(metadata)
	})
}
