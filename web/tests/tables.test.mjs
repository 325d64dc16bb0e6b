import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { named } from "../browser.mjs";
import { assertEqualsTheCommandLine, folder, goTo, make, open, shows } from "./helpers.mjs";

const bits = (number, width) => [...number.toString(2).padStart(width, "0")];
const heating = (row) => [row === 3 || row >= 6, row % 3 === 0];
/** As a spreadsheet puts cells on the clipboard. */
const CELLS = ["cold\thome\tnight\t\theat\tfan"]
  .concat(
    [0, 1, 2, 3, 4, 5, 6, 7].map((row) => [...bits(row, 3), "", ...heating(row).map(Number)].join("\t")),
  )
  .join("\n");

for (const product of ["rom", "gal", "rom_board", "chip_board"]) {
  test(`pasted cells become a ${product}, whose lamps follow its switches`, async (t) => {
    const [page, place] = [await open(t), folder()];
    writeFileSync(join(place, "table.csv"), CELLS);
    await goTo(page, "Truth tables");
    await named(page, "text").fill(CELLS);
    await named(page, "product").selectOption(product);
    await make(page);
    const made = await assertEqualsTheCommandLine(page, place);

    let row = 0;
    // A Gray code, so that each step moves one switch.
    for (const bit of [0, 1, 0, 2, 0, 1, 0, 2]) {
      row ^= 1 << bit;
      const name = ["night", "home", "cold"][bit];
      await named(page, "switches").getByRole("button", { name }).click();
      await shows(page, "switches", `${name} ${(row >> bit) & 1}`);
      const lit = await named(page, "lamps").locator(".lit").allInnerTexts();
      assert.deepEqual(
        lit,
        ["heat", "fan"].filter((_, output) => heating(row)[output]),
        `row ${row}`,
      );
      if (product.startsWith("rom")) {
        const shown = (await named(page, "roms").innerText()).match(/0x\w+/g).map(Number);
        assert.deepEqual(shown, [row, readFileSync(join(made, "table.bin"))[row]]);
      }
    }
    if (product === "chip_board") return;
    const burned = join(made, product === "gal" ? "table.jed" : "table.bin");
    await named(page, "dump").setInputFiles(burned);
    await shows(page, "audited", /^PASSED/);
    if (product !== "rom_board") return;
    // So much of it would pass as a smaller chip.
    await named(page, "dump").setInputFiles({
      name: "short.bin",
      mimeType: "",
      buffer: readFileSync(burned).subarray(0, 8192),
    });
    await shows(page, "auditing", "read the whole chip");
  });
}

test("a file in UTF-16 is read as the command line reads it", async (t) => {
  const [page, place] = [await open(t), folder()];
  const path = join(place, "heating.txt");
  writeFileSync(path, Buffer.from(`\ufeff${CELLS.replaceAll("\n", "\r\n")}`, "utf16le"));
  await goTo(page, "Truth tables");
  await named(page, "file").setInputFiles(path);
  await named(page, "product").selectOption("rom");
  await make(page);
  await assertEqualsTheCommandLine(page, place);
  assert.equal(await named(page, "text").inputValue(), CELLS);
});

test("a wrong cell is marked at its line", async (t) => {
  const page = await open(t);
  await goTo(page, "Truth tables");
  await named(page, "text").fill("a,b,,y\n0,0,,0\n0,1,,1\n1,q,,1\n1,1,,0\n");
  await named(page, "make").click();
  await shows(page, "making", "line 4");
  assert.equal((await named(page, "gutter").locator("mark").innerText()).trim(), "4");
});

test("logic that needs Yosys names the command that makes it", async (t) => {
  const page = await open(t);
  const noise = (row) => bits(createHash("sha256").update(`${row}`).digest()[0], 8);
  const rows = Array.from({ length: 256 }, (_, row) => [...bits(row, 8), "", ...noise(row)].join());
  await goTo(page, "Truth tables");
  await named(page, "text").fill(["a,b,c,d,e,f,g,h,,s,t,u,v,w,x,y,z", ...rows].join("\n"));
  await named(page, "make").click();
  assert.match(await shows(page, "making", "Yosys"), /ludogate table pcb table\.csv --style gates/);
});
