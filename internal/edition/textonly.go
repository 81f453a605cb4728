//go:build textonly

package edition

// HasDocuments says that the program reads documents and corpora.
const HasDocuments = false
