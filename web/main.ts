// The page as a whole: its three parts, and links to them.

import { AutomataPage } from "./automata";
import { Core } from "./core";
import { named, onClick } from "./dom";
import type { Editor } from "./editor";
import { catchStrayDrops } from "./files";
import { GamePage } from "./game";
import type { Jobs } from "./protocol";
import { Shelf } from "./shelf";
import { adoptSettings, keep, keepSettings, linkTo, notify, readLink, recall, settingsOf } from "./store";
import { TablePage } from "./table";

type Examples = Jobs["examples"][1];

/** Each part goes by the name of what its editor holds. */
const PARTS = {
  game: (root: HTMLElement, examples: Examples) => new GamePage(root, examples.games),
  table: (root: HTMLElement, examples: Examples) => new TablePage(root, examples.tables),
  pattern: (root: HTMLElement, examples: Examples) => new AutomataPage(root, examples.patterns),
};
type Part = keyof typeof PARTS;

function isPart(name: unknown): name is Part {
  return typeof name === "string" && Object.hasOwn(PARTS, name);
}

function section(part: Part): HTMLElement {
  return named(document, `${part}-part`, HTMLElement);
}

async function followLink(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const values = await readLink(fragment);
    if (!isPart(values.part)) throw new Error("the link names no part");
    adoptSettings(section(values.part), values);
    keep("part", values.part);
    const shelf = new Shelf(values.part);
    shelf.chosen = shelf.add("From a link", values.text ?? "");
  } catch {
    notify("That link is cut short, damaged or too long, so it was not opened.");
  }
}

async function copyLink(part: Part, { text, isHidden }: Editor): Promise<void> {
  if (isHidden) return notify("A link cannot hold this file. Send the file itself.");
  const field = named(document, "link", HTMLInputElement);
  try {
    field.value = await linkTo({ ...settingsOf(section(part)), part, text });
  } catch (error) {
    return notify(error instanceof Error ? error.message : String(error));
  }
  field.hidden = false;
  field.select();
  const isCopied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(field.value))
    .then(
      () => true,
      () => false,
    );
  notify(
    isCopied
      ? "The link is copied. It holds your text and settings."
      : "Copy this link. It holds your text and settings.",
  );
}

async function start(): Promise<void> {
  const asked = new Core().ask("examples", {});
  await followLink();

  const editors = new Map<Part, Editor>();
  const tabs = [...document.querySelectorAll<HTMLButtonElement>("nav button")];
  let shown: Part = "game";

  const show = async (part: Part): Promise<void> => {
    const examples = (await asked).result;
    keep("part", (shown = part));
    tabs.forEach((tab) => (tab.ariaCurrent = tab.value === part ? "page" : null));
    Object.keys(PARTS)
      .filter(isPart)
      .forEach((other) => (section(other).hidden = other !== part));
    if (editors.has(part)) return;
    keepSettings(section(part));
    editors.set(part, PARTS[part](section(part), examples).editor);
  };
  tabs.forEach((tab) => tab.addEventListener("click", () => isPart(tab.value) && void show(tab.value)));
  onClick(document, "share", () => {
    const editor = editors.get(shown);
    return editor && copyLink(shown, editor);
  });
  catchStrayDrops();
  // A notice, and any link beside it, is about how things were.
  addEventListener(
    "input",
    () => {
      notify("");
      named(document, "link", HTMLInputElement).hidden = true;
    },
    { capture: true },
  );
  addEventListener("hashchange", () => location.reload());
  const last = recall("part");
  await show(isPart(last) ? last : "game");
}

start().catch((error: unknown) =>
  notify(`This browser cannot run the page (${String(error)}). It needs one from 2023 or later.`),
);
