// The grammar of generated programs. generate.js explains the notation.
//
// Every program must end soon, and mean the same on any engine. So:
// - Loops count to small numbers, and a function that calls others first spends `fuel`.
// - The right side of + is of bounded size, BigInts are wrapped, and no array passes for another kind.
// - Stores use small indices. Keys that are both read and written are primitives.
// - Caught errors are only recorded, since their messages differ. Math is used only where it is exact.
//
// A variable's kind is only what it holds at first: `change` puts other things there once the code is hot.
'use strict';

/** @param {string} text */
const words = text => text.split(' ');

/** @type {Record<string, string[]>} */
const tokens = {
  small: words('0 1 1 2 3 4 5 7'),
  int: words('0 1 2 3 7 8 31 32 33 100 255 256 65535 (-1) (-2) (-128) 1073741824 2147483647 (-2147483648)'),
  double: words('0.5 (-0) (-1.5) 2.5 0.1 1e21 1e-7 2147483648 4294967295 4294967296 (-2147483649) 9007199254740991 NaN Infinity (-Infinity)'),
  text: ['""', '"a"', '"x"', '"12"', '"-0"', '"abc"', '"length"', '"\\xe9t\\xe9"', '"\\u20ac1"', '"a string that is long enough to slice"'],
  bigint: words('1n 3n (-5n) 255n 4294967295n 9223372036854775807n (-9223372036854775808n) 18446744073709551615n 340282366920938463463374607431768211457n'),
  wordwise: words('+ - * * & & | ^'),
  shift: ['<< 1n', '<< 33n', '>> 1n', '>> 31n', '>> 63n', '>> 64n'],
  wrap: words('asIntN asUintN'),
  width: words('1 8 32 53 63 64 64 64 65'),
  oddity: words('undefined null true false'),
  name: words('x x x y y z w'),
  arithmetic: words('- - * * / % & | ^ << >> >>>'),
  bitwise: words('& | ^ << >> >>>'),
  relation: words('< <= > >= == != === !=='),
  logical: words('&& || ??'),
  step: words('++ --'),
  type: words('"undefined" "object" "boolean" "number" "string" "symbol" "bigint" "function"'),
  math: words('abs floor ceil round trunc sign sqrt fround clz32'),
  view: words('Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Int32 Uint32 Float32 Float64 Float64').map(type => `${type}Array`),
  access: words('Int8 Uint8 Int16 Uint16 Int32 Uint32'),
  lock: words('freeze seal preventExtensions'),
};

