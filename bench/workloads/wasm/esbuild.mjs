// esbuild, a 14 MB module from Go, lowers and minifies scripts.
import { initialize, transform } from 'esbuild-wasm/esm/browser.js';

// Go's runtime wants random bytes, and the shells have no `crypto`.
globalThis.crypto ??= { getRandomValues: bytes => bytes.fill(7) };

initialize({ wasmModule: new WebAssembly.Module(workload.binary('esbuild.wasm')), worker: false }).then(async () => {
  for (const [name, text] of Object.entries(TEXTS)) {
    workload.report(name, (await transform(text, { minify: true, target: 'es2016' })).code);
  }
});
