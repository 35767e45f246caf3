// Calls, classes, control flow and errors.
/* eslint-disable no-with */

const add = (a, b) => a + b;
const count = (...items) => items.length;
const scale = ({ x, y = 2 }, factor = 3) => x * y * factor;
const halve = n => (n < 2 ? 1 : halve(n >> 1) + halve(n - (n >> 1)));
const tag = (strings, value) => strings.length + value;

function countArguments() {
  return arguments.length + arguments[0];
}

function forward() {
  return add.apply(this, arguments);
}

class Shape {
  constructor(size) {
    this.size = size;
  }
  area() {
    return this.size * 2;
  }
}

class Square extends Shape {
  area() {
    return super.area() + 1;
  }
}

class Counter {
  #count = 0;
  step = 1;
  #advance() {
    return (this.#count += this.step);
  }
  next() {
    return this.#advance();
  }
}

row('call', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = add(sum, i);
  return sum;
});

row('recursion', n => halve(n));

row('closure', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const read = () => i;
    sum += read();
  }
  return sum;
});

row('call-and-apply', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += add.call(null, i, 1) + add.apply(null, [i, 1]);
  return sum;
});

row('bind', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += add.bind(null, i)(1);
  return sum;
});

row('arguments', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += countArguments(i, 1) + forward(i, 1);
  return sum;
});

row('rest-and-spread', n => {
  const pair = [1, 2];
  let sum = 0;
  for (let i = 0; i < n; i++) sum += count(i, ...pair);
  return sum;
});

row('default-parameters', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += scale({ x: i });
  return sum;
});

row('destructuring', n => {
  let [a, b] = [0, 1];
  for (let i = 0; i < n; i++) [a, b] = [b, a + 1];
  return a;
});

row('construct', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Shape(i).area();
  return sum;
});

row('inheritance', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Square(i).area();
  return sum;
});

row('private-members', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Counter().next();
  return sum;
});

row('define-class', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new (class extends Shape { edge() {} })(i).size;
  return sum;
});

row('instanceof', n => {
  const square = new Square(1);
  let sum = 0;
  for (let i = 0; i < n; i++) if (square instanceof Shape && typeof square === 'object') sum++;
  return sum;
});

row('optional-chaining', n => {
  const box = { inner: {} };
  let sum = 0;
  for (let i = 0; i < n; i++) sum += box.inner?.value ?? box.absent?.value ?? 1;
  return sum;
});

row('tagged-template', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += tag`a${i}b`;
  return sum;
});

row('switch', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    switch (i % 5) {
      case 0: sum += 1; break;
      case 1: sum += 2; break;
      case 3: sum += 3; break;
      default: sum += 4;
    }
  }
  return sum;
});

row('for-of', list => {
  let sum = 0;
  for (const x of list) sum += x;
  return sum;
}, range);

row('try-finally', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      sum += i;
    } finally {
      sum++;
    }
  }
  return sum;
});

row('throw-value', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      throw i;
    } catch (thrown) {
      sum += thrown;
    }
  }
  return sum;
});

row('throw-error', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      throw new Error('failed');
    } catch (error) {
      sum += error.message.length;
    }
  }
  return sum;
});

row('error-stack', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (new Error('failed').stack) sum++;
  return sum;
});

row('eval', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += eval('i + ' + (i & 3));
  return sum;
});

row('new-function', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Function('x', 'return x + ' + i)(1);
  return sum;
});

row('with', n => {
  const scope = { x: 1 };
  let sum = 0;
  for (let i = 0; i < n; i++) with (scope) sum += x;
  return sum;
});