/** @type {Record<string, string[]>} */
const expressions = {
  bounded: ['3*.#int', '.#double', '3*.#get:count', '2*.#get:input', '(#num #arithmetic #num)', '(#num | 0)'],
  index: ['2*.#small', '.(#get:count % 32)', '3*.(#get:count & 3)', '3*(#num & 7)', '(#num % 8 | 0)'],
  key: ['2*."#name"', '2*.#get:key', '#index', '(#test ? "#name" : "#name")'],
  num: [
    '14*.#get:num', '4*.#get:count', '3*.#get:input', '4*.#int', '.#double',
    '8*(#num + #bounded)', '8*(#num #arithmetic #num)', '5*(#num #arithmetic #int)', '2*(#num #bitwise #small)',
    '2*((#num + #bounded) | 0)', '(#num >>> 0)', '((#num & 15) ** (#num & 7))',
    '(- #num)', '(+ #any)', '(~ #num)', '(+ #test)', '2*(#place#step)', '(#step#place)',
    '2*(#place = #num)', '(#place #arithmetic= #num)', '(#place #logical= #num)',
    '3*(#test ? #num : #num)', '(#num #logical #num)', '(#any, #num)',
    '3*Math.#math(#num)', 'Math.min(#num, #num)', 'Math.max(#num, #num)', 'Math.max(#num, #num, #num)', 'Math.imul(#num, #num)', 'Math.max(...#arr)',
    '6*#obj.#name', '2*#obj[#key]', '#any?.#name', '5*#arr[#index]', '#arr[#num]', '#arr[#get:count]', '2*#arr.length',
    '4*#typed[#index]', '#typed[#num]', '#typed.length', '#str.length', '2*#str.charCodeAt(#index)',
    '#arr.indexOf(#num)', '#arr.pop()', '#arr.shift()', '#arr.at(#index)', 'table.get(#key)', 'data.get#access(#index, #test)',
    '#arr.findIndex((#const:num) => #test)', '#arr.reduce((#const:num, #const:num) => #num, #num)', '2*Number(#big)', 'parseInt(#str)',
    '#str.indexOf(#str, #index)', '`${#num}-${#str}`.length', '(+ #str)', 'new Date(#num).getTime()', 'new Date(#num * 1e7).getUTCDate()', 'new Date(#num).getSeconds()',
    'Object.create(#obj).#name', '#typed.byteLength', '#typed[#index - 2]', '((#num % 7 + 7) % 7)', '((#num >>> 0) + #bounded + #bounded & 4294967295)',
    '(#get:typed[#index] = #test)',
    '9*[calls]#call', '2*[arguments]arguments[#index]', '[arguments]arguments.length',
    '5*[method]this.#name', '3*[class]this.#P', '[class,calls]this.#M(#num)', '2*[derived]super.#name', '[derived]super[#key]',
    '3*[generator](yield #num)', '3*[async](await #num)',
  ],
  call: [
    '8*.#get:fn(#num, #num)', '2*.#get:fn(#num)', '.#get:fn(#any, #num, #num)', '4*#obj.m(#num, #num)', '#obj.m?.(#num)',
    '#get:fn.call(#obj, #num, #num)', '#get:fn.apply(#obj, #arr)', '#get:fn(...#arr)', '#get:fn.bind(#obj, #num)(#num)',
    '6*[arguments]#get:fn.apply(this, arguments)', '(#test ? #get:fn : #get:fn)(#num, #num)', '((#const:num) => #num)(#num)',
    '#get:generator(#num).next().value', 'tag`a${#num}b`', '2*tick()',
    'Reflect.apply(#get:fn, #obj, [#num, #num])', '#get:fn.bind(null, #num).length', '(function (a, b) { return a - b; }).bind(this, #num)(#num)',
  ],
  place: ['8*.#set:num', '3*#get:obj.#name', '#get:obj[#key]', '2*#get:arr[#index]', '2*#get:typed[#index]', '2*[method]this.#name', '12*[class]this.#P'],
  test: [
    '3*.(#get:num #relation #int)', '2*.(#get:count #relation #small)', '.(round > #late)', '8*(#num #relation #num)', '2*(#any #relation #any)',
    '(#str #relation #str)', '2*(!#any)', '2*(#test #logical #test)', '(#num & 1)', '(typeof #any === #type)', '(typeof #any !== #type)',
    '(#any #relation #oddity)', '(#key in #obj)', '(#index in #arr)', '(#any instanceof #get:class)', '(delete #obj[#key])',
    'Array.isArray(#test ? #arr : #any)', '(#arr #relation #any)', 'Object.is(#num, #num)', 'Number.isInteger(#num)', 'isNaN(#num)', '#arr.includes(#num)', '/a|1$/.test(#str)',
    '#obj.hasOwnProperty(#key)', 'table.has(#key)', '#arr.some((#const:num) => #test)', '(#big #relation #num)', '[class](#P in #obj)',
    'Object.is(#any, #any)', 'Number.isSafeInteger(#num)', '#str.startsWith(#str, #index)', '#str.endsWith(#str)', '(#big #relation #big)',
    '(#num % #small === 0 ? #test : #test)', '(#str + #str === #text)',
    '(#str[#index] #relation #text)', '(#str[#index] #relation #str[#index])', '(Object.getPrototypeOf(#obj) === #get:class.prototype)',
  ],
  str: [
    '4*.#get:str', '3*.#text', '2*(#str + #bounded)', '(#text + #num)', '`${#num}:${#any}`.slice(0, 20)', '(typeof #any)', '(typeof missing)',
    'String(#num)', '#str.charAt(#index)', '#str.substring(#index, #index)', 'String.fromCharCode(#num)', '(#test ? #str : #str)',
    '#arr.join().slice(0, 20)', '#str.substr(#int, #int)', '#str.slice(#int)', 'String.fromCodePoint(#num & 131071)', '(#num | 0).toString()',
  ],
  big: [
    '2*.#bigint', '.BigInt(#get:count | 0)', '.words[#small & 3]', 'BigInt(#num | 0)', 'BigInt(#num >>> 0)', '6*(#big #wordwise #big)', '(#big % #bigint)', '(- #big)', '(~ #big)',
    '2*(#big #shift)', '3*BigInt.#wrap(#width, #big)', 'data.getBigUint64(#index, #test)', '(words[#small & 3] = #big)', '(words[#small & 3]#step)',
  ],
  scalar: ['10*.#get:count', '10*#bounded', '3*#num', '.#oddity', '.#text', '#obj'],
  any: ['4*.#get:any', '6*#num', '2*#str', '#test', '2*#obj', '.#oddity', '#str[#index]', '(#any #logical #any)', '(void #num)', '[function]new.target', '[function]this?.#name'],
  obj: ['12*.#get:obj', '2*#literal', '2*[calls]new #get:class(#num, #num)', '(#test ? #obj : #obj)', '[method]this'],
  literal: [
    '3*.({ x: #num, y: #num, m: #get:fn })', '.({ y: #num, x: #num, z: #num, m: #get:fn })', '({ ...#obj, #name: #num })', '({ ...Object.freeze({ 1: #num, x: #num, m: #get:fn }) })',
    '({ [#key]: #num, #name: #num, m: #get:fn })', '({ __proto__: #get:obj, #name: #num })', '[calls]new #get:class(...#arr)',
    '({ get #name() { return #get:input; }, x: #num, m: #get:fn })',
  ],
  arr: [
    '14*.#get:arr', '2*[#scalar, #scalar, #scalar]', '.[1, 2, 3, 4]', '.[0.5, 1.5, 2]', '[#scalar, , #scalar]', '[...#arr.slice(0, 4), #scalar]',
    '[...table.keys()].slice(0, 6)', 'Array(#scalar, #scalar)', '#arr.slice(#index)', '#arr.concat(#scalar).slice(-6)', '#arr.map((#const:num, #const:count) => #scalar)', '#arr.filter((#const:num) => #test)', 'new Array(#small)',
    '[calls][...#get:generator(#num)].slice(0, 6)',
  ],
  typed: ['12*.#get:typed', '.new #view(8)', '(#test ? #typed : #typed)'],
  iterable: ['5*.#get:arr', '#arr', '#typed', '#str', '#arr.keys()', '[#scalar, #scalar]', 'table.values()', '.counter(#small)', '3*[calls]#get:generator(#num)'],
  late: words('9 14 17 22 26').map(round => `.${round}`),
  strange: [
    '6*.#double', '3*.#int', '2*.#text', '3*.#oddity', '.({ valueOf() { out(1); return #int; } })', '.({ valueOf() { return tick(); } })',
    '.({ valueOf() { throw 7; } })', '.[#small]',
  ],
};

