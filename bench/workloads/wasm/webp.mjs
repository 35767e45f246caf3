// libwebp, which Emscripten builds with vectors and embind, encodes a picture with and without loss.
import start from '@jsquash/webp/codec/enc/webp_enc_simd.js';
import { defaultOptions } from '@jsquash/webp/meta.js';

const SIDE = 1024;
const random = workload.randomSource();
const shade = (x, y, channel) => (channel === 3 ? 255 : 128 + 100 * Math.sin((x * y) / (3000 + 999 * channel)) + random(12));
const pixels = new Uint8Array(SIDE * SIDE * 4).map((_, i) => shade((i >> 2) % SIDE, (i >> 2) / SIDE, i & 3));

start({ wasmBinary: workload.binary('webp_enc_simd.wasm'), locateFile: name => name }).then(({ encode }) => {
  for (const options of [{ quality: 50 }, { quality: 90, method: 6 }, { lossless: 1, method: 2 }]) {
    workload.report(JSON.stringify(options), encode(pixels, SIDE, SIDE, { ...defaultOptions, ...options }).join());
  }
});
