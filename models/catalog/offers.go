package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/hub"
)

// Limits on what a catalogue may make nmtx download or unpack. The largest real model has under 100 MB.
const (
	maxCatalogBytes = 32 << 20
	maxModelBytes   = 1 << 30
	maxOtherBytes   = 128 << 20 // a vocabulary or a shortlist
)

// architectures lists Mozilla's kinds of model from the worst to the best. An unknown kind comes last of all.
var architectures = []string{"tiny", "base-memory", "base"}

// Offer is the best model that Mozilla has released for a pair.
type Offer struct {
	Pair
	// Architecture is tiny, base-memory or base.
	Architecture string `json:"architecture"`
	// Bytes and SHA256 are those of the unpacked weights.
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`

	baseURL string
	files   map[string]remoteFile // by their keys in the catalogue
}

// remoteFile is a file as the catalogue lists it. Only the weights have a size and a hash.
type remoteFile struct {
	Path             string
	UncompressedSize int64
	UncompressedHash string
}

// document is the catalogue, as db/updater.py of github.com/mozilla/translations writes it.
type document struct {
	BaseURL string
	Models  map[string][]struct {
		Architecture, ReleaseStatus    string
		SourceLanguage, TargetLanguage string
		Files                          map[string]remoteFile
	}
}

// Offers downloads the catalogue, and returns the best released model of each pair, sorted by pair.
func (s *Store) Offers(ctx context.Context) ([]Offer, error) {
	if s.options.Offline {
		return nil, field.Errorf("%s forbids reading the catalogue", field.Name("Offline"))
	}
	folder, err := os.MkdirTemp("", "nmtx-catalog-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "models.json")
	if err := hub.Download(ctx, s.options.URL, path, maxCatalogBytes, func(_, _ int64) {}); err != nil {
		return nil, fmt.Errorf("the catalogue cannot be read: %w", err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	offers, err := parseOffers(data, s.options.URL)
	if err != nil {
		return nil, fmt.Errorf("the catalogue at %s is faulty: %w", hostOf(s.options.URL), err)
	}
	return offers, nil
}

// parseOffers reads a catalogue that came from an address.
func parseOffers(data []byte, address string) ([]Offer, error) {
	var catalog document
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &catalog); err != nil {
		return nil, err
	}
	if catalog.Models == nil {
		return nil, errors.New(`it has no "models"`)
	}
	origin, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	// A mirror may give a relative base, or none. The vocabularies have no hash, so TLS must not be given up.
	base, err := origin.Parse(cmp.Or(catalog.BaseURL, "."))
	if err != nil || base.Scheme != "https" && base.Scheme != origin.Scheme {
		return nil, fmt.Errorf("its baseUrl, %.100q, is not an https address", catalog.BaseURL)
	}
	byPair := map[Pair]Offer{}
	for _, key := range slices.Sorted(maps.Keys(catalog.Models)) {
		for _, entry := range catalog.Models[key] {
			weights := entry.Files["model"]
			offer := Offer{
				Pair:         Pair{entry.SourceLanguage, entry.TargetLanguage}.canonical(),
				Architecture: entry.Architecture,
				Bytes:        weights.UncompressedSize,
				SHA256:       strings.ToLower(weights.UncompressedHash),
				baseURL:      strings.TrimSuffix(base.String(), "/"),
				files:        entry.Files,
			}
			if !plainWord.MatchString(offer.Architecture) {
				offer.Architecture = "unknown" // it is shown on terminals
			}
			rival, hasRival := byPair[offer.Pair]
			isBest := !hasRival || offer.rank() > rival.rank()
			if isBest && strings.HasPrefix(entry.ReleaseStatus, "Release") && offer.isFileName() {
				byPair[offer.Pair] = offer
			}
		}
	}
	byName := func(a, b Offer) int { return strings.Compare(a.String(), b.String()) }
	return slices.SortedFunc(maps.Values(byPair), byName), nil
}

var plainWord = regexp.MustCompile(`^[\w.-]{1,40}$`)

func (o Offer) rank() int { return slices.Index(architectures, o.Architecture) }

// bestOffer returns the offer whose languages fit a pair best.
func bestOffer(offers []Offer, pair Pair) (offer Offer, ok bool) {
	if len(offers) == 0 {
		return Offer{}, false
	}
	offer = slices.MaxFunc(offers, func(a, b Offer) int { return a.fit(pair) - b.fit(pair) })
	return offer, offer.fit(pair) > 0
}

// hostOf returns the host of an address, without any password that the address holds.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "an unreadable address"
	}
	return parsed.Host
}
