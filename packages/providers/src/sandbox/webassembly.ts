// Node has WebAssembly, but TypeScript declares it only among the browser's globals.

export const PAGE_SIZE = 65_536;

export interface WasmMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

export interface WasmTable {
  /** Gives the index of the first new entry. */
  grow(entries: number, filler: unknown): number;
  get(index: number): (...args: number[]) => void;
}

type Imports = Record<string, Record<string, unknown>>;

declare const WebAssembly: {
  readonly Memory: new (pages: { initial: number; maximum: number }) => WasmMemory;
  readonly Module: {
    new (bytes: Uint8Array): object;
    imports(module: object): readonly { readonly module: string; readonly name: string; readonly kind: string }[];
    exports(module: object): readonly { readonly name: string }[];
  };
  readonly Instance: new (module: object, imports: Imports) => { readonly exports: object };
};

export const wasm = WebAssembly;
