// Babel compiles a modern module and a large script down to ES5.
import { transform } from '@babel/standalone';

for (const [name, text] of Object.entries(TEXTS)) {
  workload.report(name, transform(text, { presets: ['env'], compact: false, sourceType: 'unambiguous' }).code);
}
