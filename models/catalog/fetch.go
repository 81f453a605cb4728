package catalog

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"nmtx/internal/field"
	"nmtx/internal/hub"
	"nmtx/internal/lock"
)

// localNames gives each kind of file in the catalogue the name under which the converter finds it.
// No name on the disk comes from the catalogue.
var localNames = map[string]string{
	"model":            "model.bin",
	"vocab":            "vocab.spm",
	"srcVocab":         "srcvocab.spm",
	"trgVocab":         "trgvocab.spm",
	"lexicalShortlist": "lex.bin",
}

// fetch installs an offer, unless another process does so first.
func (s *Store) fetch(ctx context.Context, offer Offer) (Model, error) {
	if s.options.Convert == nil {
		return Model{}, field.Errorf("%s is nil; open the store with package pretrained", field.Name("Convert"))
	}
	if err := offer.check(); err != nil {
		return Model{}, fmt.Errorf("the catalogue is faulty: %w", err)
	}
	path := filepath.Join(s.Dir(), fetchedFolder, offer.fileName()+".onnx")
	work := filepath.Join(s.Dir(), downloadsFolder, offer.fileName())
	for _, file := range []string{path, work} {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return Model{}, fmt.Errorf("%w; set %s to a folder that you can write", err, DirVariable)
		}
	}
	held, err := s.lock(ctx, work+".lock", offer.Pair)
	if err != nil {
		return Model{}, err
	}
	defer held.Release()
	if m, err := describeFetched(path); err == nil {
		return m, nil
	}

	s.options.Note(fmt.Sprintf("fetching Mozilla's %s model for %s from %s: %.0f MB of weights, licence %s",
		offer.Architecture, offer.Pair, hostOf(offer.baseURL), float64(offer.Bytes)/1e6, License))
	unpacked, converted := filepath.Join(work, "unpacked"), filepath.Join(work, "model.onnx")
	if err := errors.Join(os.RemoveAll(unpacked), os.MkdirAll(unpacked, 0o777)); err != nil {
		return Model{}, err
	}
	defer func() { _ = os.RemoveAll(unpacked) }()
	for _, kind := range slices.Sorted(maps.Keys(localNames)) {
		if offer.files[kind].Path == "" {
			continue
		}
		if err := s.download(ctx, offer, kind, work, filepath.Join(unpacked, localNames[kind])); err != nil {
			return Model{}, err
		}
	}
	err = s.options.Convert(ctx, unpacked, converted, offer)
	if err == nil {
		err = os.Rename(converted, path)
	}
	// After an interrupt the downloads serve the next try. After a fault they may be its cause.
	if err == nil || ctx.Err() == nil {
		_ = os.RemoveAll(work)
	}
	if err != nil {
		return Model{}, err
	}
	s.options.Note("installed " + path)
	return describeFetched(path)
}

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// check refuses an offer that lacks a file or the means to check its weights, or whose paths leave the base address.
func (o Offer) check() error {
	has := func(kind string) bool { return o.files[kind].Path != "" }
	switch {
	case !has("model") || !has("vocab") && (!has("srcVocab") || !has("trgVocab")):
		return errors.New("it lists no weights or no vocabulary for this model")
	case !sha256Pattern.MatchString(o.SHA256):
		return errors.New("it gives no SHA-256 of the weights")
	case o.Bytes <= 0 || o.Bytes > maxModelBytes:
		return fmt.Errorf("it gives the weights %d bytes, and 1 to %d are allowed", o.Bytes, maxModelBytes)
	}
	for kind := range localNames {
		path := o.files[kind].Path
		if has(kind) && (!fs.ValidPath(path) || strings.ContainsAny(path, `\%?#`) || strings.Contains(path, "://")) {
			return fmt.Errorf("the path %.100q leaves its folder", path)
		}
	}
	return nil
}

// lock waits until no other process is fetching the same pair.
func (s *Store) lock(ctx context.Context, path string, pair Pair) (*lock.Lock, error) {
	const pollEvery = 100 * time.Millisecond
	for tries := 0; ; tries++ {
		held, err := lock.Try(path)
		if !errors.Is(err, lock.ErrHeld) {
			return held, err
		}
		if tries == 0 {
			s.options.Note(fmt.Sprintf("waiting for another process that is fetching the model for %s", pair))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// download fetches one of an offer's files into the folder work, unless it is there, and unpacks it to output.
func (s *Store) download(ctx context.Context, offer Offer, kind, work, output string) error {
	file := offer.files[kind]
	address := offer.baseURL + "/" + file.Path
	// The name depends on the offer, so that no part of an older release is resumed.
	packed := filepath.Join(work, fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(file.Path+offer.SHA256))))
	limit := int64(maxOtherBytes)
	if kind == "model" {
		limit = offer.Bytes
	}
	progress := func(done, total int64) {
		if s.options.Progress != nil {
			s.options.Progress(offer.String()+"/"+localNames[kind], done, total)
		}
	}
	// Bytes that an earlier process left may be bad, so a failed check earns one fresh start.
	var fault error
	for range 2 {
		if _, err := os.Stat(packed); err != nil {
			const gzipOverhead = 1 << 20
			if err := hub.Download(ctx, address, packed, limit+gzipOverhead, progress); err != nil {
				return err
			}
		}
		sum, err := unpack(packed, output, limit)
		if _, isDisk := errors.AsType[*fs.PathError](err); isDisk {
			return err
		}
		if fault = err; err == nil && kind == "model" && sum != offer.SHA256 {
			fault = fmt.Errorf("its SHA-256 is %.12s…, and the catalogue says %.12s…", sum, offer.SHA256)
		}
		if fault == nil {
			return nil
		}
		if err := os.Remove(packed); err != nil {
			return err
		}
	}
	return fmt.Errorf("%.100q arrived damaged twice: %w; check any mirror or proxy", file.Path, fault)
}

// unpack writes the content of a gzip file, of at most limit bytes, and returns its SHA-256 in hexadecimal.
// gzip's own checksum is the only check of the files for which the catalogue gives no hash.
func unpack(packed, output string, limit int64) (sum string, err error) {
	in, err := os.Open(packed)
	if err != nil {
		return "", err
	}
	defer func() { _ = in.Close() }()
	content, err := gzip.NewReader(in)
	if err != nil {
		return "", err
	}
	out, err := os.Create(output)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(out, hash), io.LimitReader(content, limit+1))
	if size > limit {
		err = fmt.Errorf("it unpacks to over %d bytes", limit)
	}
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, out.Close())
}
