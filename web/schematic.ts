// A schematic to drag and zoom, in which a name can be found.

import { named, onClick } from "./dom";

/** In the drawing's tenths of a millimetre: the width that shows round a name, and the least that can show. */
const CLOSE_UP = 1500;
const NARROWEST = 400;
const ZOOM = 1.6;

export class Schematic {
  readonly #drawing: SVGSVGElement;
  readonly #frame: HTMLElement;
  /** The width at which all of the first sheet shows. */
  readonly #wholeWidth: number;
  #centre: DOMPoint;
  #width: number;
  #shown: Element | undefined;

  constructor(root: HTMLElement, text: string) {
    const parsed = document.importNode(
      new DOMParser().parseFromString(text, "image/svg+xml").documentElement,
      true,
    );
    if (!(parsed instanceof SVGSVGElement)) throw new Error("the schematic is no SVG");
    this.#drawing = parsed;
    const sheet = parsed.querySelector("view")?.viewBox.baseVal ?? parsed.viewBox.baseVal;
    const frame = (this.#frame = named(root, "schematic", HTMLElement));
    this.#width = this.#wholeWidth = Math.max(sheet.width, sheet.height * this.#aspect());
    this.#centre = new DOMPoint(sheet.width / 2, sheet.height / 2);

    frame.replaceChildren(parsed);
    onClick(root, "closer", () => this.#look(this.#centre, this.#width / ZOOM));
    onClick(root, "further", () => this.#look(this.#centre, this.#width * ZOOM));
    const pan = (right: number, down: number): void => {
      const scale = this.#width / frame.clientWidth;
      this.#look(new DOMPoint(this.#centre.x + right * scale, this.#centre.y + down * scale), this.#width);
    };
    frame.addEventListener("pointerdown", (event) => frame.setPointerCapture(event.pointerId));
    frame.addEventListener(
      "pointermove",
      (event) => frame.hasPointerCapture(event.pointerId) && pan(-event.movementX, -event.movementY),
    );
    frame.addEventListener("keydown", (event) => {
      const steps: Record<string, [number, number]> = {
        ArrowLeft: [-60, 0],
        ArrowRight: [60, 0],
        ArrowUp: [0, -60],
        ArrowDown: [0, 60],
      };
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      pan(...step);
    });
    this.#look(this.#centre, this.#width);
  }

  /**
   * Marks every label that is one of these names, and goes to the first, or to the next if it is at one already.
   * Gives words on which that is, or null if there is none.
   */
  show(names: string[]): string | null {
    const labels = [...this.#drawing.querySelectorAll("text")];
    const found = labels.filter((label) =>
      label.classList.toggle("found", names.includes(label.textContent ?? "")),
    );
    const place = (found.findIndex((label) => label === this.#shown) + 1) % found.length;
    const [toLabel, toDrawing] = [found[place]?.getScreenCTM(), this.#drawing.getScreenCTM()];
    if (!toLabel || !toDrawing) return null;
    this.#shown = found[place];
    this.#look(
      new DOMPoint().matrixTransform(toLabel).matrixTransform(toDrawing.inverse()),
      Math.min(this.#width, CLOSE_UP),
    );
    return found.length > 1
      ? `This is place ${place + 1} of ${found.length} in the schematic; tap it again for the next.`
      : "";
  }

  /** Width over height. While its part of the page is hidden, the frame has neither. */
  #aspect(): number {
    return this.#frame.clientWidth / this.#frame.clientHeight || 3 / 2;
  }

  #look(centre: DOMPoint, width: number): void {
    this.#centre = centre;
    this.#width = Math.min(Math.max(width, NARROWEST), 2 * this.#wholeWidth);
    const height = this.#width / this.#aspect();
    this.#drawing.setAttribute(
      "viewBox",
      `${centre.x - this.#width / 2} ${centre.y - height / 2} ${this.#width} ${height}`,
    );
  }
}
