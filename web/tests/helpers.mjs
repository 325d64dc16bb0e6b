// What the page's tests share: a browser, and the command line to hold the page against.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { DESKTOP, PAGE, inCheckout, launch, named } from "../browser.mjs";

const browser = await launch();
const scratch = mkdtempSync(join(tmpdir(), "ludogate-page-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const folder = () => mkdtempSync(join(scratch, "job-"));
export const rulesOf = (game) => readFileSync(inCheckout(`games/${game}.toml`), "utf8");

/** The page in a browser that has never seen it. The test fails if the page throws, or asks for anything. */
export async function open(test, { address = PAGE, device = DESKTOP } = {}) {
  const context = await browser.newContext({ ...device, offline: address.startsWith("file:") });
  const page = await context.newPage();
  const troubles = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => {
    const isOwn = /^(blob|data):/.test(request.url()) || address.startsWith(request.url().split("#")[0]);
    if (!isOwn) troubles.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(address);
  return page;
}

/** Waits until an element shows some text, and gives all of its text. */
export async function shows(page, name, text) {
  const element = named(page, name).filter({ hasText: text });
  await element.waitFor().catch(async () => {
    assert.fail(`${name} should show ${text}, and the page shows:\n${await page.innerText("main")}`);
  });
  return element.innerText();
}

export const goTo = (page, part) => page.getByRole("button", { name: part }).click();

/** Makes what the page is set to make, and waits until it is verified and can be tried. */
export async function make(page) {
  await named(page, "make").click();
  await named(page, "workshop")
    .locator("[data-name=machine] .lamp[aria-label], .complaint")
    .first()
    .waitFor({ state: "attached" });
  assert.equal(await named(page, "making").locator(".complaint").allInnerTexts().then(String), "");
  assert.equal(await named(page, "checked").locator(".verdict").innerText(), "PASSED");
}

/** Downloads the zip and unpacks it in `place`. Gives the path of the folder that it holds. */
export async function download(page, place) {
  const [saved] = await Promise.all([page.waitForEvent("download"), named(page, "download").click()]);
  execFileSync("python3", ["-m", "zipfile", "-e", await saved.path(), place]);
  return join(place, saved.suggestedFilename().replace(/\.zip$/, ""));
}

/** Runs a command as the page shows it, which must succeed. Gives what it printed. */
export function run(command, place) {
  const [program, ...words] = command.split(" ");
  assert.equal(program, "ludogate");
  mkdirSync(place, { recursive: true });
  const ran = spawnSync(inCheckout("target/debug/ludogate"), words, { cwd: place, encoding: "utf8" });
  assert.equal(ran.status, 0, `${command}\n${ran.error ?? ran.stdout + ran.stderr}`);
  return ran.stdout;
}

function filesOf(place) {
  const entries = readdirSync(place, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map((entry) => join(entry.parentPath, entry.name).slice(place.length)).sort();
}

/** The download must hold what the command beside it writes in `place`, and pass the check that is named there. */
export async function assertEqualsTheCommandLine(page, place) {
  const [fromPage, fromCommand] = [await download(page, place), join(place, "by-command")];
  run(`${await named(page, "command").textContent()} -o by-command`, place);
  assert.deepEqual(filesOf(fromPage), filesOf(fromCommand));
  for (const file of filesOf(fromCommand)) {
    const [ours, theirs] = [fromPage, fromCommand].map((root) => readFileSync(root + file));
    if (file === "/manifest.json") {
      // Only the command line knows where on the disk the user's file lies. The checksum covers that.
      const apart = { origins: null, checksum: null };
      assert.deepEqual({ ...JSON.parse(ours), ...apart }, { ...JSON.parse(theirs), ...apart });
    } else {
      assert.ok(ours.equals(theirs), `${file} differs`);
    }
  }
  assert.match(run(await named(page, "checked").locator("code").innerText(), place), /PASSED/);
  return fromPage;
}
