// Maps and Sets hold a graph, a cache that drops what was used least recently, and counts of words.

const random = workload.randomSource();
const nodes = Array.from({ length: 20000 }, (_, id) => ({ name: `node ${id}` }));
const edges = new Map(nodes.map(node => [node, new Set(Array.from({ length: 4 }, () => nodes[random(nodes.length)]))]));

function distancesFrom(start) {
  const distances = new Map([[start, 0]]);
  for (const [node, distance] of distances) {
    for (const next of edges.get(node)) if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return distances;
}

class Cache extends Map {
  fetch(key, compute) {
    const value = this.get(key) ?? compute(key);
    if (!this.delete(key) && this.size === 500) this.delete(this.keys().next().value);
    this.set(key, value);
    return value;
  }
}

const cache = new Cache();
const visits = new WeakMap();
const counts = new Map();
for (let round = 0; round < 40; round++) {
  distancesFrom(nodes[round]).forEach((distance, node) => {
    visits.set(node, (visits.get(node) ?? 0) + distance);
    const word = cache.fetch(random(700), key => `word${key % 300}`);
    counts.set(word, (counts.get(word) ?? 0) + 1);
  });
}
workload.report('visits', nodes.map(node => visits.get(node)).join());
workload.report('counts', [...counts].join());
