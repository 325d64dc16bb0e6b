// The games' page: rules to edit, a board to play on, and the way to a machine.

import { Core } from "./core";
import { html, mark, named, onClick, svg } from "./dom";
import { Editor } from "./editor";
import type { Example, Files, Outline, Turn } from "./protocol";
import { Status, showRemarks } from "./status";
import { keep, recall } from "./store";
import { Workshop } from "./workshop";

/** A game under way. The core works out the machine's moves from this. */
interface Played {
  /** The rules and the settings that it is played by. */
  terms: string;
  wheel: number;
  chosen: number[];
}

export class GamePage {
  readonly editor: Editor;
  readonly #core = new Core();
  readonly #status: Status;
  readonly #workshop: Workshop;
  readonly #skill: HTMLSelectElement;
  readonly #starter: HTMLSelectElement;
  #squares: HTMLButtonElement[] = [];
  #record: Played = { terms: "", wheel: 0, chosen: [] };
  /** Null while a move is on its way, or the rules are wrong. */
  #turn: Turn | null = null;
  #lifted: number | null = null;
  /** Ends once the latest move has been answered. */
  #thinking = Promise.resolve(true);

  constructor(
    readonly root: HTMLElement,
    games: Example[],
  ) {
    const first = games.filter(([name]) => name === "tictactoe");
    this.editor = new Editor(named(root, "rules", HTMLElement), "game", "rules.toml", [...first, ...games], {
      onInput: () => this.#workshop.outdate(),
      onChange: () => void this.#open(),
    });
    this.#status = new Status(named(root, "status", HTMLElement), this.#core, (line) =>
      this.editor.markLine(line),
    );
    this.#skill = named(root, "skill", HTMLSelectElement);
    this.#starter = named(root, "starter", HTMLSelectElement);
    const levels = named(root, "levels", HTMLSelectElement);
    this.#workshop = new Workshop(named(root, "workshop", HTMLElement), () => {
      const [file, files] = this.#source();
      return { order: { design: "game", file, levels: levels.value === "all" }, files, product: "toy" };
    });
    levels.addEventListener("change", () => this.#workshop.outdate());
    [this.#skill, this.#starter].forEach((setting) =>
      setting.addEventListener("change", () => void this.#restart()),
    );
    onClick(root, "restart", () => (root.classList.contains("unsolved") ? this.#open() : this.#restart()));
    onClick(root, "undo", () => this.#play(this.#record.chosen.slice(0, -1)));
    onClick(root, "hint", () => this.#turn?.hint && this.#say(this.#turn.hint));
    onClick(root, "make", () => this.#workshop.make());
    void this.#open();
  }

  /** An example goes by its name, as on the command line. */
  #source(): [file: string, files: Files] {
    return [this.editor.fileName, this.editor.example === null ? this.editor.files : {}];
  }

  #terms(): string {
    return JSON.stringify([this.editor.text, this.#skill.value, this.#starter.value]);
  }

  async #open(): Promise<void> {
    this.#core.cancel();
    this.#turn = null;
    this.root.classList.add("unsolved");
    const [file, files] = this.#source();
    const isSolved = await this.#status.run("Solving", async (showProgress) => {
      const { result, remarks } = await this.#core.ask("open_game", { file }, files, showProgress);
      showRemarks(named(this.root, "remarks", HTMLElement), remarks);
      this.#draw(result);
    });
    if (!isSolved)
      return this.#say("The rules are not solved. Correct them, or press New game to try again.");
    this.root.classList.remove("unsolved");
    const stored = JSON.parse(recall("game under way") ?? "null") as Played | null;
    if (stored?.terms !== this.#terms()) return this.#restart();
    this.#record = stored;
    return this.#play(stored.chosen);
  }

  #draw({ title, instructions, value, points, edges }: Outline): void {
    named(this.root, "title", HTMLElement).textContent = title;
    named(this.root, "instructions", HTMLElement).textContent = instructions;
    named(this.root, "value", HTMLElement).textContent = value;
    const columns = 1 + Math.max(...points.map(([column]) => column));
    const rows = 1 + Math.max(...points.map(([, row]) => row));
    const lines = edges.map((ends) =>
      svg("polyline", { points: ends.map((end) => points[end]?.join(",")).join(" ") }),
    );
    this.#squares = points.map(([column, row], square) => {
      const button = html("button", {
        type: "button",
        "data-number": square + 1,
        style: `grid-area: ${row + 1} / ${column + 1}`,
      });
      button.addEventListener("click", () => void this.#pick(square));
      return button;
    });
    const board = named(this.root, "board", HTMLElement);
    board.style.cssText = `--columns: ${columns}; --rows: ${rows}`;
    board.classList.toggle("lined", edges.length > 0);
    board.replaceChildren(
      svg("svg", { viewBox: `-0.5 -0.5 ${columns} ${rows}`, "aria-hidden": "true" }, ...lines),
      ...this.#squares,
    );
  }

  #restart(): Promise<void> {
    this.#record = { terms: this.#terms(), wheel: Math.floor(Math.random() * 2 ** 30), chosen: [] };
    return this.#play([]);
  }

  async #play(chosen: number[]): Promise<void> {
    if (this.root.classList.contains("unsolved")) return;
    this.#turn = this.#lifted = null;
    const given = {
      skill: this.#skill.value,
      machine_first: this.#starter.value === "machine",
      wheel: this.#record.wheel,
      chosen,
    };
    this.#thinking = this.#status.run("Thinking", async () => {
      this.#turn = (await this.#core.ask("play", given)).result;
      this.#record.chosen = chosen;
      keep("game under way", JSON.stringify(this.#record));
      this.#showTurn(this.#turn);
    });
    // A move that is cancelled takes the solution with it.
    if (!(await this.#thinking)) this.root.classList.add("unsolved");
  }

  /** A square ends a move, or else picks up its piece or puts that back. */
  async #pick(square: number): Promise<void> {
    await this.#thinking;
    const turn = this.#turn;
    if (!turn) return;
    const place = (from: number | null): number =>
      turn.legal.findIndex((move) => move.from === from && move.to === square);
    const canLift = this.#lifted !== square && turn.legal.some((move) => move.from === square);
    // A square that is a whole move and also starts another is played by picking it twice.
    const whole = this.#lifted === square || (this.#lifted === null && !canLift) ? place(null) : -1;
    const move = this.#lifted !== null && place(this.#lifted) >= 0 ? place(this.#lifted) : whole;
    if (move >= 0) return this.#play([...this.#record.chosen, move]);
    this.#lifted = canLift ? square : null;
    this.#showTurn(turn);
  }

  #showTurn({ labels, legal, replies, news }: Turn): void {
    const lifted = this.#lifted;
    const open =
      lifted === null
        ? legal.map((move) => move.from ?? move.to)
        : legal.filter((move) => move.from === lifted).map((move) => move.to);
    this.#squares.forEach((button, square) => {
      const label = labels[square] ?? ".";
      [button.textContent, button.className] = mark(label);
      button.ariaLabel = `Square ${square + 1}: ${label === "." ? "empty" : label}`;
      button.classList.toggle("open", open.includes(square));
      button.classList.toggle("lifted", square === lifted);
      button.classList.toggle(
        "replied",
        replies.some((move) => move.to === square || move.from === square),
      );
    });
    const played = replies
      .map(({ from, to }) => (from === null ? `${to + 1}` : `${from + 1} to ${to + 1}`))
      .join(", ");
    const asked = lifted === null ? "Your move." : "Now pick where it goes.";
    this.#say(`${played && `The machine plays ${played}. `}${news ?? asked}`);
    named(this.root, "undo", HTMLButtonElement).disabled = this.#record.chosen.length === 0;
  }

  #say(words: string): void {
    named(this.root, "news", HTMLElement).textContent = words;
  }
}
