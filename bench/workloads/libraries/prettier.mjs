// Prettier formats JavaScript and a style sheet.
import * as babel from 'prettier/plugins/babel';
import * as estree from 'prettier/plugins/estree';
import * as postcss from 'prettier/plugins/postcss';
import { format } from 'prettier/standalone';

async function main() {
  for (const [name, text] of Object.entries(TEXTS)) {
    const parser = name.endsWith('.css') ? 'css' : 'babel';
    workload.report(name, await format(text, { parser, plugins: [babel, estree, postcss] }));
  }
}
main();
