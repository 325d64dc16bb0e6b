import assert from "node:assert/strict";
import { test } from "node:test";
import { named } from "../browser.mjs";
import { goTo, open, shows } from "./helpers.mjs";

/** The rows of a canvas that is so many cells wide, with # for each dark cell. */
function rowsOf(page, name, columns) {
  return named(page, name).evaluate((canvas, columns) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const side = width / columns;
    const cell = (x, y) => (data[4 * side * (y * width + x)] < 128 ? "#" : " ");
    return Array.from({ length: height / side }, (_, y) =>
      Array.from({ length: columns }, (_, x) => cell(x, y)).join(""),
    );
  }, columns);
}

test("rule 90 draws Sierpinski's triangle", async (t) => {
  const page = await open(t);
  await goTo(page, "Automata");
  await named(page, "rule").fill("90");
  await page.getByRole("img", { name: "Rule 90" }).waitFor();
  const rows = (await rowsOf(page, "diagram", 400)).slice(0, 5).map((row) => row.trim());
  assert.deepEqual(rows, ["#", "# #", "#   #", "# # # #", "#       #"]);
});

test("a blinker turns over with each step, and Life runs by itself", async (t) => {
  const page = await open(t);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await goTo(page, "Automata");
  await named(page, "text").fill("x = 3, y = 1\n3o!");
  const live = async () => (await rowsOf(page, "field", 100)).map((row) => row.trim()).filter(Boolean);
  await shows(page, "life-caption", /Generation 0 .* 3 live cells/);
  assert.deepEqual(await live(), ["###"]);
  await named(page, "life-step").click();
  await shows(page, "life-caption", "Generation 1 ");
  assert.deepEqual(await live(), ["#", "#", "#"]);
  await named(page, "life-pause").click();
  await shows(page, "life-caption", /Generation \d\d /);
});

test("a field too large to draw names the command that runs it", async (t) => {
  const page = await open(t);
  await goTo(page, "Automata");
  await named(page, "life-size").fill("4000x4000");
  await page.keyboard.press("Enter");
  await shows(page, "life-status", "ludogate life run --pattern gun.rle --size 4000x4000");
});
