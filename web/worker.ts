// A worker: it holds one session of the core, and does the jobs that it is sent in turn.

import initialise, { Session } from "generated:bindings";
import type { FromWorker, Reply, ToWorker } from "./protocol";

/** Progress is passed on no more often than this. */
const PROGRESS_MS = 80;

let session: Promise<Session> | undefined;
let panic: string | null = null;
let lastProgress = 0;

function send(message: FromWorker): void {
  postMessage(message);
}

function ludogateTell(kind: "progress" | "command" | "panic", text: string): void {
  if (kind === "panic") {
    panic = text;
  } else if (kind === "command") {
    send({ kind, text });
  } else if (!text.includes(":") || performance.now() - lastProgress > PROGRESS_MS) {
    lastProgress = performance.now();
    send({ kind, text });
  }
}

/** The core stops with no panic only when it is refused memory. Browsers agree on no type for a full stack. */
function explain(error: unknown): string {
  if (panic !== null) return `The page cannot finish this (${panic}).`;
  if (error instanceof WebAssembly.RuntimeError) return "This needs more than the page's 1 GiB of memory.";
  if (/stack|recursion/i.test(String(error))) return "This nests more deeply than a browser allows.";
  return `The page cannot finish this (${String(error)}).`;
}

async function work({ module, request, files }: ToWorker): Promise<void> {
  try {
    const core = await (session ??= initialise({ module_or_path: module }).then(() => new Session()));
    Object.entries(files).forEach(([name, bytes]) => core.give(name, bytes));
    const reply = JSON.parse(core.answer(request)) as Reply;
    send({ kind: "reply", reply, attachment: core.take_attachment() });
  } catch (error) {
    send({ kind: "crash", why: explain(error) });
  }
}

Object.assign(globalThis, { ludogateTell });
addEventListener("message", (event: MessageEvent<ToWorker>) => void work(event.data));
