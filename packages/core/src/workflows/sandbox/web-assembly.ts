interface WebAssemblyApi {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
}

/** Node has it, but only the DOM's type declarations describe it. */
export const webAssembly: WebAssemblyApi = Reflect.get(globalThis, 'WebAssembly');
