const ring = ['head', null, 'tail'];
ring[1] = ring;
assertEqual([String(ring), ring.toLocaleString()], ['head,,tail', 'head,,tail']);
const shared = [{}, 8];
assertEqual([shared, shared].join('|'), '[object Object],8|[object Object],8');

// A failed join is forgotten.
const flaky = ['x', { toString: () => assert(false) }];
assertThrows(Error, () => flaky.join());
flaky[1] = 'y';
assertEqual(flaky.join(), 'x,y');

const rope = 'a rope with a left half, '.repeat(2) + String(shared);
assertEqual([rope, '\u20ac', ''].join('\xe9'), `${rope}\xe9\u20ac\xe9`);
assertEqual([new Array(4).join('ab'), [null, 1.5, , -0].join()], ['ababab', ',1.5,,0']);
