import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PAGE, PHONE, named } from "../browser.mjs";
import { goTo, make, open, rulesOf, shows } from "./helpers.mjs";

const linkWith = (values) => `${PAGE}#${gzipSync(JSON.stringify(values)).toString("base64")}`;
const fourInARow = (grid) => rulesOf("tictactoe").replace("3x3", grid).replace("line = 3", "line = 4");

test("it works from a static host", async (t) => {
  const server = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(PAGE))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const page = await open(t, { address: `http://127.0.0.1:${server.address().port}/` });
  await shows(page, "news", "Your move.");
});

test("long work shows its progress, and can be cancelled", async (t) => {
  const page = await open(t);
  await named(page, "choice").selectOption("connect4");
  await named(page, "make").click();
  await shows(page, "making", /Solving|Placing/);
  await named(page, "making").getByRole("button", { name: "Cancel" }).click();
  await shows(page, "making", "Cancelled.");
  await named(page, "choice").selectOption("notakto");
  await make(page);
});

test("a game too large for a browser names the command that takes it", async (t) => {
  const page = await open(t);
  await named(page, "text").fill(rulesOf("connect4").replace(/grid = "\w+"/, 'grid = "6x4"'));
  assert.match(await shows(page, "status", "1 GiB"), /ludogate game play rules\.toml/);
  await named(page, "text").fill(fourInARow("4x2"));
  await shows(page, "news", "Your move.");
});

test("edits, settings and the game under way outlast a reload", async (t) => {
  const page = await open(t);
  const rules = rulesOf("tictactoe").replace("Tic-tac-toe", "Mine");
  await named(page, "text").fill(rules);
  await shows(page, "title", "Mine");
  await named(page, "skill").selectOption("middle");
  await page.getByLabel("Square 9: empty").click();
  const news = await shows(page, "news", "The machine plays");
  await page.reload();
  await shows(page, "news", news);
  await page.getByLabel("Square 9: X").waitFor();
  assert.equal(await named(page, "text").inputValue(), rules);
  assert.equal(await named(page, "skill").inputValue(), "middle");
});

test("neither an opened file nor a second tab replaces a text", async (t) => {
  const page = await open(t);
  await named(page, "choice").selectOption("Your own");
  await named(page, "text").fill("# first");
  const second = await page.context().newPage();
  await second.goto(PAGE);
  await shows(second, "status", "grid");
  await named(page, "text").fill(rulesOf("notakto"));
  await shows(second, "title", "Notakto");

  for (const [buffer, place, words] of [
    [Buffer.from(rulesOf("hex")), "title", "Hex"],
    [Buffer.alloc(100), "status", "not a text file"],
  ]) {
    await named(page, "file").setInputFiles({ name: "tictactoe", mimeType: "", buffer });
    await shows(page, place, words);
    await named(page, "text").press("#");
  }
  await page.reload();
  await named(page, "choice").selectOption("Your own");
  assert.equal(await named(page, "text").inputValue(), rulesOf("notakto"));
});

test("a link carries the work, and replaces none of the reader's", async (t) => {
  const [sender, reader] = [await open(t), await open(t)];
  await named(sender, "text").fill(rulesOf("nim").replace("Nim", "Nïm"));
  await named(sender, "levels").selectOption("all");
  await named(sender, "share").click();
  await shows(sender, "notice", "link");
  const own = rulesOf("tictactoe").replace("Tic-tac-toe", "Mine");
  await named(reader, "text").fill(own);

  await reader.goto(await named(sender, "link").inputValue());
  await shows(reader, "title", "Nïm 3-4-5");
  assert.equal(await named(reader, "levels").inputValue(), "all");
  await named(reader, "choice").selectOption("tictactoe");
  assert.equal(await named(reader, "text").inputValue(), own);
});

test("markup in a link stays text, on the page and on the board", async (t) => {
  const title = "</text><img src=x onerror=alert(1)>";
  const text = rulesOf("notakto")
    .replace(/title = .*/, `title = "${title}"`)
    .replace('rules = """', `rules = """${title}`);
  const page = await open(t, { address: linkWith({ part: "game", text, skill: title }) });
  assert.equal(await shows(page, "title", "img"), title);
  await make(page);
  assert.equal(await page.locator("img, [onerror]").count(), 0);
  assert.equal(await named(page, "skill").inputValue(), "perfect");
});

test("a script from a link keeps to its limits", async (t) => {
  for (const [body, complaint] of [
    ["loop {}", "steps"],
    ["let list = [0]; loop { list += list; }", "limit"],
    ["moves(board, side)", "deep"],
  ]) {
    const text = rulesOf("nim").replace("let list = [];", `${body}; let list = [];`);
    await shows(await open(t, { address: linkWith({ part: "game", text }) }), "status", complaint);
  }
});

test("a link that is cut short, or unpacks to too much, is refused", async (t) => {
  const whole = linkWith({ part: "game", text: rulesOf("nim") });
  for (const address of [whole.slice(0, -40), linkWith({ part: "game", text: "#".repeat(50_000_000) })]) {
    const page = await open(t, { address });
    await shows(page, "notice", "not opened");
    await shows(page, "title", "Tic-tac-toe");
  }
});

test("on a phone, every part fits the width and a tap moves a switch", async (t) => {
  const page = await open(t, { device: PHONE });
  const assertFits = async () =>
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  await page.getByLabel("Square 5: empty").tap();
  await shows(page, "news", "The machine plays");
  await make(page);
  await named(page, "sides").getByLabel("Square 3: empty").tap();
  await named(page, "sides").getByLabel("Square 3: X").waitFor();
  await assertFits();
  await goTo(page, "Truth tables");
  await make(page);
  await assertFits();
  await goTo(page, "Automata");
  await shows(page, "life-caption", "Generation");
  await assertFits();
});

test("a keyboard alone plays a move, makes the board and moves a switch", async (t) => {
  const page = await open(t);
  const press = async (control) => {
    await control.waitFor();
    for (let tabs = 0; !(await control.evaluate((element) => element.matches(":focus"))); tabs++) {
      assert.ok(tabs < 40, "Tab never reaches it");
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  await press(page.getByLabel("Square 2: empty"));
  await shows(page, "news", "The machine plays");
  await press(named(page, "make"));
  await press(named(page, "sides").getByLabel("Square 7: empty"));
  await named(page, "sides").getByLabel("Square 7: X").waitFor();
});
