// Package servecmd is the body of nmtx serve.
package servecmd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"nmtx/internal/lines"
	"nmtx/internal/server"
	"nmtx/models/catalog"
)

// DefaultListen is LibreTranslate's port, on loopback.
const DefaultListen = "127.0.0.1:5000"

// Options says what to serve, and where. Note must be set.
type Options struct {
	server.Options
	// Store, unless it is nil, holds installed models to serve too.
	Store *catalog.Store
	// Listen is a host and a port, or a port on loopback. Port 0 takes any that is free.
	Listen string
	// KeyFile holds the API key, in place of APIKey.
	KeyFile string
	// Started is called once requests are served. From then on, Run needs time to end.
	Started func()
}

// Run serves until ctx ends, and returns nil once it has drained.
func Run(ctx context.Context, o Options) error {
	o.APIKey = strings.TrimSpace(o.APIKey)
	if o.KeyFile != "" {
		var err error
		o.APIKey, err = readKey(o.KeyFile)
		if err != nil {
			return err
		}
	}
	if o.Store != nil {
		var err error
		if o.Installed, err = o.Store.Installed(); err != nil {
			return err
		}
		if len(o.Models)+len(o.Installed) == 0 {
			return errors.New("there is no model to serve; fetch one with nmtx models pull en-fr, " +
				"make model.onnx with nmtx export, or give --model")
		}
	}
	for _, path := range o.Translate.Memory {
		if _, err := os.Stat(path); err != nil { // an installed model would read it only at its first request
			return fmt.Errorf("--memory: %w", err)
		}
	}
	o.Translate.Warn = func(message string) { o.Note("warning: " + message) }
	if _, err := strconv.Atoi(o.Listen); err == nil {
		o.Listen = "127.0.0.1:" + o.Listen
	}
	if o.Listen == "" {
		o.Listen = DefaultListen // to Go, an empty address means every network
	}
	if host, _, err := net.SplitHostPort(o.Listen); err == nil && host != "" {
		o.AllowHost = host
	}
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return fmt.Errorf("--listen %s: %w; give a free HOST:PORT, such as 127.0.0.1:5001", o.Listen, err)
	}
	defer func() { _ = listener.Close() }()
	service, err := server.Open(o.Options)
	if err != nil {
		return err
	}
	defer func() { _ = service.Close() }()

	address := listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() && o.APIKey == "" {
		o.Note("warning: other machines can use this server, and it has no API key; see --api-key-file")
	}
	o.Started()
	o.Note(fmt.Sprintf("serving %s at http://%s", strings.Join(service.Pairs(), ", "), address))
	return service.Serve(ctx, listener)
}

// readKey returns the one word of a file.
func readKey(path string) (string, error) {
	lines, err := lines.ReadLines(path, "")
	if err != nil {
		return "", fmt.Errorf("--api-key-file: %w", err)
	}
	words := strings.Fields(strings.Join(lines, " "))
	if len(words) != 1 {
		return "", fmt.Errorf("--api-key-file: %s has %d words; it must hold one key, without spaces", path, len(words))
	}
	return words[0], nil
}
