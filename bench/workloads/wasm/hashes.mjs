// hash-wasm, from C through Clang, hashes 40 MB in several ways and derives keys.
import { argon2id, bcrypt, blake3, crc32, md5, sha256, sha3, sha512, xxhash3 } from 'hash-wasm';

async function main() {
  const bytes = new Uint8Array(40e6).fill(7);
  for (const hash of [md5, sha256, sha512, sha3, blake3, xxhash3, crc32]) print(await hash(bytes));
  const secret = { password: 'correct horse', salt: '0123456789abcdef' };
  print(await argon2id({ ...secret, parallelism: 1, iterations: 3, memorySize: 32768, hashLength: 32 }));
  print(await bcrypt({ ...secret, costFactor: 10 }));
}
main();
