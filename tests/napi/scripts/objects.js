// Properties, functions, classes, wraps and type tags.

const { echo, giveNothing } = addon;
const symbol = Symbol('s');
const fail = () => {
  throw new RangeError('trap');
};
const hostile = named('hostile', new Proxy({}, new Proxy({}, { get: () => fail })));

function describe(object) {
  for (const key of Reflect.ownKeys(object).filter(key => key !== 'arguments' && key !== 'caller')) {
    const { enumerable, configurable, writable, ...rest } = Object.getOwnPropertyDescriptor(object, key);
    print(`  ${String(key)}: ${show(rest)} ${writable ? 'w' : '-'}${enumerable ? 'e' : '-'}${configurable ? 'c' : '-'}`);
  }
}

for (const target of [Object.create({ inherited: 1 }), Object.freeze({ x: 0, 3: 0 }), 'text', hostile]) {
  trace('set_property', target, 'x', 1);
  trace('set_named_property', target, 'é', 2);
  trace('set_named_property', target, '4', 2);
  trace('set_element', target, 2 ** 32 - 1, 3);
  for (const name of ['get', 'has', 'has_own', 'delete']) trace(`${name}_property`, target, 'x');
  for (const name of ['get', 'has']) trace(`${name}_named_property`, target, 'inherited');
  for (const name of ['get', 'has', 'delete']) trace(`${name}_element`, target, 3);
  for (const name of ['get_property_names', 'object_seal', 'object_freeze']) trace(name, target);
  trace('define_properties', target, 1, [{ name: 'x', value: 5 }]);
  trace('set_prototype', target, null);
}
trace('get_property', { '1,2': 3 }, [1, 2]);
trace('get_property', {}, named('badKey', { toString: fail }));
trace('has_own_property', [1], 0);

const parent = Object.defineProperties({ shadowed: 1, 7: 1 }, { quiet: { value: 1 } });
const child = named('child', Object.defineProperties(Object.assign(Object.create(parent), { b: 1, 2: 1, [symbol]: 1 }), {
  shadowed: { value: 1 },
  readOnly: { value: 1, enumerable: true, configurable: true },
}));
Object.setPrototypeOf(parent, null);
trace('get_property_names', child);
for (const filter of [0, 1, 2, 4, 8, 16, 18]) trace('get_all_property_names', child, 1, filter, 0);
trace('get_all_property_names', child, 0, 0, 1);
trace('get_all_property_names', child, 2, 0, 0);
trace('get_all_property_names', child, 0, 0, 2);
for (const target of [child, parent, hostile]) trace('get_prototype', target);
trace('set_prototype', parent, child);
print(Object.getPrototypeOf(...trace('create_object_with_properties', parent, ['a', symbol], [1, 2], 2)) === parent);
print(Object.getPrototypeOf(must('create_object_with_properties', NULL, NULL, NULL, 0)));
trace('create_object');
trace('create_array');
trace('get_array_length', ...trace('create_array_with_length', 2));
print(must('create_array_with_length', 2 ** 20).length, must('create_array_with_length', 2 ** 32 - 1).length);

const rows = [
  { utf8name: utf8('value'), value: 1, attributes: 7n },
  { name: symbol, value: 2 },
  { name: 'method', method: echo, data: 11n, attributes: 5n },
  { name: 'both', getter: echo, setter: giveNothing, data: 12n, attributes: 7n },
  { name: 'setOnly', setter: echo, attributes: 4n },
  { name: 'shared', method: echo, data: 13n, attributes: 1024n },
  { name: 'count', getter: echo, attributes: 1026n },
];
const plain = named('plain', {});
must('define_properties', plain, rows.length, rows);
describe(plain);
print(show(plain.method(1)), show(plain.both), show(plain.method.call(child)));
for (const row of [{ name: 1, value: 1 }, { name: 'shared', method: echo }, { name: 'count', getter: echo }]) {
  print(showOutcome(probe('define_properties', [plain, 1, [row]])));
}

const f = must('create_function', 'name é!', 7, echo, 21);
describe(f);
print(String(f), show(f(1, 'a')), show(f.call(5)), show(new f()), must('create_function', NULL, 0, giveNothing, 0)());
attempt('a throwing function', () => f(new TypeError('back')));
print(f(...Array(15).keys()).length, show(Reflect.construct(f, [], Date).slice(1)));

const Thing = must('define_class', 'Thing', AUTO_LENGTH, giveNothing, 0, rows.length, rows);
describe(Thing);
describe(Thing.prototype);
class Special extends Thing {}
const Other = must('define_class', 'Other', AUTO_LENGTH, giveNothing, 0, 0, NULL);
const special = named('special', new Special());
print(special instanceof Special, show(special.method(1)), show(special.both), show(Special.shared()), Thing());
for (const [label, receiver] of Object.entries({ plain, other: new Other(), heir: Object.create(special), undefined })) {
  attempt(`a method on ${label}`, () => special.method.call(receiver));
}
attempt('a getter on another object', () => Reflect.get(special, 'both', plain));
const twice = [{ name: 'x', value: 1 }, { name: 'constructor', method: echo, attributes: 5n }];
describe(must('define_class', 'Odd', AUTO_LENGTH, giveNothing, 0, 2, twice).prototype);

const strict = function () {
  'use strict';
  return [this, ...arguments];
};
trace('call_function', 5, strict, 12, [...Array(12).keys()]);
trace('call_function', undefined, fail, 0, NULL);
trace('make_callback', NULL, 5, strict, 1, ['a']);
trace('make_callback', NULL, plain, fail, 0, NULL);
trace('new_instance', Date, 1, [5]);
print(probe('new_instance', [fail, 0, NULL]).thrown.name);
for (const constructor of [Thing, Other, {}, fail, undefined]) trace('instanceof', special, constructor);
trace('get_new_target');
const count = new BigUint64Array([1n]);
print(must('get_cb_info', count, NULL), count[0]);

const tag = (...halves) => new BigUint64Array(halves);
for (const target of [special, Object.freeze({}), hostile]) {
  trace('unwrap', target);
  for (const pointer of [41, 42]) print(showOutcome(probe('wrap', [target, pointer, NULL, NULL], { nullAt: 5 })));
  for (const name of ['unwrap', 'remove_wrap', 'unwrap']) trace(name, target);
  trace('type_tag_object', target, tag(0n, 2n));
  trace('type_tag_object', target, tag(0n, 2n));
  print([tag(0n, 2n), tag(0n, 3n), tag(1n, 2n)].map(each => must('check_object_type_tag', target, each)).join());
}
trace('check_object_type_tag', Object.create(special), tag(0n, 2n));
print(Reflect.ownKeys(special).length, JSON.stringify(special));
const [external] = trace('create_external', 2n ** 64n - 1n, NULL, NULL);
print(must('get_value_external', external), typeof external, Object.getPrototypeOf(external), Object.isExtensible(external));
trace('type_tag_object', external, tag(1n, 1n));
trace('check_object_type_tag', external, tag(1n, 1n));
