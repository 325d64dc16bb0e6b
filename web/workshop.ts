// Making a folder, with its verdict and its zip; and judging a dump.

import { Core } from "./core";
import { fromTemplate, html, named, onClick } from "./dom";
import { onFile, readFile } from "./files";
import { showMachine } from "./machine";
import type { Checked, Files, Order, Product } from "./protocol";
import { Status, showRemarks } from "./status";

/** What the page asks for at the moment. */
export interface Wanted {
  order: Order;
  files: Files;
  product: Product;
}

function showVerdict(place: HTMLElement, { verdict, report, command }: Checked): void {
  place.replaceChildren(
    html("strong", { class: `verdict ${verdict}` }, verdict.toUpperCase()),
    html("pre", {}, report),
    html("p", { class: "aside" }, "To repeat this check: ", html("code", {}, command)),
  );
}

export class Workshop {
  readonly #core = new Core();
  readonly #status: Status;
  readonly #result: HTMLElement;
  /** A dump is judged in a worker of its own, so that cancelling it leaves the machine running. */
  readonly #auditor = new Core();
  readonly #auditStatus: Status;
  /** What the result on show, or the one that is being made, was asked for by. */
  #madeFrom = "";
  /** The type of the ROMs in the result on show. */
  #rom: string | null = null;

  constructor(
    readonly root: HTMLElement,
    readonly wanted: () => Wanted,
    onLine?: (line: number | null) => void,
  ) {
    fromTemplate("workshop-parts", root);
    this.#status = new Status(named(root, "making", HTMLElement), this.#core, onLine);
    this.#auditStatus = new Status(named(root, "auditing", HTMLElement), this.#auditor);
    this.#result = named(root, "result", HTMLElement);
    const dump = named(root, "dump", HTMLInputElement);
    onClick(root, "pick-dump", () => dump.click());
    onFile(dump, root.closest(".card") ?? root, (file) => this.#audit(file));
  }

  /** Takes away every verdict that is no longer about what the page shows. */
  outdate(): void {
    this.#forgetAudit();
    if (this.#madeFrom === this.#fingerprint()) return;
    this.#madeFrom = "";
    this.#rom = null;
    this.#core.cancel();
    this.#status.reset();
    this.#result.hidden = true;
  }

  async make(): Promise<void> {
    const { order, files, product } = this.wanted();
    this.#core.cancel();
    this.#madeFrom = this.#fingerprint();
    this.#result.hidden = true;
    await this.#status.run("Making it", async (showProgress) => {
      const { result, remarks, attachment } = await this.#core.ask(
        "make",
        { order, product },
        files,
        showProgress,
      );
      const download = named(this.root, "download", HTMLAnchorElement);
      URL.revokeObjectURL(download.href);
      download.href = URL.createObjectURL(new Blob([attachment], { type: "application/zip" }));
      download.download = `${result.folder}.zip`;
      download.textContent = `Download ${download.download}`;
      this.#rom = result.rom;
      this.#forgetAudit();
      showVerdict(named(this.root, "checked", HTMLElement), result.checked);
      const notes = remarks.filter((remark) => remark.startsWith("note:"));
      showRemarks(named(this.root, "notes", HTMLElement), notes);
      showRemarks(
        named(this.root, "cautions", HTMLElement),
        remarks.filter((remark) => !notes.includes(remark)),
      );
      named(this.root, "summary", HTMLElement).textContent = result.summary;
      named(this.root, "command", HTMLElement).textContent = result.command;
      const machine = named(this.root, "machine", HTMLElement);
      machine.replaceChildren();
      this.#result.hidden = false;
      this.#result.scrollIntoView({ block: "start" });
      const front = (await this.#core.ask("open_machine", {}, {}, showProgress)).result;
      await showMachine(
        machine,
        front,
        async (positions) => (await this.#core.ask("set_switches", { positions })).result,
      );
    });
  }

  #forgetAudit(): void {
    named(this.root, "audited", HTMLElement).replaceChildren();
    this.#auditor.cancel();
    this.#auditStatus.reset();
  }

  #fingerprint(): string {
    const { order, files, product } = this.wanted();
    return JSON.stringify([
      order,
      product,
      Object.values(files).map((bytes) => new TextDecoder("latin1").decode(bytes)),
    ]);
  }

  async #audit(file: File): Promise<void> {
    const place = named(this.root, "audited", HTMLElement);
    this.#forgetAudit();
    const bytes = await readFile(file);
    if (!bytes) return;
    const { order, files } = this.wanted();
    const dump = file.name === order.file ? `dump-${file.name}` : file.name;
    await this.#auditStatus.run("Judging the dump", async (showProgress) => {
      showVerdict(
        place,
        (
          await this.#auditor.ask(
            "audit",
            { order, dump, rom: this.#rom },
            { ...files, [dump]: bytes },
            showProgress,
          )
        ).result,
      );
    });
    named(this.root, "audit", HTMLElement).scrollIntoView({ block: "nearest" });
  }
}
