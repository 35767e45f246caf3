// as-sha256, from AssemblyScript, builds Merkle trees: many short calls, and then batches with vectors.
import { batchHash4UintArray64s, digest2Bytes32 } from '@chainsafe/as-sha256';

const random = workload.randomSource();
const randomBytes = length => Uint8Array.from({ length }, () => random(256));
const leaves = Array.from({ length: 4096 }, () => randomBytes(32));
for (let round = 0; round < 100; round++) {
  let level = leaves;
  while (level.length > 1) level = Array.from({ length: level.length / 2 }, (_, i) => digest2Bytes32(level[2 * i], level[2 * i + 1]));
  leaves[round] = level[0];
}
const blocks = Array.from({ length: 4 }, () => randomBytes(64));
for (let round = 0; round < 150000; round++) blocks[round % 4].set(batchHash4UintArray64s(blocks)[0]);
workload.report('roots', [leaves[99], ...blocks].join());
