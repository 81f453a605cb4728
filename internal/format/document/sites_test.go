package document

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// expectCapitals checks pairs of a file and its translation into capitals, in which all that stays is in lower case.
func expectCapitals(t *testing.T, name string, cases ...string) {
	t.Helper()
	for c := range slices.Chunk(cases, 2) {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			file, want := strings.ReplaceAll(c[0], "\n", lineEnd), strings.ReplaceAll(c[1], "\n", lineEnd)
			if got := renderWith(t, mustParse(t, name, file), capitals); got != want {
				t.Errorf("%q:\ngot  %q\nwant %q", file, got, want)
			}
		}
	}
}

// expectOnly is expectCapitals for files in which «and» enclose all that is translated.
func expectOnly(t *testing.T, name string, files ...string) {
	t.Helper()
	marked := regexp.MustCompile(`«[^»]*»`)
	unmark := strings.NewReplacer("«", "", "»", "").Replace
	for _, file := range files {
		expectCapitals(t, name, unmark(file), unmark(marked.ReplaceAllStringFunc(file, strings.ToUpper)))
	}
}

// expectOmission checks that a file comes back with one text counted, on the given line.
func expectOmission(t *testing.T, name, file string, line int, reason string) {
	t.Helper()
	d := mustParse(t, name, file)
	if len(d.Omissions) != 1 || d.Omissions[0].Line != line || !strings.Contains(d.Omissions[0].Reason, reason) {
		t.Errorf("%q: got the omissions %v", file, d.Omissions)
	}
}

