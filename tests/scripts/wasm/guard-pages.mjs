// Skip: interpreted (WebAssembly needs executable memory)
import './fixtures/accesses.mjs';