/** @type {Record<string, string[]>} */
const statements = {
  statement: [
    '8*.let #let:num = #num;', '3*.const #const:num = #num;', '.var #let:num = #num;', '.let #let:any = #any;', '.let #let:str = #str;',
    '2*.let #let:obj = #obj;', '2*.const #const:obj = #literal;', '2*.let #let:arr = #arr;', '.const #const:typed = #typed;',
    '9*.#place = #num;', '4*.#place += #bounded;', '3*.#place #arithmetic= #num;', '2*.#place#step;', '6*.out(#any);', '2*.out(#test);',
    '.#set:any = #any;', '.#set:obj = #obj;', '.#set:arr = #arr;', '.#set:str = #str;', '.table.set(#key, #num);', '.data.setInt32(#index, #num, #test);',
    '.if (#get:arr.length < 12) #it.push(#scalar);', '.if (#get:arr.length < 12) #it.push(#scalar, #scalar);', '.#rare', '2*.if (round === #late) #change', '3*.[calls]#call;',
    '2*.[body]if (#test) return #any;', '2*.[loop]if (#test) break;', '2*.[loop]if (#test) continue;',
    '.[loop]if (#test) break #get:label;', '.[loop]if (#test) continue #get:label;', '.[try]if (#test) throw #num;',
    '3*.[generator]yield #num;', '.[generator]yield* #arr.slice(0, 3);', '3*.[async]await #any;',
    '2*const #const:obj = { x: #num, y: #num, m: #get:fn };\n#it.#name = #num;\n#statement\nout(#it.x - #it.y);',
    '2*const #const:num = #get:obj.x;\n#obj.x = #num;\nout(#it - #get:obj.x);',
    '2*const #const:num = #get:arr[#small];\n#statement\nout(#it - #get:arr[#small] + #get:arr.length);',
    '6*if (#test) {\n#block\n}', '4*if (#test) {\n#block\n} else {\n#block\n}', '9*#loop', '3*#try', '2*#switch', '3*#function',
  ],
  rare: [
    '.const { x: #const:num = #num, y: #const:num } = #obj;', '.const { #name: #const:num, ...#const:any } = #obj;',
    '2*.let [#let:num, #let:num] = #arr;', '.const [#const:num, #const:num] = [#num, #num];',
    '.let [#let:num, #let:num = #num] = #iterable;', '.const [, #const:num, ...#const:arr] = #arr;', '.[#place, #place] = [#num, #num];',
    '.#get:arr.length = #num & 7;', '.delete #get:arr[#index];', '.out(#big);', '.out(#arr);', '.out(#typed);', '.[body]if (#test) return;',
    '.try { out(mixed[round % 7] #arithmetic mixed[#small]); } catch (e) { out(e); }', '.[derived]super.#name = #num;',
    '.[calls]#get:async(#num).then(out, out);', '.out(eval("#get:num"));', '.out(Function("a", "return a - #int")(#num));', '.[sloppy,body]eval("var w = #int");',
    '[sloppy]with (#obj) {\nout(typeof #name);\n#block\n}', '{\nif (round > #late) out(early);\n#block\nlet early = #num;\n}',
    '{\nusing held = { [Symbol.dispose]() { out(#get:num); } };\n#block\n}',
    '#arr.forEach((#const:num, #const:count) => {\n#block:arrow\n});',
  ],
  loop: [
    '6*#const:label: for (let #const:count = 0; #it < #small; #it++) {\n#block:loop\n}',
    '2*for (var #const:count = #small; #it >= 0; #it--) {\n#block:loop\n}',
    '2*for (let #const:count = 0; #it < #get:arr.length && #it < 6; #it++) {\n#block:loop\n}',
    '2*for (let #const:count = 0, n = #get:arr.length % 9; #it < n; #it++) {\n#set:num += #get:arr[#it + #small] | 0;\n#block:loop\n}',
    '2*for (let #const:count = 0; #it < #get:typed.length && #it < 9; #it++) {\n#get:typed[#it] = #get:typed[#it - #bit] - #num;\n#block:loop\n}',
    '2*for (let #const:count = 0; #it < #small; #it++) {\n#set:num = (#it ^ #get:num) >>> 0;\n#block:loop\n}',
    'for (let #const:count = 2147483644; #it < 2147483650; #it += 2) {\n#block:loop\n}',
    '{\nlet #const:count = #small;\nwhile (#it-- > 0) {\n#block:loop\n}\n}',
    '{\nlet #const:count = 0;\ndo {\n#block:loop\n} while (++#it < #small);\n}',
    '3*{\nlet #const:count = 0;\nfor (const #const:num of #iterable) {\nif (++#first > 5) break;\n#block:loop\n}\n}',
    '2*{\nlet #const:count = 0;\nfor (const #const:key in #obj) {\nif (++#first > 5) break;\n#block:loop\n}\n}',
    'for (const #const:key in #get:obj) out(typeof #it[#first]);',
    '[calls]for (const #const:obj of [new #get:class(#num, 1), new #get:class(2, #num), #get:obj]) out(#first.m(#num, 3));',
    '[async]for await (const #const:num of [#num, #num]) {\n#block:loop\n}',
    '2*[unnested]for (let #const:count = 0; #it < 60; #it++) {\n#place = #num;\n#place += #bounded;\nif (#first === 50 && round === #late) #change\n}',
  ],
  try: [
    '3*try {\n#block:try\n} catch (e) {\nout(e);\n#block\n}', 'try {\n#block\n} finally {\n#block\n}',
    'try {\n#block:try\n} catch {\n#block\n} finally {\n#block\n}',
  ],
  switch: [
    '2*switch (#index) {\ncase 0: {\n#block\n}\ncase 1: {\n#block\nbreak;\n}\ncase 2: case 3: case 4: case 6: {\n#block\nbreak;\n}\ndefault: {\n#block\n}\n}',
    'switch (#any) {\ncase #text: {\n#block\nbreak;\n}\ndefault: {\n#block\n}\ncase #num: {\n#block\n}\n}',
  ],
  parameters: [
    '8*.#let:num, #let:num', '2*.#const:input, #let:num', '.#let:num, #let:num = #int', '.#let:num, ...#const:arr', '.#let:any, #let:num, #let:num',
  ],
  function: [
    '4*function #outer:fn(#parameters) {\n#block:function\nreturn #num;\n}', '3*function #outer:fn(#parameters) {\n#block:leaf\nreturn #num;\n}',
    '2*const #outer:fn = (#parameters) => {\n#block:arrow\nreturn #num;\n};', '2*const #after:fn = (#const:num, #const:num) => #num;',
    'function #outer:fn(#let:num, #let:num) {\n"use strict";\n#block:strict\nreturn #num;\n}',
    'function* #outer:generator(#parameters) {\n#block:generator\nyield #num;\n}',
    'async function #outer:async(#parameters) {\n#block:async\nreturn await #num;\n}',
  ],
  class: [
    'function #after:class(#parameters) {\n#block:method\nthis.x = #num;\nthis.#name = #num;\n}\n#first.prototype.m = #get:fn;',
    'class #after:class {\n#P = #int;\n#name = #get:num;\nconstructor(#parameters) {\n#block:class\nthis.x = #num;\n}\n' +
      '#M(#let:num) {\n#block:class\nreturn #num;\n}\nm(#parameters) {\n#block:class\nreturn #num;\n}\n' +
      'get w() {\n#block:class\nreturn #num;\n}\nset w(#let:num) {\n#block:class\n}\n}',
    'class #after:class extends #get:class {\nconstructor(#let:num, #let:num) {\nsuper(#num, #num);\n#block:derived\n}\n' +
      'm(#parameters) {\n#block:derived\nreturn super.m(#num, #num);\n}\n}',
    'class #after:class extends #get:class {}',
  ],
  change: [
    '8*.input#bit = #strange;', '3*.#set:num = #strange;', '3*.#get:obj.#name = #strange;', '3*.#get:arr[#small] = #scalar;', '.#get:arr[#small] = #double;',
    '2*.#set:obj = #literal;', '.#set:obj = #strange;', '.#set:arr = #typed;', '.#set:typed = new #view(#small);', '.#set:str = #text;',
    '.#set:key = #key;', '2*.callee = #get:fn;', '.#get:obj.m = #get:fn;', '.delete #get:obj.#name;', '.Object.#lock(#get:obj);',
    // V8 departs from the specification in sealing a typed array, and in shift() on a frozen empty array.
    '.if (Array.isArray(#get:arr) && #it.length) Object.#lock(#it);',
    '.Object.setPrototypeOf(#get:obj, { #name: #strange, m: callee });', '.#get:class.prototype.m = #get:fn;', '.#get:class.prototype.#name = #strange;',
    '.Object.defineProperty(#get:obj, "#name", { get: tick, set: out, configurable: true });',
    '.Object.defineProperty(#get:obj, "#name", { value: #int, writable: false });',
    '.#set:obj = new Proxy({ x: #int, y: #num, m: callee }, {});', '.Object.prototype.#name = #strange;', '.Array.prototype[#small] = #int;',
    '.Math.#math = Math.#math;', '.Array.prototype[Symbol.iterator] = Array.prototype.keys;', '.#get:arr.length = #small;',
    '.buffer.resize(#small * 8);', '.buffer.transfer();', '.globalThis.missing = #strange;',
  ],
  bit: ['.0', '.1'],
  entry: [
    '6*.out(#last:fn(#argument, #argument));', '3*.out(#get:fn(#argument, #argument));', '.out(new #last:class(#argument, #argument).m(#argument, #argument));',
    '.out([...#last:generator(#argument, #argument)]);', '.#last:async(#argument, #argument).then(out, out);',
  ],
  argument: ['3*.round', '4*.input#bit', '.#int', '.round / 4'],
  definition: ['5*#function', '2*#class', '.let #let:num = #int;', '.const #const:num = #bounded;', '.var #let:obj = #literal;', '.const #const:arr = #arr;'],
  program: [
    [
      'var #const:count=round = 0, fuel = 0, ticks = 0, #const:input=input0 = #int, #const:input=input1 = #small;',
      'var #let:num = #int, #let:any = #oddity, #let:str = #text, #let:key = "#name", #let:arr = [1, 2, 3, 4, 5, 6, 7, 8];',
      'const table = new Map(), buffer = new ArrayBuffer(64, { maxByteLength: 64 }), mixed = [1, 2, 3, 0.5, 4n, "5", 2n, null];',
      'const data = new DataView(new ArrayBuffer(40)), words = new BigInt64Array(data.buffer);',
      'let #let:num = #small, #let:typed = new #view(8), #let:typed = new #view(buffer), #let:arr = [0.5, 1, 2.5, 4];',
      'var #const:fn=callee = (a, b) => a | b, tag = (strings, value) => strings.length + value;',
      'const counter = n => ({ [Symbol.iterator]() { return this; }, next: () => ({ done: n <= 0, value: n-- }), return: () => (out(n), {}) });',
      'function* #outer:generator(a) { yield a; yield 2; }',
      'async function #outer:async(a) { return a; }',
      'class #outer:class { #P; constructor(a, b) { this.x = a; this.y = this.#P = b; } m(a) { return this.x - a; } }',
      'var #let:obj = { x: 1, y: 2, z: 3, w: 4, m: callee }, #let:obj = new #get:class(1.5, 2);',
      'function tick() {\nif (++ticks === #late) #change\nreturn ticks & 3;\n}',
      '#definitions',
      'function #outer:fn(#parameters) {\n#block:main\nreturn #any;\n}',
      'for (; round < 30; round++) {\nfuel = 20;',
      'try {\nif (round === #late) #change\nif (round === #late) #change\n} catch (e) {\nout(e);\n}',
      'try {\nout(#last:fn(#argument, #argument));\n} catch (e) {\nout(e);\n}',
      'try {\n#entry\n} catch (e) {\nout(e);\n}\n}',
      'out([#get:num, #get:obj, #get:arr, #get:typed]);',
    ].join('\n'),
  ],
  definitions: ['#definition\n#definition', '#definition\n#definition\n#definition\n#definition'],
};

