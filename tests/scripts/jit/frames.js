// Flags: --jit-threshold=100
// Compiled and inlined frames show in stack traces, catch exceptions, and overflow as interpreted ones do.

const names = (error) => error.stack.split('\n').slice(1, 4).map((line) => line.trim().split(' ')[1]);
function leaf(fail) {
  return fail ? new Error() : null;
}
function middle(fail) {
  return leaf(fail);
}
function top(fail) {
  return middle(fail);
}
for (let i = 0; i < 100; i++) assertEqual(names(top(true)), ['leaf', 'middle', 'top']);

function thrower(i) {
  if (i % 7 === 0) throw i;
  return 0.5;
}
function catcher() {
  let total = 0;
  let finished = 0;
  for (let i = 0; i < 700; i++) {
    try {
      total += thrower(i);
    } catch (error) {
      total += error;
    } finally {
      finished++;
    }
  }
  return [total, finished];
}
assertEqual(catcher(), [34950, 700]);

const recurse = (n) => recurse(n + 1) + 1;
assertThrows(RangeError, () => recurse(0), 'Maximum call stack');

// Entered in the inner loop, and resumed in it.
function* grid(size) {
  for (let y = 0, sum = 0; y < size; y++) for (let x = 0; x < size; x++) if (x === y) sum += yield sum;
}
const cells = grid(60);
let last;
for (let step = cells.next(); !step.done; step = cells.next(last < 40 ? 1 : 0.5)) last = step.value;
assertEqual(last, 49.5);

class Account {
  check() {
    return new Error();
  }
  close() {
    return this.check();
  }
}
const closeAccount = (account) => account.close();
for (let i = 0; i < 100; i++) assertEqual(names(closeAccount(new Account())), ['Account.check', 'Account.close', 'closeAccount']);

function guarded(i, log) {
  try {
    return thrower(i);
  } catch (error) {
    if (error === 98) throw 'again';
    return -1;
  } finally {
    log.count++;
  }
}
function outerCatcher() {
  const log = { count: 0, total: 0 };
  for (let i = 0; i < 140; i++) {
    try {
      log.total += guarded(i, log);
    } catch (error) {
      log.last = error;
    }
  }
  return log;
}
assertEqual(outerCatcher(), { count: 140, total: 41, last: 'again' });
