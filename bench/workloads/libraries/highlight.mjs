// highlight.js colours source files, and guesses the language of pieces of them.
import hljs from 'highlight.js/lib/common';

for (const [name, text] of Object.entries(TEXTS)) {
  const language = name.split('.').pop();
  workload.report(name, hljs.highlight(text, { language }).value);
  workload.report(`a piece of ${name}`, hljs.highlightAuto(text.slice(4000, 9000)).value);
}
