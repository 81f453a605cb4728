package server

import (
	"cmp"
	"embed"
	"net/http"
	"path"
)

//go:embed page
var pageFiles embed.FS

// pageTypes is fixed, since the system's table of types may have none for scripts, or a wrong one.
var pageTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

// pagePolicy lets a browser load and run nothing but the page's own files, and lets no script turn text into markup.
const pagePolicy = "default-src 'none'; connect-src 'self'; script-src 'self'; style-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'"

// pageFile answers with the page, or with its style or one of its modules.
func pageFile(r *http.Request) (any, error) {
	name := cmp.Or(r.PathValue("name"), "index.html")
	content, err := pageFiles.ReadFile("page/" + name)
	if err != nil {
		return nil, errNoRoute
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", pageTypes[path.Ext(name)]+"; charset=utf-8")
		w.Header().Set("Content-Security-Policy", pagePolicy)
		_, _ = w.Write(content)
	}), nil
}
