// Strings that share buffers never see each other's appends, in any order of joining, slicing and reading.
const pieces = ['a', 'é', 'λ', '0123456789', 'x'.repeat(30), 'y'.repeat(300)];
const units = text => Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));

forAll(12, (random, round) => {
  const pool = [['', []]];
  const choices = round % 2 ? pieces : pieces.filter(piece => piece !== 'λ');
  for (let step = 0; step < 80; step++) {
    const [text, model] = random(5) ? pool.at(-1) : random.pick(pool);
    const piece = random.pick(choices);
    const start = random(text.length + 1);
    switch (random(12)) {
      case 0: pool.push([piece + text, units(piece).concat(model)]); break;
      case 1: pool.push([text.slice(start), model.slice(start)]); break;
      case 2: if (text.length < 500) pool.push([text + text, model.concat(model)]); break;
      case 3: if (round % 3) assertEqual(text.charCodeAt(start), model[start] ?? NaN); break;
      case 4: if (round % 4 === 0) assert({ [text]: true }[text]); break;
      default: pool.push([text + piece, model.concat(units(piece))]);
    }
  }
  for (const [text, model] of pool) assert(text === String.fromCharCode(...model));
});

// A short chain moves to a buffer; two strings then compete for its end.
let base = '';
for (let i = 0; i < 100; i++) base += 'ab';
const [first, second] = [base + '1', base + '2'];
assertEqual([first.slice(-3), second.slice(-3), base.slice(-3)], ['ab1', 'ab2', 'bab']);

// Keys are equal whatever their width or origin.
const table = { length: 1, 7: 2, 4294967295: 3, ['k'.repeat(40)]: 4 };
assertEqual(table['λlength'.slice(1)], 1);
assertEqual([table['7'], table[7.0], table['07'], table[2 ** 32 - 1]], [2, 2, undefined, 3]);
const wide = ('λ' + 'k'.repeat(40)).slice(1);
assertEqual([table[wide], table[wide], wide + 'λ'], [4, 4, 'k'.repeat(40) + 'λ']);
