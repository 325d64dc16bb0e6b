// The stored texts of one kind: edits of the examples, the user's own text, and those from files and links.

import { keep, onKeptElsewhere, recall } from "./store";

export class Shelf {
  /** @param kind What it holds, which is also the stem of its keys in the store. */
  constructor(readonly kind: string) {}

  get chosen(): string | null {
    return recall(this.kind);
  }

  set chosen(name: string | null) {
    keep(this.kind, name);
  }

  /** The names of the texts from files and links. */
  get added(): string[] {
    return JSON.parse(recall(`${this.kind}s added`) ?? "[]") as string[];
  }

  text(name: string): string | null {
    return recall(`${this.kind} ${name}`);
  }

  /** Null forgets it. */
  setText(name: string, text: string | null): void {
    keep(`${this.kind} ${name}`, text);
    if (text === null) this.#setAdded(this.added.filter((other) => other !== name));
  }

  /** Stores a text in a place of its own, so that it replaces no other. Gives its name, which is the `stem` and perhaps a number. */
  add(stem: string, text: string): string {
    let name = stem;
    for (let number = 2; ![null, text].includes(this.text(name)); number++) name = `${stem} (${number})`;
    this.setText(name, text);
    this.#setAdded([...new Set([...this.added, name])]);
    return name;
  }

  /** Calls back with the name of each text that another tab changes. */
  onChangeElsewhere(listener: (name: string) => void): void {
    onKeptElsewhere((key) => key.startsWith(`${this.kind} `) && listener(key.slice(this.kind.length + 1)));
  }

  #setAdded(names: string[]): void {
    keep(`${this.kind}s added`, JSON.stringify(names));
  }
}
