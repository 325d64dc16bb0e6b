// Times the page beside the command line. scripts/bench builds both, and runs this.
// usage: node web/bench.mjs LUDOGATE

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DESKTOP, PAGE, inCheckout, launch, named } from "./browser.mjs";

const RUNS = 5;
const program = resolve(process.argv[2] ?? "");
const rules = readFileSync(inCheckout("games/hexapawn.toml"), "utf8").replace("Hexapawn", "Six pawns");

/** @param {() => unknown} work */
async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** In a browser that has just started, so that nothing is compiled yet. */
async function inThePage() {
  const browser = await launch();
  const page = await browser.newPage(DESKTOP);
  const ready = await seconds(async () => {
    await page.goto(PAGE);
    await page.getByText("Your move.").waitFor();
  });
  const board = await seconds(async () => {
    await named(page, "text").fill(rules);
    await named(page, "make").click();
    await page.locator(".verdict.passed").waitFor();
  });
  await browser.close();
  return { ready, board };
}

async function onTheCommandLine() {
  const cwd = mkdtempSync(join(tmpdir(), "ludogate-bench-"));
  writeFileSync(join(cwd, "rules.toml"), rules);
  const taken = await seconds(() => {
    execFileSync(program, ["game", "pcb", "rules.toml", "-o", "board"], { cwd, stdio: "pipe" });
    execFileSync(program, ["game", "verify", "--from", "board"], { cwd, stdio: "pipe" });
  });
  rmSync(cwd, { recursive: true });
  return taken;
}

/** @param {number[]} times */
function median(times) {
  return times.sort((a, b) => a - b)[times.length >> 1] ?? NaN;
}

const runs = [];
for (let run = 0; run < RUNS; run++)
  runs.push({ ...(await inThePage()), commands: await onTheCommandLine() });
const ready = median(runs.map((run) => run.ready));
const board = median(runs.map((run) => run.board));
const commands = median(runs.map((run) => run.commands));
console.log(`| Job | The page | The command line | Ratio |
|---|--:|--:|--:|
| From opening the file to the first move | ${ready.toFixed(1)} s | | |
| Hexapawn, from an edit of its rules to a verified board | ${board.toFixed(1)} s | ${commands.toFixed(1)} s | ${(board / commands).toFixed(1)} |`);
