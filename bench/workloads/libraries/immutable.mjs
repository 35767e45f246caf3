// Immutable.js keeps the history of an inventory.
import { List, Map, OrderedSet, Range, Record, fromJS } from 'immutable';

const random = workload.randomSource();
const Item = Record({ count: 0, shelf: '', moves: List() });
let stock = Map();
let recent = OrderedSet();
for (let step = 0; step < 120000; step++) {
  const name = `item-${random(6000)}`;
  stock = stock.update(name, Item({ shelf: `shelf-${step % 40}` }), item =>
    item.update('count', count => count + random(5)).update('moves', moves => moves.push(step)),
  );
  recent = recent.size > 100 ? recent.delete(recent.first()).add(name) : recent.add(name);
}
const totals = stock.groupBy(item => item.shelf).map(items => items.reduce((sum, item) => sum + item.count, 0));
workload.report('totals', JSON.stringify([totals.sortBy((_, shelf) => shelf), recent]));
workload.report('copy', String(fromJS(stock.toJS()).hashCode()));
workload.report('lazy', Range(0, 300000).filter(n => n % 3).map(n => n * n).skip(7).takeLast(50).join());
