// A machine to try: its switches and lamps in a list, and on its board if it has one.

import { BoardView } from "./board";
import { fromTemplate, html, named } from "./dom";
import type { Front, Lights, Switch } from "./protocol";

function hex(number: number, digits: number): string {
  return `0x${number.toString(16).toUpperCase().padStart(digits, "0")}`;
}

/** @param light Asks the circuit that was read back what it shows with each switch at one of its positions. */
export async function showMachine(
  place: HTMLElement,
  front: Front,
  light: (positions: number[]) => Promise<Lights>,
): Promise<void> {
  const root = fromTemplate("machine-parts", place);
  let positions = front.switches.map(({ start }) => start);
  const turn = (number: number, { positions: names }: Switch): Promise<void> => {
    positions[number] = ((positions[number] ?? 0) + 1) % names.length;
    return refresh();
  };

  const buttons = front.switches.map((control, number) => {
    const button = html("button", { type: "button", class: "switch" });
    button.hidden = control.is_on_a_square;
    button.addEventListener("click", () => void turn(number, control));
    return button;
  });
  const lamps = front.lamps.map(({ label, colour }) => html("li", { class: `lamp ${colour}` }, label));
  const isGame = front.switches.some((control) => control.is_on_a_square);
  // The core counts from the lowest bit, which is a table's last column.
  const inOrder = (items: Element[]): Element[] => (isGame ? items : [...items].reverse());
  named(root, "switches", HTMLElement).replaceChildren(...inOrder(buttons));
  named(root, "lamps", HTMLElement).replaceChildren(...inOrder(lamps));
  named(root, "start", HTMLButtonElement).addEventListener("click", () => {
    positions = front.switches.map(({ start }) => start);
    void refresh();
  });
  root.classList.toggle("bare", front.board === null);
  root.classList.toggle("game", isGame);
  const board =
    front.board && new BoardView(root, front, front.board, (number, control) => void turn(number, control));

  async function refresh(): Promise<void> {
    const asked = [...positions];
    const lights = await light(asked);
    front.switches.forEach(({ label, positions: names }, number) => {
      buttons[number]?.replaceChildren(`${label} `, html("b", {}, names[asked[number] ?? 0] ?? ""));
    });
    lamps.forEach((lamp, number) => {
      const isLit = lights.lit[number] ?? false;
      lamp.classList.toggle("lit", isLit);
      lamp.ariaLabel = `${lamp.textContent}: ${isLit ? "lit" : "dark"}`;
      lamp.hidden = !isLit && (front.lamps[number]?.is_on_a_square ?? false);
    });
    const roms = lights.roms.map(({ name, address, data }) => {
      const [byte, bits] = [hex(data, 2), data.toString(2).padStart(8, "0")];
      return html(
        "li",
        {},
        `${name} at `,
        html("code", {}, hex(address, 5)),
        " holds ",
        html("code", {}, `${byte} = ${bits}`),
      );
    });
    named(root, "roms", HTMLElement).replaceChildren(...roms);
    board?.show(asked, lights);
  }
  await refresh();
}
