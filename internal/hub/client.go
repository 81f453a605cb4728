package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxRedirects = 10

// errUnreachable is wrapped by transient failures, of the network or of the hub's servers, which are worth a retry.
var errUnreachable = errors.New("cannot be reached")

// absentError says that a commit has no such file.
type absentError struct {
	confirmed bool // the answer was the hub's own, and not a bare 404
}

func (absentError) Error() string { return "the model has no such file" }
func (absentError) Unwrap() error { return fs.ErrNotExist }

// remoteFile is a file's metadata, from the hub's answer to a HEAD request.
type remoteFile struct {
	url  string
	hash string // it passes isHash
	size int64
}

// client speaks to the hub, which serves each file at ENDPOINT/OWNER/NAME/resolve/REVISION/FILE.
type client struct {
	settings
	http *http.Client
}

func newClient(s settings) *client {
	proxyFor := s.proxy.ProxyFunc()
	transport := &http.Transport{
		Proxy:             func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		ForceAttemptHTTP2: true,
		IdleConnTimeout:   30 * time.Second,
	}
	c := &client{settings: s}
	c.http = &http.Client{Transport: transport, CheckRedirect: c.checkRedirect}
	return c
}

// checkRedirect prepares the request that follows a redirect.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	// The hub describes a large file in the redirect to its storage, which need not be asked.
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
		return http.ErrUseLastResponse
	}
	if len(via) >= maxRedirects {
		return fmt.Errorf("%d redirects in a row", len(via))
	}
	if c.endpoint.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("a redirect leads to an address without encryption")
	}
	next.Header.Del("Referer")
	// By itself, net/http would pass the token on to a subdomain or to another port.
	if next.URL.Scheme != c.endpoint.Scheme || next.URL.Host != c.endpoint.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

func (c *client) fileURL(model, revision, file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return fmt.Sprintf("%s/%s/resolve/%s/%s", c.endpoint, model, url.PathEscape(revision), strings.Join(parts, "/"))
}

// send makes a request, for the bytes from offset on.
func (c *client) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "nmtx")
	request.Header.Set("Accept-Encoding", "identity") // Sizes and ranges must be those of the file itself.
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.networkError(ctx, err)
	}
	return response, nil
}

func (c *client) unreachable(reason any) error {
	return fmt.Errorf("%s %w (%v)", c.endpoint.Host, errUnreachable, reason)
}

// timeoutError is the cause of a context that ended because the server was silent.
func (c *client) timeoutError(limit timeout) error {
	reason := fmt.Sprintf("it was silent for %v", limit.Duration)
	if limit.variable != "" {
		reason += fmt.Sprintf("; %s sets that limit", limit.variable)
	}
	return c.unreachable(reason)
}

// networkError classifies a failed request: a timeout or a network failure is errUnreachable, a cancellation is not.
func (c *client) networkError(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); errors.Is(cause, errUnreachable) {
		return cause
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // The address may hold a signature, which does not belong in a message.
	}
	return c.unreachable(err)
}

// head returns the answer about a file, with its body closed. It asks again while the server says that it is busy,
// and returns any other status. It does not wait for a network that is down, so that the cache can be used at once.
func (c *client) head(ctx context.Context, address string) (*http.Response, error) {
	for failures := 1; ; failures++ {
		response, err := c.headOnce(ctx, address)
		if err != nil || !isBusy(response.StatusCode) {
			return response, err
		}
		if err := backOff(ctx, failures, c.statusError(response)); err != nil {
			return nil, err
		}
	}
}

func (c *client) headOnce(ctx context.Context, address string) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.headTimeout.Duration, c.timeoutError(c.headTimeout))
	defer cancel()
	response, err := c.send(ctx, http.MethodHead, address, 0)
	if err != nil {
		return nil, err
	}
	_ = response.Body.Close()
	return response, nil
}

// header returns a header of a response, or of the latest of the redirects before it that has one.
func header(response *http.Response, name string) string {
	for ; response != nil; response = response.Request.Response {
		if value := response.Header.Get(name); value != "" {
			return value
		}
	}
	return ""
}

