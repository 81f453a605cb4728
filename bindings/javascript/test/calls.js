// The checks that Node and a browser must both pass, with the tiny models of cli/testdata/formats.

export const [WATER, EAU] = ["I drink water.", "Je bois de l'eau."];
export const [CAT, CHAT] = ["Where is the cat?", "Où est le chat ?"];
export const ENDLESS = Array.from({ length: 30000 }, (_, i) => `${WATER} ${i}`);

function same(got, want) {
  if (JSON.stringify(got) !== JSON.stringify(want)) throw new Error(`got ${JSON.stringify(got)}, want ${want}`);
}

async function fails(call, pattern) {
  const outcome = await call.then(() => "no error", String);
  if (!pattern.test(outcome)) throw new Error(`got ${outcome}, want ${pattern}`);
}

/** Returns the checks by name. formats is the URL of the models' folder, and read returns the bytes at a URL. */
export function checks(Translator, formats, read) {
  const model = new URL("2/model.onnx", formats);
  const translator = new Translator(model);
  return {
    async "each text gets its translation"() {
      const texts = [WATER, "", `\ufeff${CAT}\r\n\r\n${WATER}`, "12 + 3"];
      same(await translator.translate(texts), [EAU, "", `${CHAT}\n\n${EAU}`, "12 + 3"]);
      same(await translator.translate([]), []);
      same(await translator.languages(), ["en", "fr"]);
    },
    async "a model may be bytes, and close waits for the calls that have begun"() {
      const own = new Translator(await read(new URL("2/int8.onnx", formats)), { beam: 1 });
      same(await Promise.all([own.translate([WATER]), own.translate([CAT]), own.close()]), [[EAU], [CHAT], null]);
      await fails(own.translate([WATER]), /closed/);
    },
    async "a model of words keeps placeholders, and follows a glossary"() {
      const glossary = new URL("../../../bindings/javascript/test/terms.tsv", formats);
      const own = new Translator(new URL("1/model.onnx", formats), { glossary });
      const [text, term] = await own.translate(["The cat sees {{user}}.", "water"]);
      same([text.includes("{{user}}"), term], [true, "H2O"]);
      await own.close();
    },
    async "a memory may be a file"() {
      const memory = [new URL("../../../bindings/javascript/test/terms.tsv", formats)];
      const own = new Translator(model, { memory });
      same((await own.translateDetailed(["water"])).map((t) => [t.text, t.origin]), [["H2O", "memory"]]);
      await own.close();
    },
    async "a call has its own options"() {
      const memory = [{ source: CAT, target: "Minou ?" }];
      const [best, approved] = await translator.translateDetailed([WATER, CAT], { nBest: 2, memory });
      same([best.text, best.flags, best.nBest[0].text, best.confidence > 0.5], [EAU, [], EAU, true]);
      same([approved.text, approved.origin], ["Minou ?", "memory"]);
      same(await translator.translate(["water"], { terms: { water: "H2O" } }), ["H2O"]);
      const [right, blank] = await translator.score([EAU, ""].map((reference) => ({ text: WATER, reference })));
      same([right.score > -5, blank.score === -Infinity], [true, true]);
    },
    async "a call chooses the form of address"() {
      const own = new Translator(new URL("3/formality.onnx", formats));
      const texts = ["I love you.", "Close the door."];
      same(await own.translate(texts), ["Je vous aime.", "Fermez la porte."]);
      same(await own.translate(texts, { formality: "informal", beam: 1 }), ["Je t'aime.", "Ferme la porte."]);
      await fails(own.translate(texts, { formality: "polite" }), /formality: "polite" is no form of address/);
      await own.close();
    },
    async "a document keeps what is not prose"() {
      const page = new TextEncoder().encode(`<p>${CAT}</p><pre>${CAT}</pre>`);
      const { content, summary } = await translator.translateDocument(page, "html");
      same([new TextDecoder().decode(content), summary.lines], [`<p>${CHAT}</p><pre>${CAT}</pre>`, 1]);
    },
    async "a long call lets a short one pass, and can be cancelled"() {
      const controller = new AbortController();
      const endless = translator.translate(ENDLESS, { signal: controller.signal });
      same(await translator.translate([WATER]), [EAU]);
      controller.abort();
      await fails(endless, /AbortError/);
      same(await translator.translate([CAT]), [CHAT]);
    },
    async "errors say what to do"() {
      await fails(translator.translate(WATER), /TypeError: texts is .* must be a list/);
      await fails(translator.translate([WATER, 7]), /TypeError: texts\[1\] is 7/);
      await fails(translator.translate([WATER], { nbest: 2 }), /TypeError: "nbest" is no option.*nBest/);
      await fails(translator.translate([WATER], { nBest: 2000 }), /nBest is 2000; it must be from 1 to 1000/);
      await fails(translator.translate([WATER], { beam: NaN }), /beam is NaN/);
      await fails(translator.translate(["a\0b"]), /NUL/);
      await fails(translator.translate(["a\ud800"]), /surrogate/);
      const whole = await read(new URL("3/model.onnx", formats));
      for (const [wrong, pattern] of [
        [new URL("none.onnx", formats), /none.onnx(: the server answers 404| does not exist)/],
        [whole.subarray(0, 5000), /cut short/],
        [whole.map((byte, i) => (i === whole.length - 1 ? byte ^ 1 : byte)), /checksum/],
      ]) {
        const own = new Translator(wrong);
        await fails(own.translate([WATER]), pattern);
        await own.close();
      }
    },
  };
}
