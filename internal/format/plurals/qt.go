package plurals

// qtHeaders gives the rules of the languages for which Qt's are not gettext's, or which headers lacks.
var qtHeaders = []headerRow{
	{"fa hu jv om su tr tt yo", oneForm},
	{"am ha km ku ky lb lo mg oc ps pt-PT si so tg tk uz xh zu", singularForOne},
	{"br fil hy pt ti tl wa", singularUpToOne},
	{"mi", "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);"},
	{"mk", "nplurals=3; plural=(n%10==1 ? 0 : n%10==2 ? 1 : 2);"},
	{"gd", "nplurals=4; plural=(n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3);"},
	{"mt", "nplurals=4; plural=(n==1 ? 0 : n==0 || n%100>=1 && n%100<=10 ? 1 : n%100>=11 && n%100<=19 ? 2 : 3);"},
	{"cy", "nplurals=5; plural=(n==0 ? 0 : n==1 ? 1 : n<=5 ? 2 : n==6 ? 3 : 4);"},
}

// InQt returns the forms of a language as Qt numbers them, or nil if they are unknown.
// Qt has rules of its own, and lrelease drops the forms that they lack.
func InQt(code string) []Form {
	header := findHeader(qtHeaders, code)
	if header == "" {
		header = HeaderOf(code)
	}
	forms, _ := Parse(header) // an unknown language has no header, and gets no forms
	return forms.List(code)
}
