// Promises, async work, thread-safe functions and libuv.

async function promises() {
  for (const name of ['resolve_deferred', 'reject_deferred']) {
    const [deferred, promise] = trace('create_promise');
    trace(name, deferred, Promise.resolve(1));
    await promise.then(value => print(`fulfilled: ${show(value)}`), reason => print(`rejected: ${show(reason)}`));
  }
}

const square = (value, rounds) => new Promise(resolve => addon.squareLater(value, rounds, (...outcome) => resolve(outcome)));

async function work() {
  print(show(await Promise.all([square(3, 1), square(2, 3)])));
  const blockers = Array.from({ length: 4 }, () => square(-1, 1));
  await new Promise(resolve => {
    const queued = addon.squareLater(5, 1, (...outcome) => resolve(print(`cancelled: ${show(outcome)}`)));
    trace('cancel_async_work', queued);
  });
  blockers.forEach(addon.openGate);
  print(show(await Promise.all(blockers)));
}

async function streams() {
  for (const queueLimit of [0, 1]) {
    const ended = addon.streamsEnded();
    let [calls, sum, jobs] = [0, 0, 0];
    await new Promise(resolve =>
      addon.stream(500, queueLimit, item => {
        if (jobs !== calls) print('jobs did not run between calls');
        queueMicrotask(() => jobs++);
        sum += item;
        if (++calls === 1500) resolve(print(`the sum is ${sum}`));
      }),
    );
    while (addon.streamsEnded() === ended) await nextTurn();
  }
}

async function channels() {
  const channel = addon.channel(2, item => print(`item ${item}`));
  trace('get_threadsafe_function_context', channel);
  for (const item of [1, 2, 3]) trace('call_threadsafe_function', channel, item, 0);
  trace('release_threadsafe_function', channel, 0);
  await collect();

  const aborted = addon.channel(0, item => print(`item ${item}`));
  for (const name of ['acquire', 'unref', 'ref']) trace(`${name}_threadsafe_function`, aborted);
  trace('call_threadsafe_function', aborted, 4, 0);
  trace('release_threadsafe_function', aborted, 1);
  trace('acquire_threadsafe_function', aborted);
  trace('call_threadsafe_function', aborted, 5, 0);
  trace('call_threadsafe_function', aborted, 6, 0);
  trace('release_threadsafe_function', aborted, 0);
  await collect();

  const plain = must('create_threadsafe_function', (...all) => print(`called with ${show(all)}`), NULL, 'plain', 0, 1, NULL, NULL, NULL, NULL);
  must('call_threadsafe_function', plain, 1, 0);
  must('release_threadsafe_function', plain, 0);
  await collect();
}

// Only the addon's own timer keeps the loop alive.
function alarm() {
  addon.setAlarm(() => {
    print('the alarm rings');
    queueMicrotask(() => print('its job'));
  });
}

promises().then(work).then(streams).then(channels).then(alarm);
