// Skip: interpreted (WebAssembly needs executable memory)
// Frames of WebAssembly functions, inlined ones too, in the text of a stack and as call sites.
import { assemble, int, op } from './fixtures/assembler.mjs';

const functions = {
  inner: [op.get, 0, op.load, 2, 0, op.drop, int(1), op.get, 0, op.divide, op.call, 0],
  outer: [op.get, 0, op.call, 1],
  filling: [op.get, 0, op.get, 0, op.get, 0, op.bulk, 11, 0, op.get, 0],
};
const host = { f: function fail() { throw new Error('from the host'); }, memory: new WebAssembly.Memory({ initial: 1 }) };
const exportsOf = moduleName =>
  new WebAssembly.Instance(new WebAssembly.Module(assemble({ imports: { f: {} }, functions, memory: [0, 1], moduleName })), { host }).exports;

function show(limit, action) {
  Error.stackTraceLimit = limit;
  print(assertThrows(Error, action).stack.replace(/[0-9a-f]{8}\b/g, 'HASH').replace(/ \((?!wasm).*/g, ''));
}

const named = exportsOf('demo');
show(4, function caller() { named.outer(4); });
show(2, () => named.outer(-1));
show(2, () => named.outer(0));
show(1, () => named.filling(40000));
show(2, () => exportsOf(undefined).outer(-1));

const questions = ['getFileName', 'getFunction', 'getFunctionName', 'getLineNumber', 'getColumnNumber', 'getPosition',
  'getEnclosingColumnNumber', 'getMethodName', 'getTypeName', 'getThis', 'isToplevel', 'isEval'];
Error.prepareStackTrace = (_, [site]) => questions.map(question => String(site[question]())).join();
show(1, () => named.outer(-1));
