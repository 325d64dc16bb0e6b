// A line that shows a job's progress with a way to cancel it, and then why it failed.

import { Cancelled, type Core, Refusal } from "./core";
import { html } from "./dom";

/** A job that ends sooner shows no progress. */
const PATIENCE_MS = 250;

export class Status {
  /** Counts the jobs, so that only the latest has the line. */
  #latest = 0;

  /** @param onLine Shows the line of the user's file that a refusal means, or with null takes that mark away. */
  constructor(
    readonly place: HTMLElement,
    readonly core: Core,
    readonly onLine?: (line: number | null) => void,
  ) {
    place.classList.add("status");
    place.setAttribute("role", "status");
  }

  /** Gives whether the work was done. It is handed what shows its progress. */
  async run(what: string, work: (showProgress: (text: string) => void) => Promise<void>): Promise<boolean> {
    const own = ++this.#latest;
    const words = html("span", {}, `${what}…`);
    const cancel = html("button", { type: "button" }, "Cancel");
    cancel.addEventListener("click", () => this.core.cancel());
    this.#clear();
    const timer = setTimeout(
      () => own === this.#latest && this.place.replaceChildren(html("progress"), words, cancel),
      PATIENCE_MS,
    );
    try {
      await work((text) => (words.textContent = `${text.charAt(0).toUpperCase()}${text.slice(1)}…`));
      if (own === this.#latest) this.#clear();
      return true;
    } catch (error) {
      if (own === this.#latest) this.fail(error);
      return false;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Empties the line. A job that is still under way has it no more. */
  reset(): void {
    this.#latest++;
    this.#clear();
  }

  #clear(): void {
    this.place.replaceChildren();
    this.onLine?.(null);
  }

  fail(error: unknown): void {
    if (error instanceof Cancelled) return this.place.replaceChildren("Cancelled.");
    const refusal = error instanceof Refusal ? error : new Refusal(String(error));
    const place = refusal.line === null || /line \d/.test(refusal.message) ? "" : `line ${refusal.line}: `;
    const complaint = html("div", { class: "complaint" }, html("pre", {}, place + refusal.message));
    if (refusal.command !== null)
      complaint.append("Use the command line for it: ", html("code", {}, refusal.command));
    this.place.replaceChildren(complaint);
    this.onLine?.(refusal.line);
  }
}

export function showRemarks(place: HTMLElement, remarks: string[]): void {
  place.replaceChildren(...remarks.map((remark) => html("li", {}, remark)));
}
