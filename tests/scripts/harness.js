// What every script test may use. Runs before the test, in the same context.

function assert(condition, message = 'assertion failed') {
  if (!condition) throw new Error(message);
}

// Compares by Object.is, and objects by prototype, contents and own enumerable properties.
function assertEqual(actual, expected, message) {
  if (Object.is(actual, expected) || assertEqual.same(actual, expected)) return;
  const difference = `expected ${assertEqual.show(expected)}, got ${assertEqual.show(actual)}`;
  throw new Error(message === undefined ? difference : `${message}: ${difference}`);
}

assertEqual.same = function same(a, b) {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (Array.isArray(a)) {
    if (a.length !== b.length) return false;
  } else if (a instanceof Map || a instanceof Set) {
    if (!same([...a], [...b])) return false;
  } else if (a instanceof Date) {
    if (!Object.is(+a, +b)) return false;
  } else if (a instanceof RegExp || a instanceof Error) {
    if (String(a) !== String(b)) return false;
  }
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length) return false;
  for (let i = 0; i < keys.length; i++) {
    if (!Object.hasOwn(b, keys[i]) || !same(a[keys[i]], b[keys[i]])) return false;
  }
  return true;
};

assertEqual.show = function show(value, depth = 0) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (depth > 3) return '...';
  if (value instanceof Date || value instanceof RegExp || value instanceof Error) return String(value);
  if (typeof value[Symbol.iterator] === 'function' && ('length' in value || 'size' in value)) {
    return `[${Array.from(value, item => show(item, depth + 1)).join(', ')}]`;
  }
  return `{${Object.keys(value).map(key => `${key}: ${show(value[key], depth + 1)}`).join(', ')}}`;
};

// Returns the error.
function assertThrows(ErrorType, action, messagePart = '') {
  try {
    action();
  } catch (error) {
    if (!(error instanceof ErrorType)) throw new Error(`expected ${ErrorType.name}, got ${String(error)}`);
    if (!String(error.message).includes(messagePart)) {
      throw new Error(`expected "${messagePart}" in "${error.message}"`);
    }
    return error;
  }
  throw new Error(`expected ${ErrorType.name} from ${action}`);
}

// Calls property(random, round) `count` times, with the same numbers on every run. random() lies in
// [0, 1); random(n) and random.int(n) are integers in [0, n); random.int(low, high) includes both ends;
// random.pick(list) is an item.
function forAll(count, property) {
  let state = 0x2545f491;
  function random(bound) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    const fraction = (state >>> 0) / 4294967296;
    return bound === undefined ? fraction : Math.floor(fraction * bound);
  }
  random.int = (low, high) => (high === undefined ? random(low) : low + random(high - low + 1));
  random.pick = list => list[random(list.length)];
  for (let round = 0; round < count; round++) {
    try {
      property(random, round);
    } catch (error) {
      if (error instanceof Error) error.message += ` (in round ${round})`;
      throw error;
    }
  }
}