// commit returns the commit that a revision stands for.
func (c *client) commit(ctx context.Context, model, revision string) (string, error) {
	response, err := c.head(ctx, c.fileURL(model, revision, probeFile))
	if err != nil {
		return "", err
	}
	commit := header(response, "X-Repo-Commit")
	err = c.statusError(response)
	_, isAbsent := errors.AsType[absentError](err)
	switch {
	case err != nil && !isAbsent:
		return "", err
	case isAbsent && commit == "":
		return "", fmt.Errorf("%s has no such model or revision; check the spelling", c.endpoint.Host)
	case !isCommit(commit):
		// A network's sign-in page answers in this way.
		return "", c.unreachable("the answer names no commit; check HF_ENDPOINT and any proxy")
	case isCommit(revision) && commit != revision:
		return "", fmt.Errorf("%s answered with another commit, %s", c.endpoint.Host, commit)
	}
	return commit, nil
}

func (c *client) describe(ctx context.Context, model, commit, file string) (remoteFile, error) {
	address := c.fileURL(model, commit, file)
	response, err := c.head(ctx, address)
	if err != nil {
		return remoteFile{}, err
	}
	if err := c.statusError(response); err != nil {
		return remoteFile{}, err
	}
	if answered := header(response, "X-Repo-Commit"); answered != "" && answered != commit {
		return remoteFile{}, fmt.Errorf("%s answered with another commit, %.64q", c.endpoint.Host, answered)
	}
	etag := cmp.Or(header(response, "X-Linked-Etag"), response.Header.Get("Etag"))
	hash := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	if !isHash(hash) {
		return remoteFile{}, fmt.Errorf("%s gives the ETag %.80q, which is no hash to check the file with; "+
			"check HF_ENDPOINT and any proxy", c.endpoint.Host, etag)
	}
	length := cmp.Or(response.Header.Get("X-Linked-Size"), response.Header.Get("Content-Length"))
	size, err := strconv.ParseInt(length, 10, 64)
	if err != nil || size < 0 {
		return remoteFile{}, fmt.Errorf("%s gives no size for it; check HF_ENDPOINT and any proxy", c.endpoint.Host)
	}
	return remoteFile{url: address, hash: hash, size: size}, nil
}

// statusError explains an answer that is a refusal or a failure. It is nil for any other.
func (c *client) statusError(response *http.Response) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	if status < http.StatusBadRequest {
		return nil
	}
	host, answer := response.Request.URL.Host, describeStatus(response)
	tokenAdvice := "set HF_TOKEN to a token that may read it"
	if c.insecure {
		tokenAdvice = "give HF_ENDPOINT an https address, as no token is sent without encryption"
	}
	if c.token != "" {
		tokenAdvice = "check that your token is valid and may read it"
	}
	switch {
	case code == "GatedRepo":
		return fmt.Errorf("the model is gated; accept its terms on its page at %s, and %s", host, tokenAdvice)
	case code == "RevisionNotFound":
		return errors.New("the model has no such revision; name a branch, a tag or a commit after the @")
	case code == "RepoNotFound" || status == http.StatusUnauthorized:
		// The hub does not reveal whether a private model exists.
		return fmt.Errorf("%s has no such model, or it is private (%s); check the spelling, or %s",
			host, answer, tokenAdvice)
	case status == http.StatusNotFound:
		return absentError{confirmed: code == "EntryNotFound"}
	case status == http.StatusForbidden:
		return fmt.Errorf("%s refused it (%s); %s, or ask whoever runs your mirror or proxy", host, answer, tokenAdvice)
	case isBusy(status):
		return busyError{c.unreachable(answer), response.Header.Get("Retry-After")}
	}
	return fmt.Errorf("%s answered %s", host, answer)
}

func describeStatus(response *http.Response) string {
	answer := fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode))
	if message := response.Header.Get("X-Error-Message"); message != "" {
		answer += fmt.Sprintf(", %.300q", message)
	}
	return answer
}
