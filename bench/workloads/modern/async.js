// Requests pass through asynchronous middleware and a pool, and come back as a stream.

class Pool {
  #free;
  #waiting = [];
  constructor(size) {
    this.#free = size;
  }
  async run(task) {
    if (this.#free > 0) this.#free--;
    else await new Promise(resolve => this.#waiting.push(resolve));
    try {
      return await task();
    } finally {
      if (this.#waiting.length > 0) this.#waiting.shift()();
      else this.#free++;
    }
  }
}

const fetchRow = async id => ({ id, size: (await Promise.resolve(id)) % 97 });
const middleware = [
  async (request, next) => ({ ...(await next(request)), id: request.id }),
  async (request, next) => (request.id % 9 === 0 ? { size: 0 } : next(request)),
  (request, next) => next(request).then(rows => ({ size: rows.reduce((sum, row) => sum + row.size, 0) })),
];
const handle = middleware.reduceRight(
  (next, layer) => request => layer(request, next),
  ({ id }) => Promise.all([id, id + 1, id + 2].map(fetchRow)),
);

async function* responses(count) {
  const pool = new Pool(8);
  for (let first = 0; first < count; first += 50) {
    yield* await Promise.all(Array.from({ length: 50 }, (_, n) => pool.run(() => handle({ id: first + n }))));
  }
}

async function main() {
  let total = 0;
  for await (const { id, size } of responses(250000)) total += size ^ id;
  workload.report(`total ${total}`, '');
}
main();
