package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/parse"
)

var htmlSegmentCases = []struct {
	page string
	want []string
}{
	{"<!DOCTYPE html><title>A &amp; B</title><p>One\n   line.<p>Two", []string{"A & B", "One line.", "Two"}},
	{`Click <A HREF=x>the <b>big</b> one</A>.`, []string{`Click ‹<A HREF=x>›the ‹<b>›big‹</b>› one‹</A>›.`}},
	{"<code>ls <b>-l</b></code> lists", []string{"‹<code>ls <b>-l</b></code>› lists"}},
	{"<li> <a href=x><i class=icon></i> Home</a> | <a href=y>Help</a>", []string{"Home", "Help"}},
	{"<label>Name</label> <input> <label>Password</label>", []string{"Name", "Password"}},
	{"<pre>a</pre><script>b<p>c</script><style>d</style><template><p>e</template><!-- f -->", nil},
	{"An <svg><title>a</title><path/></svg> icon", []string{"An ‹<svg><title>a</title><path/></svg>› icon"}},
	{"<p translate=no>a<p>b<ul><li class='x notranslate'>c<ul><li>d</ul>e<li>f", []string{"b", "f"}},
	{"<tr translate=NO><td>a<td>b <i translate=yes>c</i><tr><td>d", []string{"c", "d"}},
	{"<p><code>a<p>b</code>c", []string{"c"}},
	{"a <b>b <i>c</b> d</i> e", []string{"a", "b", "c", "d", "e"}},
	{"Caf&eacute; &copy; it&#8217;s hy&shy;phen", []string{"Café ‹&copy;› it’s hyphen"}},
	{"Main Street<br>Leeds, and<br>\nmore", []string{"Main Street", "Leeds, and ‹<br>› more"}},
	{`See <img alt="a cat" src=c> here`, []string{`See ‹<img alt="a cat" src=c>› here`, "a cat"}},
	{`<meta content='About' name=Description><meta name=x content=y><img translate=no alt=z>`, []string{"About"}},
	{`<textarea placeholder=Name>kept</textarea><noscript><p>Enable it</p></noscript>`, []string{"Name", "Enable it"}},
}

func TestHTMLSegments(t *testing.T) {
	for _, c := range htmlSegmentCases {
		d := mustParse(t, "a.html", c.page)
		if got := markedSegments(d); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.page, got, c.want)
		}
	}
}

func TestHTMLTranslationsAreEscapedAndKeepTheirNesting(t *testing.T) {
	for _, c := range []struct{ page, translation, want string }{
		{"<p>\n a\n b\n</p>", "<x> & y\u00a0!", "<p>\n &lt;x&gt; &amp; y&nbsp;!\n</p>"},
		{`<img alt=a>`, `l'"x"`, `<img alt="l'&quot;x&quot;">`},
		{`<img alt='a'>`, `l'"x"`, `<img alt='l&#39;"x"'>`},
		{"<i>a</i> b <b>c</b>", "③x④ y ①z②", "<b>x</b> y <i>z</i>"},
		{"<a id=1>a</a> or <a id=2>b</a>", "①x③y④②", "<a id=1>x</a> <a id=2>y</a>"},
		{"a <?if?> b <?end?> c", "x ② y ① z", "x <?if?> y <?end?> z"},
		{"<meta charset=latin1>caf\xe9", "é日", "<meta charset=latin1>\xe9&#26085;"},
	} {
		if got := renderWith(t, mustParse(t, "a.html", c.page), following(c.translation)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.page, got, c.want)
		}
	}
}

func TestHTMLAttributesOfInlineTagsAreTranslated(t *testing.T) {
	d := mustParse(t, "a.html", `See <a href="x" title="a tip">this <img alt="a cat"></a>.`)
	want := `SEE <a href="x" title="A TIP">THIS <img alt="A CAT"></a>.`
	if got := renderWith(t, d, capitals); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHTMLKeepsItsTree(t *testing.T) {
	pieces := strings.Split(`one |two | three|&amp;|&lt;|<p>|</p>|<div>|</div>|<ul><li>|<li>|</ul>|<table><tr><td>|`+
		`<td>|</table>|<b>|</b>|<i>|</i>|<b>x</b>|<i>y <u>z</u></i>|<a href=1>|</a>|<a href=2 title="t">link</a>|`+
		`<br>|<img alt=cat>|<code>c</code>|<span translate=no>n</span>|<p translate=no>|<pre>k</pre>|<h1>|</h1>|`+
		`<svg><text>s</text></svg>|<script>a<b</script>`, "|")
	random := rand.New(rand.NewPCG(1, 0))
	for seed := range uint64(3000) {
		page := "<!DOCTYPE html><body>" + randomJoin(random, pieces, 14)
		got := renderWith(t, mustParse(t, "a.html", page), reckless(seed))
		if pageTree(t, got) != pageTree(t, page) {
			t.Errorf("seed %d: %q became %q", seed, page, got)
		}
	}
}

func TestHTMLNestingIsLimited(t *testing.T) {
	wantParseError(t, "a.html", "\n"+strings.Repeat("<div>", parse.MaxDepth+1), "a.html:2: nested more than")
	// Omitted end tags are no nesting.
	d := mustParse(t, "a.html", strings.Repeat("<p><font><a name=x>a<li>b<dt>c</dt></li>", 2*parse.MaxDepth))
	if len(d.Segments) != 6*parse.MaxDepth {
		t.Errorf("got %d segments", len(d.Segments))
	}
}

func FuzzHTML(f *testing.F) {
	for _, c := range htmlSegmentCases {
		f.Add(c.page)
	}
	f.Add(`<html lang=en><a {% if a %}title="b {{ c }}"{% endif %}>d <%= e %> \(f\)</a><option>g<?php h`)
	fuzzInPlace(f, "a.html")
}
