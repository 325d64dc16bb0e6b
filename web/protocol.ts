// What passes between the page, its workers and the core. src/web/ has the same types in Rust.

export type Verdict = "passed" | "undecided" | "failed";
export type Product = "toy" | "rom" | "gal" | "rom_board" | "chip_board";
/** The user's files by their names. */
export type Files = Record<string, Uint8Array>;
export type Example = [name: string, text: string];

export type Order =
  | { design: "game"; file: string; levels: boolean }
  | { design: "table"; file: string; unlisted: string | null };

export interface Outline {
  title: string;
  instructions: string | null;
  value: string;
  points: [column: number, row: number][];
  edges: [number, number][];
}

export interface Move {
  from: number | null;
  to: number;
}

export interface Turn {
  labels: string[];
  legal: Move[];
  replies: Move[];
  news: string | null;
  hint: string;
}

export interface Checked {
  verdict: Verdict;
  report: string;
  command: string;
}

export interface Delivery {
  folder: string;
  summary: string;
  command: string;
  checked: Checked;
  rom: string | null;
}

export interface Switch {
  reference: string | null;
  label: string;
  positions: string[];
  start: number;
  is_on_a_square: boolean;
}

export interface Lamp {
  reference: string | null;
  label: string;
  colour: string;
  is_on_a_square: boolean;
}

export interface Drawings {
  guide: string;
  schematic: string;
  nets: Record<string, string[]>;
}

export interface Front {
  switches: Switch[];
  lamps: Lamp[];
  board: Drawings | null;
}

export interface Lights {
  lit: boolean[];
  high_nets: string[];
  roms: { name: string; address: number; data: number }[];
}

type Nothing = Record<never, never>;

/** For each job, what it is given and what it answers. */
export interface Jobs {
  examples: [Nothing, { games: Example[]; tables: Example[]; patterns: Example[] }];
  open_game: [{ file: string }, Outline];
  play: [{ skill: string; machine_first: boolean; wheel: number; chosen: number[] }, Turn];
  make: [{ order: Order; product: Product }, Delivery];
  open_machine: [Nothing, Front];
  set_switches: [{ positions: number[] }, Lights];
  audit: [{ order: Order; dump: string; rom: string | null }, Checked];
  diagram: [{ rule: number; init: string; seed: number }, Nothing];
  start_life: [
    { options: Record<string, string | null>; file: string | null; seed: number },
    { caption: string },
  ];
  step_life: [{ generations: number }, { caption: string }];
}

export type Reply =
  | { done: { result: unknown; remarks: string[] } }
  | { refused: { message: string; line: number | null } }
  | { needs_tools: Nothing };

export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
  files: Files;
}

export type FromWorker =
  | { kind: "progress" | "command"; text: string }
  | { kind: "reply"; reply: Reply; attachment: Uint8Array<ArrayBuffer> }
  /** The core has run out of memory or of stack, or has met a fault of its own. It cannot go on. */
  | { kind: "crash"; why: string };
