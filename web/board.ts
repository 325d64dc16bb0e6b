// Both sides of a printed board, with its switches to move, its lamps and its nets lit, and its schematic.

import { html, mark, named, svg } from "./dom";
import type { Drawings, Front, Lights, Switch } from "./protocol";
import { Schematic } from "./schematic";

/** In the board's micrometres. */
const HANDLE_RADIUS = 5500;
const LAMP_RADIUS = 2600;

export class BoardView {
  readonly #sides: Element[];
  readonly #handles: (SVGGElement | null)[];
  readonly #glows: (SVGCircleElement | null)[];
  readonly #schematic: Schematic;

  constructor(
    readonly root: HTMLElement,
    readonly front: Front,
    readonly drawings: Drawings,
    turn: (number: number, control: Switch) => void,
  ) {
    // The guide has both sides, with the name of each part and net on its shapes.
    this.#sides = [
      ...new DOMParser().parseFromString(drawings.guide, "text/html").querySelectorAll("svg.side"),
    ];
    this.#sides.forEach((side) => side.setAttribute("role", "group"));
    const figures = this.#sides.map((side, index) =>
      html("figure", {}, side, html("figcaption", {}, index === 0 ? "Front" : "Back")),
    );
    const sides = named(root, "sides", HTMLElement);
    sides.replaceChildren(...figures);
    this.#schematic = new Schematic(root, drawings.schematic);

    this.#glows = front.lamps.map(({ reference, colour }) =>
      this.#over(reference, (cx, cy) => svg("circle", { class: `glow ${colour}`, cx, cy, r: LAMP_RADIUS })),
    );
    this.#handles = front.switches.map((control, number) =>
      this.#over(control.reference, (x, y, size) => {
        const r = control.is_on_a_square ? HANDLE_RADIUS : Math.min(size / 2, HANDLE_RADIUS);
        const handle = svg("g", {
          class: "handle",
          role: "button",
          tabindex: 0,
          transform: `translate(${x} ${y})`,
        });
        handle.append(svg("circle", { r }), svg("text", { "font-size": 1.3 * r }));
        handle.addEventListener("click", () => turn(number, control));
        handle.addEventListener("keydown", (event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          turn(number, control);
        });
        return handle;
      }),
    );

    sides.addEventListener("click", ({ target }) => {
      const shape = target instanceof Element ? target.closest<SVGElement>("[data-part], [data-net]") : null;
      const name = shape?.dataset.part ?? shape?.dataset.net;
      if (!name) return;
      this.#find(name);
      // One who moves a switch is watching the lamps.
      if (!shape?.matches(".handle"))
        named(root, "schematic", HTMLElement).scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
    const finder = named(root, "find", HTMLSelectElement);
    const sorted = (names: Iterable<string>): HTMLOptionElement[] =>
      [...names]
        .sort(new Intl.Collator("en", { numeric: true }).compare)
        .map((name) => html("option", {}, name));
    finder.append(
      html("optgroup", { label: "Parts" }, ...sorted(new Set(Object.values(drawings.nets).flat()))),
      html("optgroup", { label: "Nets" }, ...sorted(Object.keys(drawings.nets))),
    );
    finder.addEventListener("change", () => finder.value && this.#find(finder.value));
  }

  show(positions: number[], { lit, high_nets }: Lights): void {
    this.front.switches.forEach(({ label, positions: names, is_on_a_square }, number) => {
      const [handle, position] = [this.#handles[number], positions[number] ?? 0];
      const name = names[position] ?? "";
      // A name in words has no room here, and shows in the list of switches.
      const [text, style] = is_on_a_square || name.length <= 2 ? mark(name) : mark("⇄");
      handle?.setAttribute("class", `handle ${style}`);
      handle?.setAttribute("aria-label", `${label}: ${name === "." ? "empty" : name}`);
      handle?.querySelector("text")?.replaceChildren(text);
    });
    this.#glows.forEach((glow, number) => glow?.classList.toggle("lit", lit[number] ?? false));
    const high = new Set(high_nets);
    this.#shapes("[data-net]").forEach((shape) =>
      shape.classList.toggle("high", high.has(shape.dataset.net ?? "")),
    );
  }

  #shapes(selector: string): SVGElement[] {
    return this.#sides.flatMap((side) => [...side.querySelectorAll<SVGElement>(selector)]);
  }

  /** Lays a shape over a part. `make` is given the part's middle, and its shorter side. */
  #over<Shape extends SVGElement>(
    reference: string | null,
    make: (x: number, y: number, size: number) => Shape,
  ): Shape | null {
    const [part] = this.#shapes(`[data-part="${CSS.escape(reference ?? "")}"]`);
    if (!(part instanceof SVGRectElement)) return null;
    const [width, height] = [part.width.baseVal.value, part.height.baseVal.value];
    const shape = make(
      part.x.baseVal.value + width / 2,
      part.y.baseVal.value + height / 2,
      Math.min(width, height),
    );
    shape.dataset.part = part.dataset.part;
    part.parentNode?.append(shape);
    return shape;
  }

  /** Lights a part or a net on the board, and shows it in the schematic. */
  #find(name: string): void {
    const own = this.#shapes(`rect[data-part="${CSS.escape(name)}"], [data-net="${CSS.escape(name)}"]`);
    this.#shapes(".found").forEach((shape) => shape.classList.remove("found"));
    own.forEach((shape) => shape.classList.add("found"));
    named(this.root, "find", HTMLSelectElement).value = name;
    const parts = Object.hasOwn(this.drawings.nets, name) ? (this.drawings.nets[name] ?? []) : null;
    // A net that is drawn as one short wire has no label, so it is found by its parts.
    const place = this.#schematic.show([name]) ?? this.#schematic.show(parts ?? []) ?? "";
    const what = parts
      ? `The net ${name} joins ${parts.length > 8 ? `${parts.length} parts` : parts.join(", ")}.`
      : `${name}: ${own[0]?.dataset.what}.`;
    named(this.root, "found", HTMLElement).textContent = `${what} ${place}`;
  }
}
