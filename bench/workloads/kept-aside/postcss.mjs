// PostCSS parses, rewrites and prints a style sheet.
import postcss from 'postcss';

const [text] = Object.values(TEXTS);
const rewrite = {
  postcssPlugin: 'rewrite',
  Rule(rule) {
    if (!rule.selector.startsWith('.app ')) rule.selectors = rule.selectors.map(selector => `.app ${selector}`);
  },
  Declaration(declaration) {
    declaration.value = declaration.value.replace(/([\d.]+)em\b/g, (_, size) => `${size * 16}px`);
  },
};
let css;
for (let round = 0; round < 60; round++) css = postcss([rewrite]).process(text, { from: undefined, map: false }).css;
workload.report('style sheet', css);
