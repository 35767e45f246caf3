// pako deflates and inflates a large text.
import { deflate, inflate } from 'pako';

const [text] = Object.values(TEXTS);
const bytes = Uint8Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
for (const level of [1, 4, 6, 9]) {
  const packed = deflate(bytes, { level });
  let size = 0;
  for (let round = 0; round < 5; round++) size += inflate(packed).length;
  workload.report(`level ${level}, ${size} bytes`, packed.subarray(-2000).join());
}
