// The core, in a worker that can be stopped at any time.

import { fromBase64, inflate } from "./bytes";
import type { Files, FromWorker, Jobs, ToWorker } from "./protocol";

/** Why a job was not done. */
export class Refusal extends Error {
  /**
   * @param line The line of the user's file that is meant.
   * @param command What to type in place of this page, if the limit is the browser's.
   */
  constructor(
    message: string,
    readonly line: number | null = null,
    readonly command: string | null = null,
  ) {
    super(message);
  }
}

export class Cancelled extends Error {}

export interface Answer<Result> {
  result: Result;
  remarks: string[];
  /** A zip or a picture. */
  attachment: Uint8Array<ArrayBuffer>;
}

interface Waiting {
  resolve(answer: Answer<unknown>): void;
  reject(reason: Error): void;
  showProgress?: (text: string) => void;
  command?: string;
}

let compiled: Promise<WebAssembly.Module> | undefined;
let workerAddress: string | undefined;

function compile(): Promise<WebAssembly.Module> {
  const response = new Response(inflate(fromBase64(CORE)), {
    headers: { "Content-Type": "application/wasm" },
  });
  return WebAssembly.compileStreaming(response);
}

export class Core {
  #worker: Worker | undefined;
  /** The jobs that have been sent, in their order. */
  #waiting: Waiting[] = [];

  /** Fails with a Refusal, or with Cancelled. */
  ask<Job extends keyof Jobs>(
    job: Job,
    given: Jobs[Job][0],
    files: Files = {},
    showProgress?: (text: string) => void,
  ): Promise<Answer<Jobs[Job][1]>> {
    return new Promise((resolve, reject) => {
      const worker = (this.#worker ??= this.#start());
      this.#waiting.push({
        resolve: (answer) => resolve(answer as Answer<Jobs[Job][1]>),
        reject,
        showProgress,
      });
      const request = JSON.stringify({ job, ...given });
      (compiled ??= compile()).then(
        (module) => worker.postMessage({ module, request, files } satisfies ToWorker),
        reject,
      );
    });
  }

  /** Stops all jobs, if there are any. What earlier jobs have left in the worker is then lost. */
  cancel(): void {
    if (this.#waiting.length === 0) return;
    this.#stop();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#waiting.splice(0).forEach((job) => job.reject(new Cancelled()));
  }

  #start(): Worker {
    const worker = new Worker(
      (workerAddress ??= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }))),
    );
    worker.addEventListener("message", (event: MessageEvent<FromWorker>) => {
      if (worker === this.#worker) this.#hear(event.data);
    });
    return worker;
  }

  #hear(message: FromWorker): void {
    const job = this.#waiting[0];
    if (!job) return;
    const beyondABrowser = (why: string): void => job.reject(new Refusal(why, null, job.command ?? null));
    switch (message.kind) {
      case "progress":
        return job.showProgress?.(message.text);
      case "command":
        job.command = message.text;
        return;
      case "crash":
        beyondABrowser(message.why);
        return this.#stop();
      case "reply": {
        const { reply, attachment } = message;
        this.#waiting.shift();
        if ("done" in reply) job.resolve({ ...reply.done, attachment });
        else if ("refused" in reply) job.reject(new Refusal(reply.refused.message, reply.refused.line));
        else beyondABrowser("This much logic needs Yosys, which a browser cannot run.");
      }
    }
  }
}
