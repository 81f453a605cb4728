package calendar

import (
	"strings"
	"testing"
)

func TestListsOfDaysAndMonths(t *testing.T) {
	const year = "January February March April May June July August September October November December"
	for _, c := range []struct {
		texts, from, to string
		inDate          bool
		want            string // the start of the names
	}{
		{"Mon Tues. Wed Thurs Fri Sat Sun", "", "pt-BR", false, "Monday=seg. Tuesday=ter. Wednesday=qua."},
		{year, "en-GB", "ru", false, "January=январь February=февраль"},
		{year, "en", "ru", true, "January=января February=февраля"},
		{year, "en", "ja", true, "January=1月 February=2月"},
		{year, "en", "qaa", false, "January= February= "},
		{"lundi mardi mercredi jeudi vendredi samedi dimanche", "fr", "de", false, "lundi=Montag mardi=Dienstag"},
		{"Sun Moon Mars Mercury Jupiter Venus Saturn", "en", "fr", false, ""},
		{"Sun Sun Tue Wed Thu Fri Sat", "en", "fr", false, ""},
		{"Sat Sun", "en", "fr", false, ""},
	} {
		got := ""
		for _, name := range Translate(strings.Fields(c.texts), c.from, c.to, c.inDate) {
			got += name.Full + "=" + name.Translation + " "
		}
		if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s into %s: got %s", c.texts, c.to, got)
		}
	}
}

func TestEachLanguageRecognizesItsOwnNames(t *testing.T) {
	languages, _ := rows()
	for _, lang := range languages {
		for column, first := range map[int]string{days: "Sunday", months: "January"} {
			names := Translate(namesOf(lang, column), lang, "en", false)
			if names == nil || names[0].Translation != first {
				t.Errorf("%s: got %v", lang, names)
			}
		}
	}
}
