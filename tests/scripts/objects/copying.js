// Spread, Object.assign and the listing functions take short cuts by shape: compare them with a proxy's slow way.
const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'toString', 0, 7, 100000, Symbol('x'), Symbol('y')];
forAll(150, random => {
  const source = random(4) ? {} : Object.create({inherited: 1, a: 0});
  for (let count = random(12); count > 0; count--) {
    const name = random.pick(names), kind = random(12);
    if (kind === 0) delete source[name];
    else if (kind === 1) Object.defineProperty(source, name, {value: count, enumerable: false, configurable: true});
    else if (kind === 2) Object.defineProperty(source, name, {get: () => 'got', enumerable: true, configurable: true});
    else source[name] = count;
  }
  if (random(8) === 0) Object.freeze(source);
  const proxy = new Proxy(source, {}), contents = o => Reflect.ownKeys(o).map(key => [key, o[key]]);
  const forIn = o => { const keys = []; for (const key in o) keys.push(key); return keys; };
  const rest = ({a, 7: seven, ...others}) => contents(others);
  for (const list of [o => contents({...o}), o => contents(Object.assign({}, o)), rest, forIn, Object.keys, Object.entries]) {
    assertEqual(list(source), list(proxy));
  }
  const copy = {...source}, before = contents(source);
  copy.g = copy.extra = 'changed';
  assertEqual(contents(source), before);
});

// A getter may change what is still to come.
assertEqual(Object.entries({get a() { delete this.b; this.d = 4; return 1; }, b: 2, c: 3}), [['a', 1], ['c', 3]]);
// Assigning runs inherited setters, and copying leaves private fields behind.
assertEqual(Object.getPrototypeOf(Object.assign({}, JSON.parse('{"__proto__": null}'))), null);
class Stamp extends (function (o) { return o; }) {
  #mark;
  static on(o) { return #mark in o; }
}
assertEqual(Stamp.on({...new Stamp({a: 1})}), false);
