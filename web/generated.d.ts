// What build.mjs supplies.

/** wasm-bindgen's JavaScript for src/web/bindings.rs. */
declare module "generated:bindings" {
  export class Session {
    give(name: string, bytes: Uint8Array): void;
    answer(request: string): string;
    take_attachment(): Uint8Array<ArrayBuffer>;
  }
  export default function initialise(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** The core's WebAssembly, gzipped and in base 64. */
declare const CORE: string;
/** The text of worker.ts, bundled. */
declare const WORKER: string;
