// swc, an 18 MB module from Rust, lowers and minifies scripts.
import { initSync, transformSync } from '@swc/wasm-web';

initSync({ module: workload.binary('wasm_bg.wasm') });
for (const [name, text] of Object.entries(TEXTS)) {
  const { code } = transformSync(text, { minify: true, jsc: { target: 'es5', minify: { compress: true, mangle: true } } });
  workload.report(name, code);
}
