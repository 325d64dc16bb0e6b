// The truth tables' page.

import { named, onClick } from "./dom";
import { Editor } from "./editor";
import type { Example, Product } from "./protocol";
import { Workshop } from "./workshop";

export class TablePage {
  readonly editor: Editor;

  constructor(root: HTMLElement, tables: Example[]) {
    const product = named(root, "product", HTMLSelectElement);
    const unlisted = named(root, "unlisted", HTMLSelectElement);
    const outdate = (): void => workshop.outdate();
    const editor = (this.editor = new Editor(
      named(root, "table", HTMLElement),
      "table",
      "table.csv",
      tables,
      { onInput: outdate },
    ));
    const workshop = new Workshop(
      named(root, "workshop", HTMLElement),
      () => ({
        order: { design: "table", file: editor.fileName, unlisted: unlisted.value || null },
        files: editor.files,
        product: product.value as Product,
      }),
      (line) => editor.markLine(line),
    );
    [product, unlisted].forEach((setting) => setting.addEventListener("change", outdate));
    onClick(root, "make", () => workshop.make());
  }
}
