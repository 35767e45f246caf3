// Handlebars compiles templates and renders invoices with them.
import Handlebars from 'handlebars/dist/cjs/handlebars.js';

const random = workload.randomSource();
const invoices = Array.from({ length: 300 }, (_, id) => ({
  id,
  paid: random(2) === 0,
  customer: { name: `Smith & Sons <${random(900)}>`, city: `Town ${random(30)}` },
  lines: Array.from({ length: 1 + random(8) }, () => ({ product: `part "${random(99)}"`, cents: random(90000) })),
}));
Handlebars.registerHelper('money', cents => (cents / 100).toFixed(2));
Handlebars.registerPartial('line', '<tr class="{{#if @first}}first{{/if}}"><td>{{product}}<td>{{money cents}}</tr>');
for (let round = 0; round < 5; round++) {
  let html = '';
  for (let variant = 0; variant < 12; variant++) {
    const render = Handlebars.compile(`{{#each invoices}}<h2 id="v${round}-${variant}">Invoice {{id}}</h2>
      {{#with customer}}<p>{{name}}, {{city}} ({{../id}})</p>{{/with}}
      {{#unless paid}}<b>due</b>{{else}}paid{{/unless}}<table>{{#each lines}}{{> line}}{{/each}}</table>{{/each}}`);
    html = render({ invoices });
  }
  workload.report(`round ${round}`, html);
}
