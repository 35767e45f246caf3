// brotli-wasm, from Rust through wasm-bindgen, compresses and restores a large text.
import start, { compress, decompress } from './brotli-wasm/pkg.web/brotli_wasm.js';

start(workload.binary('brotli_wasm_bg.wasm')).then(() => {
  const bytes = new TextEncoder().encode(Object.values(TEXTS)[0]);
  for (const quality of [2, 5, 9, 10]) {
    const packed = compress(bytes, { quality });
    workload.report(`quality ${quality}, ${decompress(packed).length} bytes`, packed.join());
  }
});
