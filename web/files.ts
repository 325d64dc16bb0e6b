// Files that the user picks or drops.

import { notify } from "./store";

const LARGEST_FILE = 64 << 20;

/** The bytes of a file that the user has chosen, unless it is too large for the page. */
export async function readFile(file: File): Promise<Uint8Array | null> {
  if (file.size <= LARGEST_FILE) return new Uint8Array(await file.arrayBuffer());
  notify(
    `${file.name} is over the ${LARGEST_FILE >> 20} MiB that this page takes. The command line takes more: ludogate --help`,
  );
  return null;
}

/** Hands on each file that is picked with `input`, or dropped on `zone`. */
export function onFile(input: HTMLInputElement, zone: Element, take: (file: File) => Promise<unknown>): void {
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) void take(file).then(() => (input.value = ""));
  });

  zone.addEventListener("drop", (event) => {
    const file = event instanceof DragEvent && event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void take(file);
  });
}

/** It is UTF-8 unless a byte-order mark says otherwise, as for the core. `File.text` would take no notice of the mark. */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsText(file);
  });
}

/** A browser would leave the page to show a file that is dropped beside the places that take one. */
export function catchStrayDrops(): void {
  const hasFile = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.defaultPrevented || !hasFile(event)) return;
    event.preventDefault();
    notify("Drop a text on the card with the editor, or a dump on the card that makes the hardware.");
  });
}
