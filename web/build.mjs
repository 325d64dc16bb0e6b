// Puts the core, the scripts, the style and the markup into one file. scripts/web runs this.
// usage: node web/build.mjs FOLDER-OF-WASM-BINDGEN PAGE

import { createHash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const LARGEST_PAGE = 8_000_000;
const [bindings = "", page = ""] = process.argv.slice(2);

/** @param {string} name */
const own = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * @param {string} entry
 * @param {Record<string, string>} constants
 */
function bundle(entry, constants = {}) {
  const { outputFiles } = buildSync({
    entryPoints: [own(entry)],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    alias: { "generated:bindings": resolve(bindings, "ludogate.js") },
    // The bindings would look for the core beside themselves, but they are always handed it.
    define: {
      "import.meta.url": '""',
      ...Object.fromEntries(Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)])),
    },
  });
  return outputFiles.map(({ text }) => text).join("");
}

const core = gzipSync(readFileSync(join(bindings, "ludogate_bg.wasm")), { level: 9 }).toString("base64");
const script = bundle("main.ts", { CORE: core, WORKER: bundle("worker.ts") });
/** @type {Record<string, string>} */
const parts = {
  SCRIPT: script,
  SCRIPT_HASH: createHash("sha256").update(script).digest("base64"),
  STYLE: bundle("style.css"),
};
const whole = Buffer.from(
  readFileSync(own("index.html"), "utf8").replace(/@([A-Z_]+)@/g, (found, name) => parts[name] ?? found),
);
if (whole.length > LARGEST_PAGE)
  throw new Error(`the page has ${whole.length} bytes, and the limit is ${LARGEST_PAGE}`);
writeFileSync(`${page}.part`, whole);
renameSync(`${page}.part`, page);
console.log(`Wrote ${page}: ${(whole.length / 1e6).toFixed(1)} MB. Open it in a browser.`);
