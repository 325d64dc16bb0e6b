// A text to edit, chosen among examples, an opened file and a link. Each choice keeps its own edits.

import { fromTemplate, html, named, onClick } from "./dom";
import { onFile, readFile, readText } from "./files";
import type { Example, Files } from "./protocol";
import { keep, recall } from "./store";

const OWN = "Your own";

/** Edits are acted on after so long a pause. */
const PAUSE_MS = 300;
/** A larger file is used, but not shown or stored. */
const LARGEST_SHOWN = 500_000;

/** The choices of this kind that links have brought. */
function linked(kind: string): string[] {
  const names: string[] = [];
  while (recall(`${kind} Link ${names.length + 1}`) !== null) names.push(`Link ${names.length + 1}`);
  return names;
}

/** Chooses a link's text. It gets a place of its own, so it replaces none of the user's. */
export function adoptText(kind: string, text: string): void {
  const earlier = linked(kind);
  const choice = earlier.find((name) => recall(`${kind} ${name}`) === text) ?? `Link ${earlier.length + 1}`;
  keep(`${kind} ${choice}`, text);
  keep(kind, choice);
}

export interface Listeners {
  /** At every keystroke, and at every other change. */
  onInput?: () => void;
  /** Once typing has paused, or another text has been chosen. */
  onChange?: () => void;
}

export class Editor {
  readonly #choice: HTMLSelectElement;
  readonly #text: HTMLTextAreaElement;
  readonly #gutter: HTMLElement;
  readonly #reset: HTMLButtonElement;
  readonly #examples: Map<string, string>;
  /** An opened file's own bytes, until it is edited. Its text may have lost an encoding or the ends of its lines. */
  #opened: { name: string; bytes: Uint8Array; isShown: boolean } | null = null;
  #timer = 0;

  /**
   * @param kind What it holds, which is also the stem of its keys in the store.
   * @param ownFile The name of the file that holds an edited text.
   */
  constructor(
    place: HTMLElement,
    readonly kind: string,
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
    this.#choice.ariaLabel = `Which ${kind}`;
    this.#text.ariaLabel = `The text of the ${kind}`;

    const choices = [...this.#examples.keys(), OWN, ...linked(kind)];
    this.#choice.append(...choices.map((name) => html("option", {}, name)));
    this.#choice.value = choices.find((name) => name === recall(kind)) ?? choices[0] ?? OWN;
    this.#show();

    this.#choice.addEventListener("change", () => this.#choose(this.#choice.value));
    this.#text.addEventListener("input", () => this.#edit());
    this.#text.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#text.scrollTop));
    onClick(root, "reset", () => confirm("Throw away your edits of this example?") && this.#undoEdits());
    onClick(root, "open", () => named(root, "file", HTMLInputElement).click());
    onFile(named(root, "file", HTMLInputElement), root, (file) => this.#open(file));
  }

  get text(): string {
    return this.#text.value;
  }

  /** Whether it holds a file that it cannot show. */
  get isHidden(): boolean {
    return this.#choice.value === OWN && this.#opened?.isShown === false;
  }

  /** The name of the example, if it has not been edited. */
  get example(): string | null {
    return this.#examples.get(this.#choice.value) === this.text ? this.#choice.value : null;
  }

  get fileName(): string {
    return (this.#choice.value === OWN ? this.#opened?.name : this.example) ?? this.ownFile;
  }

  get files(): Files {
    const opened = this.#choice.value === OWN ? this.#opened : null;
    return { [this.fileName]: opened?.bytes ?? new TextEncoder().encode(this.text) };
  }

  /** Marks a line as wrong, or none. */
  markLine(line: number | null): void {
    const numbers = this.text.split("\n").map((_, index) => index + 1);
    const lines = (first: number, last?: number): string =>
      numbers
        .slice(first, last)
        .map((number) => `${number}\n`)
        .join("");
    if (line === null) this.#gutter.replaceChildren(lines(0), "\n");
    else
      this.#gutter.replaceChildren(
        lines(0, line - 1),
        html("mark", {}, lines(line - 1, line)),
        lines(line),
        "\n",
      );
    this.#gutter.scrollTop = this.#text.scrollTop;
  }

  #show(): void {
    const choice = this.#choice.value;
    const isHidden = this.isHidden;
    this.#text.value = isHidden ? "" : (recall(`${this.kind} ${choice}`) ?? this.#examples.get(choice) ?? "");
    this.#text.placeholder = isHidden
      ? `${this.fileName} is in use. It is too large, or is not text, so it is not shown or kept.`
      : "Type or paste here, or drop a file.";
    this.#refresh();
  }

  #refresh(): void {
    this.#reset.hidden = !this.#examples.has(this.#choice.value) || this.example !== null;
    this.markLine(null);
  }

  #choose(choice: string): void {
    keep(this.kind, (this.#choice.value = choice));
    clearTimeout(this.#timer);
    this.#show();
    this.listeners.onInput?.();
    this.listeners.onChange?.();
  }

  #edit(): void {
    if (this.#choice.value === OWN) this.#opened = null;
    keep(`${this.kind} ${this.#choice.value}`, this.example === null ? this.text : null);
    this.#refresh();
    clearTimeout(this.#timer);
    this.listeners.onInput?.();
    this.#timer = window.setTimeout(() => this.listeners.onChange?.(), PAUSE_MS);
  }

  #undoEdits(): void {
    keep(`${this.kind} ${this.#choice.value}`, null);
    this.#choose(this.#choice.value);
  }

  async #open(file: File): Promise<void> {
    const bytes = await readFile(file);
    if (!bytes) return;
    const key = `${this.kind} ${OWN}`;
    const text = bytes.length > LARGEST_SHOWN ? null : await readText(file);
    const isShown = text !== null && !/[^\P{Cc}\s]/u.test(text);
    const isReplacing = isShown && this.#opened === null && ![text, ""].includes(recall(key) ?? "");
    if (isReplacing && !confirm(`Replace your own ${this.kind} with ${file.name}?`)) return;
    this.#opened = { name: file.name, bytes, isShown };
    if (isShown) keep(key, text);
    this.#choose(OWN);
  }
}
