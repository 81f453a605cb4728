//go:build !js

package table

import (
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

func namesOf(tag language.Tag) [2]string {
	return [2]string{display.English.Languages().Name(tag), display.Self.Name(tag)}
}
