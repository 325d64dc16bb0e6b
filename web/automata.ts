// The automata's page: Life as it runs, and an elementary rule's diagram.

import { Core } from "./core";
import { named, onClick } from "./dom";
import { Editor } from "./editor";
import type { Example } from "./protocol";
import { Status } from "./status";

const GENERATION_MS = 50;

function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 30);
}

async function paint(canvas: HTMLCanvasElement, png: Uint8Array<ArrayBuffer>): Promise<void> {
  const picture = await createImageBitmap(new Blob([png]));
  [canvas.width, canvas.height] = [picture.width, picture.height];
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

export class AutomataPage {
  readonly editor: Editor;
  readonly #core = new Core();
  readonly #status: Status;
  /** Each run has a number, and ends once this is another. */
  #run = 0;

  constructor(
    readonly root: HTMLElement,
    patterns: Example[],
  ) {
    this.editor = new Editor(
      named(root, "pattern", HTMLElement),
      "pattern",
      "pattern.rle",
      [...patterns, ["noise", ""]],
      { onChange: () => void this.#start() },
    );
    this.#status = new Status(named(root, "life-status", HTMLElement), this.#core, (line) =>
      this.editor.markLine(line),
    );
    named(root, "life-settings", HTMLElement).addEventListener("change", () => void this.#start());
    onClick(root, "life-restart", () => this.#start());
    onClick(root, "life-step", () => this.#stepOnce());
    onClick(root, "life-pause", () =>
      root.classList.contains("running") ? this.#setRunning(false) : this.#keepStepping(),
    );
    void this.#start();
    showDiagrams(root);
  }

  #setRunning(isRunning: boolean): number {
    this.root.classList.toggle("running", isRunning);
    named(this.root, "life-pause", HTMLButtonElement).textContent = isRunning ? "Pause" : "Run";
    return ++this.#run;
  }

  /** After a refusal the core still has the field before it, which must not be stepped. */
  #allowSteps(isAllowed: boolean): void {
    for (const name of ["life-pause", "life-step"])
      named(this.root, name, HTMLButtonElement).disabled = !isAllowed;
  }

  async #start(): Promise<void> {
    const run = this.#setRunning(false);
    this.#allowSteps(false);
    this.#core.cancel();
    const setting = (name: string): string | null =>
      named(this.root, name, HTMLInputElement).value.trim() || null;
    const options = {
      rule: setting("life-rule"),
      size: setting("life-size"),
      edge: named(this.root, "life-edge", HTMLSelectElement).value || null,
    };
    const isNoise = Object.values(this.editor.files).every((bytes) => bytes.length === 0);
    const given = { options, file: isNoise ? null : this.editor.fileName, seed: freshSeed() };
    const isStarted = await this.#status.run("Starting", async () =>
      this.#show(await this.#core.ask("start_life", given, this.editor.files)),
    );
    if (!isStarted || run !== this.#run) return;
    this.#allowSteps(true);
    if (!matchMedia("(prefers-reduced-motion)").matches) await this.#keepStepping();
  }

  #stepOnce(): Promise<boolean> {
    this.#setRunning(false);
    return this.#step();
  }

  #step(): Promise<boolean> {
    return this.#status.run("Stepping", async () =>
      this.#show(await this.#core.ask("step_life", { generations: 1 })),
    );
  }

  /** It rests while its page is hidden. */
  async #keepStepping(): Promise<void> {
    const run = this.#setRunning(true);
    while (run === this.#run) {
      const pause = new Promise((resume) => setTimeout(resume, GENERATION_MS));
      const isSeen = !this.root.hidden && !document.hidden;
      if (isSeen && !(await this.#step()) && run === this.#run) this.#setRunning(false);
      await pause;
    }
  }

  async #show({
    result,
    attachment,
  }: {
    result: { caption: string };
    attachment: Uint8Array<ArrayBuffer>;
  }): Promise<void> {
    await paint(named(this.root, "field", HTMLCanvasElement), attachment);
    named(this.root, "life-caption", HTMLElement).textContent = result.caption;
  }
}

function showDiagrams(root: HTMLElement): void {
  const core = new Core();
  const status = new Status(named(root, "diagram-status", HTMLElement), core);
  const [rule, init] = [named(root, "rule", HTMLInputElement), named(root, "init", HTMLInputElement)];
  const draw = async (): Promise<void> => {
    if (!rule.validity.valid) return status.fail("A rule is a whole number from 0 to 255.");
    core.cancel();
    await status.run("Drawing", async () => {
      const given = { rule: rule.valueAsNumber, init: init.value, seed: freshSeed() };
      const { attachment } = await core.ask("diagram", given);
      const canvas = named(root, "diagram", HTMLCanvasElement);
      await paint(canvas, attachment);
      canvas.ariaLabel = `Rule ${given.rule}`;
    });
  };
  [rule, init].forEach((setting) => setting.addEventListener("input", () => void draw()));
  void draw();
}
