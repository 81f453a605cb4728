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

function isInView(id) {
  const box = find(id).getBoundingClientRect();
  return box.height > 0 && box.top >= 0 && box.bottom <= frame.contentWindow.innerHeight;
}

const said = "Yesterday she said. ";

try {
  await settled();
  seen.pair = [...texts("from"), ...texts("to")];
  await fill("source", `${said}\n`.repeat(300));
  seen.error = [find("error").textContent, isInView("error")];
  await fill("source", said + said.trim());
  await fill("key", "secret");
  seen.hasAlternatives = texts("alternatives").length > 0;
  seen.hasConfidence = /^Confidence: \d+%$/.test(find("confidence").textContent);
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
  await until(() => find("status").textContent.includes("again") && isInView("status"));
  seen.whileDown = [find("status").textContent, find("result").ariaBusy];
  await fetch("/down?for=false");
  await recovered;
  seen.warnings = texts("warnings").filter((warning) => warning.includes("tense"));

  find("verbs").children[0].click();
  const page = frame.contentDocument.documentElement;
  seen.fits = page.scrollWidth <= page.clientWidth;
  seen.styled = frame.contentWindow.getComputedStyle(find("menu")).display === "flex";
  const loaded = frame.contentWindow.performance.getEntriesByType("resource");
  seen.loaded = [...new Set(loaded.map((entry) => entry.name.replace(location.origin, "")))].sort();

  const [text, choices] = [find("source").value, tenses()];
  await new Promise((go) => {
    frame.onload = go;
    frame.contentWindow.location.reload();
  });
  await settled();
  await fill("key", "secret");
  seen.survivesReload = find("source").value === text && tenses() === choices;
} catch (error) {
  seen.failure = String(error);
}
await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
