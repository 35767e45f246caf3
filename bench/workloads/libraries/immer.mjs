// Immer applies edits to a frozen state through its proxies, and records patches.
import { enablePatches, produce, produceWithPatches } from 'immer';

enablePatches();
const random = workload.randomSource();
let state = produce({ boards: {}, edits: 0 }, draft => {
  for (let id = 0; id < 30; id++) {
    const cards = Array.from({ length: 20 }, (_, n) => ({ title: `card ${n}`, done: false, tags: ['new'] }));
    draft.boards[`board${id}`] = { cards };
  }
});
let patchCount = 0;
for (let step = 0; step < 20000; step++) {
  const [next, patches] = produceWithPatches(state, draft => {
    const { cards } = draft.boards[`board${random(30)}`];
    const card = cards[random(cards.length)];
    card.done = !card.done;
    card.tags = [...card.tags.slice(-2), `step ${step}`];
    if (step % 10 === 0) cards.push(cards.shift());
    draft.edits++;
  });
  state = next;
  patchCount += patches.length;
}
workload.report(`${patchCount} patches`, JSON.stringify(state));
