// A text to edit, chosen among examples, opened files and links. Each choice keeps its own edits.

import { fromTemplate, html, named, onClick } from "./dom";
import { onFile, readFile, readText } from "./files";
import type { Example, Files } from "./protocol";
import { Shelf } from "./shelf";

const OWN = "Your own";
/** Edits are acted on after so long a pause. */
const PAUSE_MS = 300;
/** A larger file is used, but not shown or stored. */
const LARGEST_SHOWN = 500_000;
/** A control character that is no white space. */
const NOT_TEXT = /[^\P{Cc}\s]/u;

export interface Listeners {
  /** At every keystroke, and at every other change. */
  onInput?: () => void;
  /** Once typing has paused, or another text has been chosen. */
  onChange?: () => void;
}

/** A file as it was opened. Its text in the editor may have lost an encoding, or the ends of its lines. */
interface Opened {
  name: string;
  bytes: Uint8Array;
  isShown: boolean;
}

export class Editor {
  readonly #choice: HTMLSelectElement;
  readonly #text: HTMLTextAreaElement;
  readonly #gutter: HTMLElement;
  readonly #reset: HTMLButtonElement;
  readonly #examples: Map<string, string>;
  readonly #shelf: Shelf;
  /** By their choices, the files that have been opened and not edited since. */
  readonly #opened = new Map<string, Opened>();
  #timer = 0;

  /**
   * @param kind What it holds, such as "game".
   * @param ownFile The name of the file that holds an edited text.
   */
  constructor(
    place: HTMLElement,
    kind: string,
    readonly ownFile: string,
    examples: Example[],
    readonly listeners: Listeners,
  ) {
    const root = fromTemplate("editor", place);
    this.#choice = named(root, "choice", HTMLSelectElement);
    this.#text = named(root, "text", HTMLTextAreaElement);
    this.#gutter = named(root, "gutter", HTMLElement);
    this.#reset = named(root, "reset", HTMLButtonElement);
    this.#examples = new Map(examples);
    this.#shelf = new Shelf(kind);
    this.#choice.ariaLabel = `Which ${kind}`;
    this.#text.ariaLabel = `The text of the ${kind}`;
    this.#show(this.#shelf.chosen);

    this.#choice.addEventListener("change", () => this.#choose(this.#choice.value));
    this.#text.addEventListener("input", () => this.#edit());
    this.#text.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#text.scrollTop));
    onClick(
      root,
      "reset",
      () => confirm(`${this.#reset.textContent}? That cannot be undone.`) && this.#forget(),
    );
    onClick(root, "open", () => named(root, "file", HTMLInputElement).click());
    onFile(named(root, "file", HTMLInputElement), root.closest(".card") ?? root, (file) => this.#open(file));
    this.#shelf.onChangeElsewhere((name) => {
      this.#opened.delete(name);
      if (name === this.#choice.value) this.#choose(name);
    });
  }

  get text(): string {
    return this.#text.value;
  }

  /** Whether it holds a file that it cannot show. */
  get isHidden(): boolean {
    return this.#opened.get(this.#choice.value)?.isShown === false;
  }

  /** The name of the example, if it has not been edited. */
  get example(): string | null {
    return this.#examples.get(this.#choice.value) === this.text ? this.#choice.value : null;
  }

  get fileName(): string {
    return this.#opened.get(this.#choice.value)?.name ?? this.example ?? this.ownFile;
  }

  get files(): Files {
    const bytes = this.#opened.get(this.#choice.value)?.bytes;
    return { [this.fileName]: bytes ?? new TextEncoder().encode(this.text) };
  }

  /** Marks a line as wrong, or none. */
  markLine(line: number | null): void {
    const numbers = this.text.split("\n").map((_, index) => `${index + 1}\n`);
    const index = line === null ? numbers.length : line - 1;
    const marked = numbers.slice(index, index + 1).map((number) => html("mark", {}, number));
    const [above, below] = [numbers.slice(0, index), numbers.slice(index + 1)];
    this.#gutter.replaceChildren(above.join(""), ...marked, below.join(""), "\n");
    this.#gutter.scrollTop = this.#text.scrollTop;
  }

  /** Shows the `wanted` choice, or the first if there is no such. */
  #show(wanted: string | null): void {
    const choices = [
      ...new Set([...this.#examples.keys(), OWN, ...this.#shelf.added, ...this.#opened.keys()]),
    ];
    const choice = choices.find((name) => name === wanted) ?? choices[0] ?? OWN;
    this.#choice.replaceChildren(...choices.map((name) => new Option(name, name)));
    this.#choice.value = choice;
    this.#text.value = this.#shelf.text(choice) ?? this.#examples.get(choice) ?? "";
    this.#text.readOnly = this.isHidden;
    this.#text.placeholder = this.isHidden
      ? `${this.fileName} is in use. It is too large, or is not text, so it is not shown or kept.`
      : "Type or paste here, or drop a file.";
    this.#refresh();
  }

  #refresh(): void {
    this.#reset.hidden = this.#choice.value === OWN || this.example !== null;
    this.#reset.textContent = this.#examples.has(this.#choice.value) ? "Undo my edits" : "Forget this text";
    this.markLine(null);
  }

  #choose(choice: string): void {
    clearTimeout(this.#timer);
    this.#show(choice);
    this.#shelf.chosen = this.#choice.value;
    this.listeners.onInput?.();
    this.listeners.onChange?.();
  }

  #edit(): void {
    this.#opened.delete(this.#choice.value);
    this.#shelf.setText(this.#choice.value, this.example === null ? this.text : null);
    this.#refresh();
    clearTimeout(this.#timer);
    this.listeners.onInput?.();
    this.#timer = window.setTimeout(() => this.listeners.onChange?.(), PAUSE_MS);
  }

  #forget(): void {
    this.#opened.delete(this.#choice.value);
    this.#shelf.setText(this.#choice.value, null);
    this.#choose(this.#choice.value);
  }

  async #open(file: File): Promise<void> {
    const bytes = await readFile(file);
    if (!bytes) return;
    const text = bytes.length > LARGEST_SHOWN ? null : await readText(file);
    const isShown = text !== null && !NOT_TEXT.test(text);
    const choice = isShown ? this.#shelf.add(`File ${file.name}`, text) : `File ${file.name}, not kept`;
    // Without an ending, the name might be taken for that of a built-in game.
    const name = file.name.includes(".") ? file.name : `${file.name}.txt`;
    this.#opened.set(choice, { name, bytes, isShown });
    this.#choose(choice);
  }
}
