import log from './fixtures/log.mjs';

const failure = (...args) => import(args[0], args[1]).then(() => assert(false, `${args[0]} was imported`), error => error);

const pending = import('./fixtures/quick.mjs');
assertEqual(log, []);
assert((await pending) === (await eval('import("./fixtures/../fixtures/quick.mjs")')));
assertEqual(log, ['quick']);

const error = await failure('./fixtures/imports-throws.mjs');
assertEqual(error, new RangeError('once'));
assert((await failure('./fixtures/throws.mjs')) === error);
for (let attempt = 0; attempt < 2; attempt++) assert((await failure('./fixtures/ambiguous.mjs')) instanceof SyntaxError);
assert((await failure('./fixtures/absent.mjs')) instanceof Error);
assert((await failure('./fixtures/data.json', { with: { type: 1 } })) instanceof TypeError);
assertEqual((await import('./fixtures/data.json', { with: { type: 'json' } })).default, { items: [1, 2] });
assert(import.meta.url.endsWith('/dynamic-import.mjs') && import.meta === (() => import.meta)());
