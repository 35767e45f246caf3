// marked renders real READMEs and a change log to HTML.

(() => {
  for (const [name, text] of Object.entries(TEXTS)) {
    let html;
    for (let round = 0; round < 80; round++) html = marked.parse(`${text}\n\n| round |\n|---|\n| *${round}* |\n`);
    workload.report(name, html);
  }
})();
