// Uses the page, in a frame the size of a phone, as a visitor does, and posts what it saw.
const frame = document.querySelector("iframe");
const find = (id) => frame.contentDocument.getElementById(id);
const texts = (id) => [...find(id).children].map((child) => child.textContent);
const tenses = () => [...find("verbs").children].map((button) => button.dataset.tense ?? "-").join(" ");
const seen = {};

async function until(holds) {
  while (!holds()) {
    await new Promise((go) => setTimeout(go, 20));
  }
}

async function settled() {
  await until(() => find("result")?.ariaBusy === "false");
  return find("translation").textContent;
}

function fill(id, text) {
  find(id).value = text;
  find(id).dispatchEvent(new Event("input"));
  return settled();
}

// edit replaces a range of the text through the browser's own editing, which can be undone.
function edit(start, end, text) {
  find("source").focus();
  find("source").setSelectionRange(start, end);
  frame.contentDocument.execCommand(text ? "insertText" : "delete", false, text);
  return settled();
}

function choose(verb, tense) {
  find("verbs").children[verb].click();
  [...find("menu").children].find((button) => button.textContent === tense).click();
  return settled();
}

function press(key) {
  frame.contentDocument.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

// drop drops a file on the page, and returns its row.
function drop(name, content) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new frame.contentWindow.File([content], name));
  frame.contentDocument.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  return find("files").lastElementChild;
}

function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.top >= 0 && box.bottom <= frame.contentWindow.innerHeight;
}

const said = "Yesterday she said. ";

async function useTenses() {
  await settled();
  seen.pair = [...texts("from"), ...texts("to")];
  await fill("source", `${said}\n`.repeat(300));
  seen.error = [find("error").textContent, isInView(find("error"))];
  await fill("source", said + said.trim());
  await fill("key", "secret");
  await choose(0, "imparfait");
  seen.chosen = await choose(1, "passé composé");

  // The choices stay with their verbs, even if the same words are typed before them, or a verb is deleted and restored.
  await edit(0, 0, said);
  seen.afterTyping = tenses();
  await edit(said.length, 2 * said.length, "");
  seen.afterDeleting = tenses();
  frame.contentDocument.execCommand("undo");
  await settled();
  seen.afterUndo = tenses();
  const markup = `<img src="/elsewhere" onerror="${"x".repeat(200)}">😀\n\n`;
  seen.moved = (await edit(0, said.length, markup)).replace(/x+/, "x");
  seen.elements = frame.contentDocument.querySelectorAll("img").length;

  // While the server is down, the old translation is marked as old. The page recovers by itself.
  await fetch("/down?for=true");
  const recovered = choose(find("verbs").children.length - 1, "futur");
  await until(() => find("status").textContent.includes("again") && isInView(find("status")));
  seen.whileDown = [find("status").textContent, find("result").ariaBusy];
  await fetch("/down?for=false");
  await recovered;
  const isMarked = find("translation").lastElementChild.matches(".flagged");
  seen.toCheck = [texts("checks").at(-1).includes("lacks a tense"), isMarked];

  find("verbs").children[0].click();
  const page = frame.contentDocument.documentElement;
  seen.fits = page.scrollWidth <= page.clientWidth;
  seen.styled = frame.contentWindow.getComputedStyle(find("menu")).display === "flex";

  const [text, choices] = [find("source").value, tenses()];
  await new Promise((go) => {
    frame.onload = go;
    frame.contentWindow.location.reload();
  });
  await settled();
  await fill("key", "secret");
  seen.survivesReload = find("source").value === text && tenses() === choices;
  find("swap").click();
  seen.noWayBack = find("error").textContent;
}

// The keyboard chooses an alternative for the second sentence.
async function useAlternatives() {
  find("to").value = "de";
  find("to").dispatchEvent(new Event("change"));
  await fill("source", "s1 s2.\n\ns3 s4.");
  const before = texts("translation");
  find("translation").children[0].focus();
  press("ArrowDown");
  press("Enter");
  await until(() => find("alternatives").querySelectorAll("button").length > 1);
  const [original, other] = [find("original").textContent, texts("alternatives")[1]];
  const inView = isInView(find("alternatives").lastChild);
  find("alternatives").children[1].click();
  const replacesOne = other !== before[1] && texts("translation").join() === [before[0], other].join();
  const edited = await edit(0, 0, "s5.\n\n");
  let copied;
  frame.contentWindow.navigator.clipboard.writeText = async (text) => (copied = text);
  find("copy").click();
  seen.alternative = { original, inView, replacesOne, survivesEdit: edited.endsWith(other), copied: copied === edited };
}

async function useGlossaryAndSwap() {
  find("glossary-toggle").click();
  await fill("terms", "s1 = <Maus>\ns2");
  seen.glossaryFault = find("error").textContent;
  const translation = await fill("terms", 's1 = Maus\n\n"s2","Hund, der"');
  seen.glossary = [find("glossary-toggle").textContent, /Maus/.test(translation) && /Hund, der/.test(translation)];
  const text = find("source").value;
  find("swap").click();
  const there = [find("from").value, find("to").value, find("source").value === translation];
  const glossary = find("glossary-toggle").textContent;
  find("swap").click();
  seen.swapped = [...there, glossary, find("source").value === text];
}

async function useFiles() {
  const hasEnded = (row) => row.querySelector("progress").hidden;
  const good = drop("<i>a.txt", "s1 s7\n");
  await until(() => hasEnded(good));
  const bad = drop("a.json", '{"a": ]');
  await until(() => hasEnded(bad));
  const link = good.querySelector("a");
  const saved = await (await fetch(link.href)).text();
  seen.file = [link.download, good.querySelector("span").textContent, saved.includes("Maus")];
  seen.badFile = [bad.querySelector("span").textContent.startsWith("a.json:1:"), isInView(bad)];
  const long = drop("long.txt", "s1 s2 s3 s4 s5 s6 s7 s8 s9.\n\n".repeat(49_000));
  await until(() => /Translating|% translated/.test(long.textContent));
  [good, bad, long].forEach((row) => row.querySelector("button").click());
  seen.cancelled = find("files").children.length;
}

async function useFormality() {
  const select = (id, value) => {
    find(id).value = value;
    find(id).dispatchEvent(new Event("change"));
    return settled();
  };
  await settled();
  seen.forms = [await fill("source", "I love you."), await select("formality", "informal")];
  const row = drop("a.txt", "Close the door.\n");
  await until(() => row.querySelector("progress").hidden);
  seen.file = await (await fetch(row.querySelector("a").href)).text();
  const page = frame.contentDocument.documentElement;
  seen.fits = page.scrollWidth <= page.clientWidth && !find("formality").hidden;
  await select("to", "pt");
  seen.withoutIt = [find("formality").hidden, find("error").textContent];
}

const tours = { "": [useTenses, useAlternatives, useGlossaryAndSwap, useFiles], "#formality": [useFormality] };

try {
  for (const step of tours[location.hash]) {
    await step();
  }
  const loaded = frame.contentWindow.performance.getEntriesByType("resource").map((entry) => entry.name);
  seen.loadedElsewhere = loaded.filter((address) => !address.startsWith(`${location.origin}/`));
} catch (error) {
  seen.failure = error.stack;
}
await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
