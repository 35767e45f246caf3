// markdown-it renders real READMEs.
import markdownIt from 'markdown-it';

const markdown = markdownIt({ html: true, linkify: true, typographer: true });
for (const [name, text] of Object.entries(TEXTS)) {
  let html;
  for (let round = 0; round < 25; round++) html = markdown.render(text);
  workload.report(name, html);
}
