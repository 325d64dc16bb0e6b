// Opens the built page in Chromium, from disk and with no network, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PAGE = new URL("../build/ludogate.html", import.meta.url).href;
export const DESKTOP = { viewport: { width: 1280, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** @param {string} path From the top of the checkout. */
export function inCheckout(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** CHROMIUM names the browser, if that is not `chromium` on the PATH. */
export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/**
 * The element with this `data-name` in the part of the page that shows.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export function named(page, name) {
  return page.locator(`[data-name="${name}"]:not(main > [hidden] *)`);
}
