package table

import (
	"syscall/js"

	"golang.org/x/text/language"
)

// namesOf asks the browser, since Go's own tables of names would make the download a fifth larger.
func namesOf(tag language.Tag) (names [2]string) {
	base, _ := tag.Base()
	options := map[string]any{"type": "language", "fallback": "none"}
	for i, locale := range []string{"en", base.String()} {
		namer := js.Global().Get("Intl").Get("DisplayNames").New(locale, options)
		if name := namer.Call("of", base.String()); name.Truthy() {
			names[i] = name.String()
		}
	}
	return names
}
