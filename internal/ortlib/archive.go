package ortlib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"nmtx/internal/atomicfile"
)

// maxArchive bounds the memory spent on a wrong file. The right one has 115 MB.
const maxArchive = 256 << 20

// readChecked returns the content of the file archive, called name in errors, if it has the wanted hash.
// Reading it once means that the bytes unpacked are the bytes checked, and that it may be a pipe.
func readChecked(archive, name, wantHash string) ([]byte, error) {
	const remedy = "nmtx runtime install --from takes the file that `npm pack " + npmPackage + "` writes"
	file, err := os.Open(archive)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, remedy)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxArchive))
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, remedy)
	}
	if got := hashOf(data); got != wantHash {
		return nil, fmt.Errorf("%s: wrong hash, so it is damaged or another package; download it again (%s)"+
			"\n  got  %s\n  want %s",
			name, remedy, got, wantHash)
	}
	return data, nil
}

// hashOf returns the hash of data as npm writes it.
func hashOf(data []byte) string {
	sum := sha512.Sum512(data)
	return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
}

// unpack writes the shared libraries that lie directly in the folder from of a .tgz archive to the folder dst.
func unpack(ctx context.Context, archive []byte, from, dst string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	files := tar.NewReader(unzipped)
	for ctx.Err() == nil {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		dir, name := path.Split(header.Name)
		if dir != from+"/" || header.Typeflag != tar.TypeReg || !isSharedLibrary(name) {
			continue
		}
		err = atomicfile.Write(filepath.Join(dst, name), func(w io.Writer) error {
			_, err := io.Copy(w, files)
			return err
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func isSharedLibrary(name string) bool {
	ext := path.Ext(name)
	return ext == ".dll" || ext == ".dylib" || ext == ".so" || strings.Contains(name, ".so.")
}
