// Uses the page, in a frame as wide as a phone, as a visitor does, and posts what it saw.
const frame = document.querySelector("iframe");
const find = (id) => frame.contentDocument.getElementById(id);
const texts = (id) => [...find(id).children].map((child) => child.textContent);
const seen = {};

async function until(holds) {
  while (!holds()) {
    await new Promise((go) => setTimeout(go, 20));
  }
}

function type(id, text) {
  find(id).value = text;
  find(id).dispatchEvent(new Event("input"));
}

async function choose(verb, tense) {
  find("verbs").children[verb].click();
  [...find("menu").children].find((button) => button.textContent === tense).click();
  await until(() => find("result").ariaBusy === "false");
  return find("translation").textContent;
}

try {
  await until(() => find("result")?.ariaBusy === "false");
  seen.pair = texts("pair")[0];
  type("source", "Yesterday she said. Yesterday she said.");
  await until(() => find("error").textContent);
  seen.error = find("error").textContent;
  type("key", "secret");
  await until(() => find("translation").textContent);
  seen.hasAlternatives = texts("alternatives").length > 0;
  await choose(0, "imparfait");
  seen.chosen = await choose(1, "passé composé");

  // The choices stay with their verbs when text comes before them.
  type("source", `<img src="/elsewhere" onerror="${"x".repeat(200)}">😀\n${find("source").value}`);
  await until(() => find("translation").textContent.includes("😀"));
  seen.moved = find("translation").textContent.replace(/x+/, "x");
  seen.elements = frame.contentDocument.querySelectorAll("img").length;
  await choose(find("verbs").children.length - 1, "futur");
  seen.warnings = texts("warnings").filter((warning) => warning.includes("tense"));
  find("verbs").children[0].click();
  const page = frame.contentDocument.documentElement;
  seen.fits = page.scrollWidth <= page.clientWidth;
  seen.styled = frame.contentWindow.getComputedStyle(find("menu")).display === "flex";
  const loaded = frame.contentWindow.performance.getEntriesByType("resource");
  seen.loaded = [...new Set(loaded.map((entry) => entry.name.replace(location.origin, "")))].sort();
} catch (error) {
  seen.failure = String(error);
}
await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
