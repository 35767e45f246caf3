// The frames of a trace, without their places.
const callsOf = (error, count) => error.stack.split('\n').slice(1, 1 + count).map(line => /^ {4}at (.*?) \(/.exec(line)[1]);

class Widget {
  constructor() { this.error = new Error('made'); }
  static make() { const widget = new Widget(); return widget; }
  get part() { const widget = Widget.make(); return widget; }
  draw() { const widget = this.part; return widget; }
}
const holder = {alias: function original() { const widget = Object.create(Widget.prototype).draw(); return widget; }};
assertEqual(callsOf(holder.alias().error, 5),
            ['new Widget', 'Widget.make', 'get part', 'Widget.draw', 'Object.original [as alias]']);

// The constructors of a subclass are no part of its trace.
class QuotaError extends RangeError {
  constructor() { super('over'); this.name = 'QuotaError'; }
}
function spend() { const error = new QuotaError(); return error; }
assertEqual(callsOf(spend(), 1), ['spend']);
assert(spend().stack.startsWith('QuotaError: over\n'));

assertEqual(Reflect.ownKeys(new AggregateError([], 'a', {cause: 1})), ['stack', 'message', 'cause', 'errors']);
assert(Object.create(new Error('inherited')).stack.startsWith('Error: inherited\n'));
assertThrows(TypeError, () => Error.captureStackTrace(Object.freeze({})), 'object is not extensible');

Error.stackTraceLimit = 0;
assertEqual(new Error('bare').stack, 'Error: bare');
Error.stackTraceLimit = 'none';
assertEqual(new Error().stack, undefined);
Error.stackTraceLimit = 10;

// An error made while a trace is being prepared gets the plain format.
const prepare = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) => ({inner: new Error('inner').stack, sites});
function strict() { 'use strict'; const stack = new Error().stack; return stack; }
const {inner, sites} = strict();
Error.prepareStackTrace = prepare;
assert(inner.startsWith('Error: inner\n'));
assertEqual([sites[0].getFunctionName(), sites[0].getFunction(), sites[0].isToplevel()], ['strict', undefined, true]);

function evaluate(source) { const error = (0, eval)(source); return error.stack.split('\n')[1]; }
assert(/^ {4}at eval \(eval at evaluate \(.*:\d+:\d+\), <anonymous>:1:1\)$/.test(evaluate('new Error()')));
assertEqual(evaluate('new Error()\n//# sourceURL=named.js'), '    at eval (named.js:1:1)');

// The boundary of a trace is found even where it was inlined, as one of several closures.
const makeMarker = () => function marker(target) { if (target) Error.captureStackTrace(target, marker); };
const markers = [makeMarker(), makeMarker()], marked = {};
function mark(round) { markers[round % 2](round % 100 === 99 && marked); }
for (let round = 0; round < 3000; round++) mark(round);
assertEqual(callsOf(marked, 1), ['mark']);

async function fail() { await 0; throw new Error('late'); }
async function gather() { await Promise.all([fail()]); }
async function outermost() { await gather().then(value => value); }
outermost().catch(error => assertEqual(callsOf(error, 3).filter(call => !call.includes('Promise.all')).slice(0, 2), ['fail', 'async gather']));
