// Terser compresses and mangles two libraries.
import { minify_sync as minify } from 'terser';

for (const [name, text] of Object.entries(TEXTS)) workload.report(name, minify(text).code);
