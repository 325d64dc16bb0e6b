// Finding and making elements. Text is only ever added as text.

type Attributes = Record<string, string | number>;
type Kind<T> = new () => T;

/** The element of the page's own markup that has this `data-name`. */
export function named<T extends Element>(root: ParentNode, name: string, kind: Kind<T>): T {
  const found = root.querySelector(`[data-name="${name}"]`);
  if (!(found instanceof kind)) throw new Error(`the page has no ${name}`);
  return found;
}

function filled<T extends Element>(element: T, attributes: Attributes, children: (Node | string)[]): T {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Puts a copy of one of the page's templates into an element, and gives that element. */
export function fromTemplate(name: string, place: HTMLElement): HTMLElement {
  place.replaceChildren(named(document, name, HTMLTemplateElement).content.cloneNode(true));
  return place;
}

export function onClick(root: ParentNode, name: string, act: () => unknown): void {
  named(root, name, HTMLButtonElement).addEventListener("click", act);
}

/** A square's label from the core, as it is drawn: its text and its class. */
export function mark(label: string): [text: string, style: string] {
  const marks: Record<string, [string, string]> = {
    ".": ["", ""],
    X: ["✕", "x"],
    O: ["◯", "o"],
    "#": ["●", "counter"],
  };
  return marks[label] ?? [label, "count"];
}