/**
 * What `#block:NAME` allows in its body. A block that starts a function forgets all flags but `keeps`.
 * @type {Record<string, {adds: string[], keeps?: string[], length?: number}>}
 */
const blocks = {
  plain: { adds: [] },
  loop: { adds: ['loop'] },
  try: { adds: ['try'] },
  main: { adds: ['body', 'function', 'arguments', 'calls', 'unnested'], keeps: ['sloppy'], length: 7 },
  function: { adds: ['body', 'function', 'arguments', 'calls', 'unnested'], keeps: ['sloppy'] },
  leaf: { adds: ['body', 'function', 'arguments'], keeps: ['sloppy'] },
  strict: { adds: ['body', 'function', 'arguments', 'calls'], keeps: [] },
  arrow: { adds: ['body', 'calls'], keeps: ['sloppy', 'method', 'class', 'derived'] },
  generator: { adds: ['body', 'generator', 'calls'], keeps: ['sloppy'] },
  async: { adds: ['body', 'async', 'calls'], keeps: ['sloppy'] },
  method: { adds: ['function', 'method', 'calls'], keeps: ['sloppy'], length: 1 },
  class: { adds: ['function', 'method', 'class', 'calls'], keeps: [], length: 1 },
  derived: { adds: ['function', 'method', 'derived', 'calls'], keeps: [], length: 1 },
};

module.exports = { tokens, expressions, statements, blocks };
