// Reactions, jobs and async generator requests keep their order however many are waiting.
const range = n => Array.from({length: n}, (_, i) => i);

async function reactionsRunInOrder(count) {
  const {promise, resolve} = Promise.withResolvers();
  const seen = [];
  for (const i of range(count)) promise.then(() => seen.push(i));
  resolve();
  await promise;
  assertEqual(seen, range(count));
}

async function requestsAreAnsweredInOrder() {
  const generator = (async function* () {
    try {
      for (let i = 0; ; i++) yield await i;
    } finally {
      await null;
    }
  })();
  const requests = [...range(40).map(() => generator.next()), generator.return('end'), generator.next()];
  assertEqual((await Promise.all(requests)).map(result => result.value), [...range(40), 'end', undefined]);
  assertEqual(await generator.throw('late').catch(reason => reason), 'late');
}

(async () => {
  for (const count of [0, 1, 2, 23, 24, 25, 100]) await reactionsRunInOrder(count);
  await requestsAreAnsweredInOrder();
  print('done');
})();