func TestTemplatesInHTMLStay(t *testing.T) {
	expectOnly(t, "a.html",
		`<p>«Hello» <%= user.name %>, «and» <?php echo $user->name; ?>.`,
		`{% if n > 1 %}«many»{% elif n < 0 %}«none»{% else %}«one»{% endif %}`,
		`<a href="{{ url("a b") }}" {% if n > 1 %}title="«more»"{% endif %}>«next»</a>`,
		`<img alt="«photo of» {{ name|default("a > b") }}">{# a <b>note</b> #}`,
		`{{#each items}}«item» {{{ name }}}{{else}}«none»{{/each}}{{!-- a }} b --}}`,
		`{{ range .pages }}«page» {{ f({'a': {'b': c}}) }}{{ end }}`,
		"<?php\nif ($a < $b) { echo \"<p>text\"; }\n?>\n«after» <?php echo 'no end';",
		`{% block bodyclass %}wide dark{% endblock %}{% block title %}«home»{% endblock %}`,
		`{% comment %}old text{% endcomment %}«file»{% if n > 1 %}s{% endif %}`,
		`<style>@media print{#a{color:red}}</style>«text»<script>if(a){{b}</script>«more» {{ c }}`,
		"@if (user.age > 1) {\n«adult»\n} @else {\n«child»\n}\n",
		`«the area» \(\pi r^2 < a\) «or» $$a_b > c$$.`,
		`{% macro query() %}?next={{ page }}{% endmacro %}`,
		`<img alt="«a» {{< b title="c" >}} «d»">`,
		`<{{ tag }} class="a">«text»</{{ tag }}>`,
	)
	expectOnly(t, "page.html.j2", `«hello» {{ name }}`)
	d := mustParse(t, "a.html", "Your {% if paid %}paid{% else %}free{% endif %} account, {{ name }}, is ready")
	want := []string{"Your", "paid", "free", "account, ‹{{ name }}›, is ready"}
	if got := markedSegments(d); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPageKeepsWhatItsFormsAndIconsNeed(t *testing.T) {
	expectOnly(t, "a.html",
		`<meta property="og:title" content="«home»"><meta property="og:type" content="website">`,
		`<input type="submit" value="«send»"><input type="text" value="data"><optgroup label="«sizes»">`,
		`<i class="material-icons">home</i> «start» <mat-icon>search</mat-icon>`,
		`<html>«read in» <a lang="fr">français</a> <a lang="en" hreflang="en">english</a>`,
		`<option value="s">«small»</option>`,
	)
	expectCapitals(t, "a.html",
		`<html lang="en-US"><body lang=en>text`, `<html lang="fr"><body lang=fr>TEXT`,
		`<html lang="{{ lang }}">text`, `<html lang="{{ lang }}">TEXT`,
		"<select><option>small\n \"s\"<option selected>large</select>",
		`<select><option value="small &quot;s&quot;">SMALL "S"<option selected value="large">LARGE</select>`,
	)
	expectOmission(t, "a.html", "\n"+`<input type=submit name=action value="Save">`, 2, "as its value")
	expectOmission(t, "a.html", `<option>{{ n }} items</option>`, 1, "as its value")
	d := testenv.Must(parseAs("a.html", []byte(`<html lang=en>a`), Options{SourceLang: "en", TargetLang: "ar"}))
	if got := renderWith(t, d, capitals); got != `<html lang=ar dir="rtl">A` || d.SourceLang != "en" {
		t.Errorf("got %q from %q", got, d.SourceLang)
	}
}

var siteMarkdown = []string{
	// Hugo and Jekyll.
	`«see» [«next»]({{< relref "next.md" >}}) «and the» [«guide»]({{ site.url }}/a) [«too»]({% link a_b.md %}).`,
	"«before»\n{{< highlight go >}}\nfunc main() {\n\n\tprint(\"a b\")\n}\n{{< /highlight >}}\n«after»\n",
	"{% highlight ruby %}\nputs *a*\n{% endhighlight %}\n",
	"{{% note %}}\n«some» **«text»**\n{{% /note %}}\n{{< figure src=\"a\"\n  alt=\"«b c»\" >}}\n«more»\n",
	"«use» {{< kbd a >}} «or» {% raw %}{{ a_b }} text{% endraw %} «here».",
	"| «head» |\n|-|\n{% for a in b %}\n| «cell» | «other» |\n| «next» | {{ a | b }} |\n{% endfor %}\n",
	"«text»\n{: .warning }\n\n[«go»](u){: .button } «now» *«fast»*{ #id }",
	"`{{ a` «prose» `b }}` «and» `$a` «or» `b$`",
	"{{< code-toggle >}}\nplain words\n{{< /code >}}\n«after»\n{{< run >}}\n$ make all\n{{< /run >}}\n",
	`«see» [«this»](u "«a title»") {% include note.html title="«mind»" type="a b" %}`,
	// Mathematics.
	`«the area is» $A = \pi r^2$, «or» $a_b*c*d$ «and» \(x_i\).`,
	"«then»\n$$\n\\text{area} = a\n- b\n$$\n«holds»\n\n\\begin{align}\nfoo &= bar\n\\end{align}\n",
	`«it costs $5 and then $20, or 6 in US$ today».`,
	// MkDocs.
	"!!! note \"«the title»\"\n    «the body»\n\n    ```\n    code\n    ```\n\n        more code\n«after»\n",
	"???+ tip inline end\n\n\t«body»\n\n=== \"«first tab»\"\n\n    - «item»\n\n    !!! note\n        «deep»\n",
	"«term»\n: «meaning»\n\n«other»\n\n:   «second»\n\n    «third»\n",
	"::: package.module\n    options:\n      show: true\n\n[TOC]\n\n--8<-- \"file.md\"\n\n*[html]: «a language»\n",
	"«press» ++ctrl+alt++ «to see» ==«marked»== [«the class»][pkg.name] :material-check:{ .big }",
	"<div class=\"grid\" markdown>\n«some» `code` **«text»**\n</div>\n",
	"/// note | «title»\n«body»\n///\n",
	"1. :«wave»: «hello»\n",
	// Docusaurus.
	":::warning\n«text».\n:::\n\n:::tip[«a title»]\n«more»\n:::\n\n:::note «other title»\n",
	"import Tabs from '@theme/Tabs';\nimport {\n  a,\n} from 'b';\n\n«import the file from disk».\n",
	// Obsidian.
	"«see» [[project plan]], ![[a_b.png]] «and» [[a|b c]] %%a comment%% «too» ^block-1\n",
	"> [!info]- «a title»\n> «the body»\n",
	// Plugins that nmtx does not know.
	"«as in» [@«doe»] «and» [1], «about» ~5 * 2",
}

func TestTheSyntaxOfSiteGeneratorsStays(t *testing.T) { expectOnly(t, "a.md", siteMarkdown...) }

func TestMDXHasMarkdownInsideItsComponents(t *testing.T) {
	expectOnly(t, "a.mdx",
		"export const A = ({b}) => {\n\n  return <b>text</b>;\n};\n\n«hello» {props.name + ' a'} {/* note */}\n",
		"<Tabs\n  values={[{label: 'a b'}]}>\n  <TabItem value=\"a\" label=\"«apple»\">\n    «some» `code`\n\n"+
			"    ```js\n    let a = {\n    ```\n  </TabItem>\n"+
			"  <TabItem>«one»</TabItem>\n  <TabItem>«two»</TabItem>\n</Tabs>\n",
		"«a» <Badge color={{a: 'b'}}>«new»</Badge> «word» \\{«c»\\}\n",
		strings.Repeat("<Figure />\n\n", 300)+"«end»",
	)
}

func TestFrontMatterHasItsTextsTranslated(t *testing.T) {
	expectCapitals(t, "a.md",
		"---\ntitle: it's here # note\nlayout: post\ndescription: >\n  one\n  two\nmenu:\n  title: a\n---\n",
		"---\ntitle: \"IT'S HERE\" # note\nlayout: post\ndescription: \"ONE TWO\"\nmenu:\n  title: a\n---\n",
		"+++\ntitle = 'say \"a\"'\nslug = \"b\"\n[x]\ntitle = \"c\"\n+++\n",
		"+++\ntitle = \"SAY \\\"A\\\"\"\nslug = \"b\"\n[x]\ntitle = \"c\"\n+++\n",
		"{\n  \"title\": \"a\",\n  \"type\": \"b\"\n}\ntext\n", "{\n  \"title\": \"A\",\n  \"type\": \"b\"\n}\nTEXT\n",
		"\n---\ndate: 1\ntitle: a\n---\n", "\n---\ndate: 1\ntitle: \"A\"\n---\n",
		"---\ntitle:\nsummary: 12\n---\nb", "---\ntitle:\nsummary: 12\n---\nB",
	)
	expectOnly(t, "a.html", "---\nlayout: post\ntitle: \"«a»\"\n---\n«text»", "---\n---\n«text»")
	expectOmission(t, "a.md", "---\na: b\ntitle: c: d\n---\n", 3, "front matter")
}

func TestAHeadingKeepsItsAddress(t *testing.T) {
	const headings = "# Top\n\n## Set-up & `go_run`\n\n## Top\n\n## Own {#id}\n"
	for _, c := range []struct{ name, file, want string }{
		{"a.md", headings, "# x\n\n<a id=\"top\"></a>\n\n" +
			"## x`go_run`<a id=\"set-up--go_run\"></a><a id=\"set-up-go_run\"></a>\n\n" +
			"## x<a id=\"top-1\"></a><a id=\"top_1\"></a>\n\n## x {#id}\n"},
		{"content/a.md", "---\na: b\n---\n" + headings,
			"---\na: b\n---\n# x {#top}\n\n## x`go_run` {#set-up--go_run}\n\n## x {#top-1}\n\n## x {#id}\n"},
	} {
		got := renderWith(t, mustParse(t, c.name, c.file), func(source markup.Text) markup.Text {
			return following("x" + strings.Repeat("①", len(source.Marks)))(source)
		})
		if got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
	expectOmission(t, "a.md", "See [[#Next steps]].\n\n## Next steps\n", 3, "wiki link")
}

func TestThePlaceOfAPageTellsItsGenerator(t *testing.T) {
	for settings, want := range map[string]string{
		"hugo.toml": "## A {#a}", "config.toml": "## A {#a}", "mkdocs.yml": `## A<a id="a"></a>`,
	} {
		site := t.TempDir()
		page := filepath.Join(site, "content", "part.md")
		err := errors.Join(os.Mkdir(filepath.Dir(page), 0o700), os.WriteFile(page, []byte("## a"), 0o600),
			os.WriteFile(filepath.Join(site, settings), nil, 0o600))
		if err != nil {
			t.Fatal(err)
		}
		file := testenv.Must(lines.Open(page, ""))
		d := testenv.Must(ReadContext(t.Context(), file, "", englishToFrench))
		got := testenv.Must(RenderDraft(t.Context(), bytes.NewReader(draftOf(d, capitals))))
		if err := file.Close(); err != nil || string(got.Data) != want {
			t.Errorf("%s: got %q, %v", settings, got.Data, err)
		}
	}
}

func TestALinkThatAnotherFileOfASiteMayDefineKeepsItsWords(t *testing.T) {
	const page = "see [the log] and [own link] or [this one](u)\n\n[own link]: u\n"
	d := testenv.Must(parseAs("a.md", []byte(page), Options{Generator: parse.Hugo}))
	want := "SEE [the log] AND [OWN LINK][own link] OR [THIS ONE](u)\n\n[own link]: u\n"
	if got := renderWith(t, d, capitals); got != want || len(d.Omissions) != 1 {
		t.Errorf("got %q, %v", got, d.Omissions)
	}
}

func TestWhatMayBeCodeIsKeptAndCounted(t *testing.T) {
	expectOmission(t, "a.md", "<details>\nRun\n```\nmake all\n```\n</details>\n", 1, "holds code")
	expectOmission(t, "a.md", "{{< note />}}\n\n    This is the rest of the item.\n", 3, "indented")
	expectOmission(t, "a.md", "{{< run >}}\n$ make all\n{{< /run >}}\n", 1, "looks like code")
	expectOmission(t, "a.html", "{% block extra_class %}one two three{% endblock %}", 1, "setting")
}

func TestNoTranslationChangesTheSyntaxOfASite(t *testing.T) {
	syntax := regexp.MustCompile(
		`\{\{[^{}\x60]*\}\}|\{%[^{}]*%\}|\[\[[a-z].*?\]\]|(?m:^ *(?::::|!!!|\?\?\?\+|=== "|/// ))`)
	texts := regexp.MustCompile(`(?:alt|title)="[^"]*"`)
	found := func(file string) []string {
		return slices.Sorted(slices.Values(syntax.FindAllString(texts.ReplaceAllString(file, ""), -1)))
	}
	for _, file := range siteMarkdown {
		file = strings.NewReplacer("«", "", "»", "").Replace(file)
		d := mustParse(t, "a.md", file)
		for seed := range uint64(30) {
			if got := renderWith(t, d, reckless(seed)); !slices.Equal(found(got), found(file)) {
				t.Errorf("seed %d: %q became %q", seed, file, got)
			}
		}
	}
}

func TestJumbledSyntaxKeepsItsTags(t *testing.T) {
	pieces := strings.Split("word |two words|\n|\n|\n\n|\n    |\n\t|\r\n|\r| |# |- |> |: |!!! a \"|\"|:::a |=== \"|"+
		"---\n|title: |{{ a }}|{% if a %}|{% endif %}|{{< a >}}|{{< /a >}}|{{|}}|{|}|{: .a}|{#a}|$|$$|\\(|\\)|\\|"+
		"[|]|](u)|[[|]]|[^1]|[a]: u|`|```|*|==|~|<a>|</a>|<A b={c}|>|<p markdown>|<img alt=|<option>|<html lang=en>|"+
		"import a from 'b'|<?php |?>|&|%%|\n=\n|[!a] ", "|")
	pieces = append(pieces, "|", "\n|-|\n")
	random := rand.New(rand.NewPCG(4, 0))
	for seed := range uint64(9000) {
		name, file := []string{"a.md", "a.mdx", "a.html"}[seed%3], randomJoin(random, pieces, 16)
		got := renderWith(t, mustParse(t, name, file), reckless(seed))
		for _, tag := range []string{"{{ a }}", "{% if a %}", "{{< a >}}"} {
			if strings.Count(got, tag) < strings.Count(file, tag) && !strings.Contains(file, "title: ") {
				t.Errorf("%s, seed %d: %q became %q", name, seed, file, got)
			}
		}
	}
}
