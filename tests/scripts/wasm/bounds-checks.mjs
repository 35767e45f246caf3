// Flags: --no-guard-pages
// Skip: interpreted (WebAssembly needs executable memory)
import './fixtures/accesses.mjs';
