// Uses the package as a program in Node does. cli/packages_test.go runs it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Translator } from "nmtx";
import { CAT, CHAT, checks, EAU, ENDLESS, WATER } from "./calls.js";

const formats = new URL("../../../cli/testdata/formats/", import.meta.url);
const model = new URL("2/model.onnx", formats);
const onLinux = { skip: process.platform !== "linux" && "it looks for processes in /proc" };

for (const [name, check] of Object.entries(checks(Translator, formats, fs.promises.readFile))) test(name, check);

test("files are found in the working directory of the call", async (t) => {
  const translator = new Translator(model);
  await translator.translate([]);
  const [before, folder] = [process.cwd(), fs.mkdtempSync(`${tmpdir()}/nmtx-`)];
  t.after(() => {
    process.chdir(before);
    fs.rmSync(folder, { recursive: true });
  });
  process.chdir(folder);
  fs.writeFileSync("in.txt", `${WATER}\r\n${CAT}\r\n`);
  const shares = [];
  const summary = await translator.translateFiles("in.txt", "out.txt", { progress: (p) => shares.push(p.share) });
  assert.deepEqual([fs.readFileSync("out.txt", "utf8"), summary.lines, shares.at(-1)], [`${EAU}\n${CHAT}\n`, 2, 1]);
  await translator.close();
});

function statusOf(pid) {
  try {
    const [, , state, parent] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
    return { isRunning: state !== "Z", parent: Number(parent) };
  } catch {
    return { isRunning: false };
  }
}

const children = () => fs.readdirSync("/proc").map(Number).filter((pid) => statusOf(pid).parent === process.pid);

/** Returns a translator that has translated, and the id of its process. */
async function started() {
  const [before, translator] = [children(), new Translator(model)];
  await translator.translate([]);
  return { translator, pid: children().find((pid) => !before.includes(pid)) };
}

async function assertEnds(pid) {
  for (let tries = 0; statusOf(pid).isRunning && tries < 2000; tries++) await sleep(20, globalThis.gc());
  assert.ok(pid > 0 && !statusOf(pid).isRunning);
}

test("the program ignores Ctrl-C, and is started again after a kill", onLinux, async () => {
  const { translator, pid } = await started();
  process.kill(pid, "SIGINT");
  assert.deepEqual(await translator.translate([WATER]), [EAU]);
  const endless = translator.translate(ENDLESS);
  process.kill(pid, "SIGKILL");
  await assert.rejects(endless, /status SIGKILL/);
  assert.deepEqual(await translator.translate([WATER]), [EAU]);
  await translator.close();
});

test("closing or dropping ends the program", onLinux, async () => {
  const { translator, pid } = await started();
  await translator.close();
  assert.ok(pid > 0 && !statusOf(pid).isRunning);
  await assertEnds(await started().then((dropped) => dropped.pid));
});

test("an open translator keeps neither Node nor a worker thread alive, and ends with them", onLinux, () => {
  const translate = `import(${JSON.stringify(import.meta.resolve("nmtx"))})
    .then(({ Translator }) => new Translator(new URL("${model}")).translate(["${WATER}"])).then(console.log)`;
  const inThread = `new (require("node:worker_threads").Worker)(${JSON.stringify(translate)}, { eval: true })`;
  for (const program of [translate, inThread]) {
    // The program inherits standard error, so spawnSync also waits for its end.
    const { status, stdout } = spawnSync(process.execPath, ["-e", program], { timeout: 120000, encoding: "utf8" });
    assert.deepEqual([status, stdout.includes(EAU)], [0, true]);
  }
});
