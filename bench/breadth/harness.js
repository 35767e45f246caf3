// Runs before a family's file, and times one of its rows. Each row is a job that grows in step with `n`.
/* exported row, measureRow, range, shuffled, words */

const SIZES = [10, 10000, 100000];
const BATCH_MILLISECONDS = 3;
const BATCHES = 5;
// The larger sizes run until the heap has stopped growing: a virtual machine may take milliseconds to supply
// a fresh page, which says nothing of how the job scales.
const SETTLING_MILLISECONDS = 100;
const rows = new Map();

// `job(input, n)` is timed, and returns something short to compare with V8's. `prepare(n)` is not timed,
// and makes the input, which otherwise is `n`.
function row(name, job, prepare = n => n) {
  rows.set(name, { job, prepare });
}

const range = n => Array.from({ length: n }, (_, i) => i);
const shuffled = n => range(n).map(i => (i * 7919 + 13) % 1000003);
const words = n => shuffled(n).map(i => 'w' + i.toString(36));

// Keeps a compiler from dropping a job whose result is not used.
let latestResult;

async function timeBatch(job, input, n, count) {
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    latestResult = job(input, n);
    if (latestResult instanceof Promise) await latestResult;
  }
  return performance.now() - start;
}

// Prints the nanoseconds for each unit of `n` at each size, and the results.
async function measureRow(name) {
  const { job, prepare } = rows.get(name);
  const costs = [];
  const results = [];
  for (const n of SIZES) {
    const input = prepare(n);
    results.push(String(await job(input, n)));
    let count = 1;
    let best;
    while ((best = await timeBatch(job, input, n, count)) < BATCH_MILLISECONDS) count *= 2;
    const end = n > SIZES[0] ? performance.now() + SETTLING_MILLISECONDS : 0;
    for (let batch = 1; batch < BATCHES || performance.now() < end; batch++) {
      best = Math.min(best, await timeBatch(job, input, n, count));
    }
    costs.push((best * 1e6) / count / n);
  }
  console.log(JSON.stringify({ costs, results }));
}
