// The user's work, which outlasts a reload and can travel in a link.

import { deflate, fromBase64, inflate, toBase64 } from "./bytes";
import { named } from "./dom";

const PREFIX = "ludogate ";
/** The most that a link holds once it is unpacked. */
const LONGEST_LINK_BYTES = 200_000;

export type Values = Record<string, string>;

/** What has been set since the page opened, which counts even if the browser stores nothing. */
const recent = new Map<string, string | null>();

export function recall(key: string): string | null {
  try {
    return recent.has(key) ? (recent.get(key) ?? null) : localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Each value is stored by itself, so that two tabs do not undo each other's. Null forgets one. */
export function keep(key: string, value: string | null): void {
  recent.set(key, value);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
  } catch {
    notify("This browser will not keep your work. Copy a link, or your text, before you leave.");
  }
}

/** Calls back with each key that another tab of this page sets. */
export function onKeptElsewhere(listener: (key: string) => void): void {
  addEventListener("storage", (event) => {
    if (!event.key?.startsWith(PREFIX)) return;
    const key = event.key.slice(PREFIX.length);
    recent.delete(key);
    listener(key);
  });
}

export function notify(words: string): void {
  named(document, "notice", HTMLElement).textContent = words;
}

/** The controls that have an id are settings, and are stored under it. */
function settings(root: ParentNode): (HTMLInputElement | HTMLSelectElement)[] {
  return [...root.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input[id], select[id]")];
}

export function keepSettings(root: ParentNode): void {
  for (const control of settings(root)) {
    const usual = control.value;
    control.value = recall(control.id) ?? usual;
    if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = usual;
    control.addEventListener("input", () => keep(control.id, control.value));
  }
}

export function settingsOf(root: ParentNode): Values {
  return Object.fromEntries(settings(root).map((control) => [control.id, control.value]));
}

/** Takes from a link the values of the settings that are there, and no others. */
export function adoptSettings(root: ParentNode, values: Values): void {
  settings(root).forEach(({ id }) => id in values && keep(id, values[id] ?? null));
}

export async function linkTo(values: Values): Promise<string> {
  const text = JSON.stringify(values);
  if (new TextEncoder().encode(text).length > LONGEST_LINK_BYTES) {
    throw new Error(`A link holds at most ${LONGEST_LINK_BYTES / 1000} kB. Send the file itself.`);
  }
  return new URL(`#${toBase64(await deflate(text))}`, location.href).href;
}

/** The values in what follows a link's #. Unpacking stops at the limit, so a small link cannot fill the memory. */
export async function readLink(fragment: string): Promise<Values> {
  const reader = inflate(fromBase64(decodeURIComponent(fragment))).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    chunks.push(chunk.value);
    length += chunk.value.length;
    if (length > LONGEST_LINK_BYTES) throw new Error("the link is too long");
  }
  const entries = Object.entries(JSON.parse(await new Blob(chunks).text()) as object);
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}
