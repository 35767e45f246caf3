// The time from having sql.js's bytes to the answer to a first query.
import start from 'sql.js/dist/sql-wasm.js';

const wasmBinary = workload.binary('sql-wasm.wasm');
const begin = performance.now();
start({ wasmBinary }).then(({ Database }) => {
  const db = new Database();
  db.run("create table t (a, b); insert into t values (1, 'one'), (2, 'two')");
  const [{ values }] = db.exec('select b from t where a > 1');
  if (values.join() === 'two') print(`milliseconds ${performance.now() - begin}`);
});
