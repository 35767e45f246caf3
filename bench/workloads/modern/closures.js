// Parser combinators turn formulas into trees of closures, which then run.

const character = test => (text, at) => (at < text.length && test(text[at]) ? { value: text[at], at: at + 1 } : null);
const oneOf = choices => character(found => choices.includes(found));
const convert = (parser, action) => (text, at) => {
  const result = parser(text, at);
  return result && { value: action(result.value), at: result.at };
};
const either =
  (...parsers) =>
  (text, at) =>
    parsers.reduce((result, parser) => result ?? parser(text, at), null);
const sequence =
  (...parsers) =>
  (text, at) => {
    const value = [];
    for (const parser of parsers) {
      const result = parser(text, at);
      if (!result) return null;
      value.push(result.value);
      at = result.at;
    }
    return { value, at };
  };
const many = parser => (text, at) => {
  const value = [];
  for (let result; (result = parser(text, at)); at = result.at) value.push(result.value);
  return { value, at };
};

const operators = {
  '+': (a, b) => x => a(x) + b(x),
  '-': (a, b) => x => a(x) - b(x),
  '*': (a, b) => x => (a(x) * b(x)) % 1009,
};
const chain = (operand, signs) =>
  convert(sequence(operand, many(sequence(oneOf(signs), operand))), ([first, rest]) =>
    rest.reduce((left, [sign, right]) => operators[sign](left, right), first),
  );
const atom = either(
  convert(oneOf('0123456789'), digit => () => Number(digit)),
  convert(oneOf('x'), () => x => x),
  convert(sequence(oneOf('('), (text, at) => sum(text, at), oneOf(')')), ([, inner]) => inner),
);
const sum = chain(chain(atom, '*'), '+-');

const random = workload.randomSource();
const formula = depth => (depth ? `(${formula(depth - 1)}${'+-*'[random(3)]}${formula(random(depth))})` : 'x7x3'[random(4)]);
const results = Array.from({ length: 12000 }, () => {
  const evaluate = sum(formula(6), 0).value;
  let total = 0;
  for (let x = 0; x < 20; x++) total += evaluate(x);
  return total;
});
workload.report('results', results.join());
