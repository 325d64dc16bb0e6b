import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { named } from "../browser.mjs";
import { assertEqualsTheCommandLine, folder, make, open, rulesOf, run, shows } from "./helpers.mjs";

const square = (page, number) => named(page, "board").getByLabel(`Square ${number}:`);
const marks = (page) => named(page, "board").locator("button").allInnerTexts();

/** Takes the first of the squares that is empty, again and again. Gives the last news. */
async function playOut(page, squares) {
  for (;;) {
    const [news, before] = [await named(page, "news").innerText(), await marks(page)];
    if (!news.endsWith("Your move.")) return news;
    const chosen = squares.find((number) => before[number - 1] === "");
    await square(page, chosen).click();
    await square(page, chosen).filter({ hasText: "✕" }).waitFor();
  }
}

test("it opens on tic-tac-toe, which can be beaten only below the perfect level", async (t) => {
  const page = await open(t);
  await shows(page, "value", "it is a draw");
  const orders = ["192837465", "168372945", "519374268", "246813579", "731958246", "937142865"];
  const humanWins = {};
  for (const level of ["Perfect", "Middle", "Easy"]) {
    await named(page, "skill").selectOption({ label: level });
    humanWins[level] = 0;
    for (const order of orders) {
      await named(page, "restart").click();
      await shows(page, "news", /^Your move\.$/);
      humanWins[level] += /You win/.test(await playOut(page, [...order].map(Number)));
    }
  }
  assert.equal(humanWins.Perfect, 0);
  assert.ok(humanWins.Easy > 0, JSON.stringify(humanWins));
});

test("a piece is lifted and put down, and a move is taken back", async (t) => {
  const page = await open(t);
  await named(page, "choice").selectOption("hexapawn");
  const value = await shows(page, "value", "Hexapawn");
  assert.ok(run("ludogate game solve hexapawn", folder()).includes(value.split("\n")[0]));
  await square(page, 8).filter({ hasText: "✕" }).click();
  await shows(page, "news", "Now pick where it goes.");
  await square(page, 5).click();
  await shows(page, "news", /The machine plays [13] to 5\. Your move\./);
  await named(page, "undo").click();
  await shows(page, "news", /^Your move\.$/);
  assert.equal((await marks(page)).join(), "◯,◯,◯,,,,✕,✕,✕");
});

test("a mistake in the rules or in a script is marked at its line", async (t) => {
  const page = await open(t);
  for (const [game, right, wrong] of [
    ["hexapawn", 'reach = "win"', 'reach = "wim"'],
    ["hexapawn", 'grid = "3x3"', "grid = 3x3"],
    ["nim", "let left = board;", "let left = bored;"],
    ["nim", "let list = [];", "let list = [;"],
  ]) {
    const rules = rulesOf(game);
    const line = 1 + rules.split("\n").findIndex((text) => text.includes(right));
    await named(page, "text").fill(rules.replace(right, wrong));
    await shows(page, "status", `line ${line}`);
    assert.equal((await named(page, "gutter").locator("mark").innerText()).trim(), `${line}`);
  }
  await named(page, "text").fill(rulesOf("nim"));
  await shows(page, "title", "Nim");
  assert.equal(await named(page, "gutter").locator("mark").count(), 0);
});

test("the tic-tac-toe board is the command line's, and plays from its copper", async (t) => {
  const page = await open(t);
  await make(page);
  const made = await assertEqualsTheCommandLine(page, folder());

  await named(page, "sides").getByLabel("Square 1: empty").click();
  await named(page, "sides").getByLabel("Square 1: X").waitFor();
  const centre = await named(page, "sides").getByLabel("Square 5: empty").boundingBox();
  const glow = await page.locator(".glow.lit").boundingBox();
  const apart = Math.hypot(
    ...[
      ["x", "width"],
      ["y", "height"],
    ].map(([at, size]) => glow[at] + glow[size] / 2 - centre[at] - centre[size] / 2),
  );
  assert.ok(apart < centre.width * 1.2, "the answer to a corner is the centre");
  const [address, byte] = (await named(page, "roms").innerText()).match(/0x\w+/g).map(Number);
  assert.ok(address > 0);
  assert.equal(readFileSync(join(made, "tictactoe.bin"))[address], byte);

  const inSchematic = named(page, "schematic").locator("text.found").first();
  await named(page, "sides").locator('rect[data-part="U1"]').first().click({ force: true });
  await shows(page, "found", /^(U1: SST|The net)/);
  for (const name of ["U1", "X3"]) {
    await named(page, "find").selectOption(name);
    assert.equal(await inSchematic.textContent(), name);
  }
});

test("edited rules go to a verified board, whose ROM's dump is judged", async (t) => {
  const [page, place] = [await open(t), folder()];
  const rules = rulesOf("hexapawn")
    .replace('stuck = "win"', 'stuck = "draw"')
    .replace("Hexapawn", "Pawns für Zoë");
  writeFileSync(join(place, "rules.toml"), rules);
  await named(page, "text").fill(rules);
  await make(page);
  const image = readFileSync(join(await assertEqualsTheCommandLine(page, place), "game.bin"));

  const judge = (buffer) => named(page, "dump").setInputFiles({ name: "dump.bin", mimeType: "", buffer });
  await judge(image);
  await shows(page, "audited", /^PASSED/);
  await judge(Buffer.from(image.map((byte) => byte & 0xfe)));
  await shows(page, "audited", /^FAILED/);

  await named(page, "text").fill(rulesOf("hexapawn"));
  assert.equal(await page.locator(".verdict:visible").count(), 0, "a verdict goes with the very keystroke");
});

test("a script goes to a board with three levels", async (t) => {
  const page = await open(t);
  await named(page, "choice").selectOption("nim");
  await named(page, "levels").selectOption("all");
  await make(page);
  await shows(page, "switches", "Level");
  await assertEqualsTheCommandLine(page, folder());
});
