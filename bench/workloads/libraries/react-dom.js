// React 18 renders a shop's pages to HTML, with hooks, context and a class component.

(() => {
  const h = React.createElement;
  const random = workload.randomSource();
  const Currency = React.createContext('$');
  const products = Array.from({ length: 300 }, (_, id) => ({
    id,
    name: `Product <${id}> & "friends"`,
    cents: random(100000),
    stars: random(6),
    tags: Array.from({ length: random(4) }, () => `tag-${random(20)}`),
  }));

  function Price({ cents }) {
    return h('span', { className: 'price' }, React.useContext(Currency), (cents / 100).toFixed(2));
  }

  class Stars extends React.Component {
    render() {
      return h('span', { 'aria-label': `${this.props.count} of 5` }, '*'.repeat(this.props.count));
    }
  }

  function Card({ product }) {
    const [quantity] = React.useState(1);
    return h(
      'li',
      { className: 'card', style: { marginTop: product.id % 8, opacity: product.stars ? 1 : 0.5 } },
      h('a', { href: `/products/${product.id}?from=list&view=card` }, h('h2', null, product.name)),
      h(Price, { cents: product.cents }),
      h(Stars, { count: product.stars }),
      h('ul', null, product.tags.map((tag, index) => h('li', { key: index, 'data-tag': tag }, tag))),
      h('input', { type: 'number', defaultValue: quantity, disabled: product.cents < 1000 }),
    );
  }

  function Page({ number }) {
    const shown = React.useMemo(() => products.filter(product => (product.id + number) % 5 !== 0), [number]);
    return h(
      Currency.Provider,
      { value: number % 2 ? '€' : '$' },
      h('main', null, h('h1', null, 'Page ', number), h('ol', null, shown.map(product => h(Card, { key: product.id, product })))),
    );
  }

  for (let number = 1; number <= 200; number++) {
    const html = ReactDOMServer.renderToString(h(Page, { number }));
    if (number % 50 === 0) workload.report(`page ${number}`, html);
  }
})();
