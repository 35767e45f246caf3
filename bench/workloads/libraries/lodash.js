// lodash groups, sorts, clones, merges and formats a table of orders.

(() => {
  const random = workload.randomSource();
  const words = _.words('amber birch cedar delta ember fjord grove heath inlet jetty knoll ledge marsh north');
  const phrase = count => _.times(count, () => words[random(words.length)]).join(' ');
  const orders = _.times(4000, id => ({
    id,
    customer: { name: phrase(2), address: { city: phrase(1), zip: 10000 + random(500) } },
    items: _.times(1 + random(4), () => ({ product: phrase(2), count: 1 + random(9), cents: random(10000) })),
    tags: _.words(phrase(3)),
  }));
  const total = order => _.sumBy(order.items, item => item.count * item.cents);
  const line = _.template('<%- name %> of <%= city %> owes <%= (cents / 100).toFixed(2) %>');

  for (let round = 0; round < 6; round++) {
    const copies = _.cloneDeep(orders);
    for (const order of copies) {
      if (order.id % 7 === round) _.merge(order, { customer: { address: { zip: 0 } }, flags: { late: true } });
    }
    const summary = {
      changed: _.zip(orders, copies).filter(([a, b]) => !_.isEqual(a, b)).length,
      byCity: _.mapValues(_.groupBy(copies, 'customer.address.city'), group => _.sumBy(group, total)),
      products: _(copies).flatMap('items').map('product').map(_.camelCase).uniq().sortBy().take(50).value(),
      tags: _.countBy(_.flatten(_.map(copies, 'tags'))),
      late: _.filter(copies, { flags: { late: true } }).map(order => _.pick(order, ['id', 'customer.name'])),
      lines: _.orderBy(copies, [total, 'id'], ['desc', 'asc']).map(order =>
        line({ name: _.startCase(order.customer.name), city: _.get(order, 'customer.address.city'), cents: total(order) }),
      ),
    };
    workload.report(`round ${round}`, JSON.stringify(summary));
  }
})();
