// Makes a program from a seed, by expanding the rules of grammar.js.
//
// A rule is `WEIGHT*.[FLAGS]TEXT`, where all but the text is optional. Once the nesting is deep, only rules
// with the dot are chosen. The flags must all hold where the rule is used. In the text:
//
//   #NAME                     a rule of that name
//   #block, #block:NAME       some statements
//   #get:KIND, #set:KIND      a visible variable, or one that may be assigned; #last:KIND is the newest
//   #let:KIND, #const:KIND    a new variable, visible after this line, after `=>`, or in the block that opens
//   #outer:KIND, #after:KIND  the same in the enclosing scope: at once, or when the rule ends
//   #it, #first               the variable that this rule named last, and first
//
// A line that ends in `{` opens a scope, and one that starts with `}` closes it.
'use strict';

const { tokens, expressions, statements, blocks } = require('./grammar');

const MAX_EXPRESSION_DEPTH = 3;
const MAX_BLOCK_DEPTH = 3;
// Under the second, a program uses few features, and so keeps its types for long enough to be optimized well.
const WEIGHT_FACTORS = [
  [0.1, 1, 1, 1, 4],
  [0.001, 0.001, 1],
];

/**
 * @typedef {{name: string, kind: string, isMutable: boolean}} Variable
 * @typedef {{variables: Variable[], flags: Set<string>}} Scope
 * @typedef {{weight: number, isShallow: boolean, flags: string[], text: string}} Rule
 * @typedef {{names: string[], afterwards: Variable[]}} Expansion
 */

/** @param {string} source @returns {Rule} */
function parseRule(source) {
  const [, weight = 1, dot, flags, text] = /** @type {string[]} */ (/^(?:(\d+)\*)?(\.)?(?:\[([a-z,]+)\])?(.*)$/s.exec(source));
  return { weight: Number(weight), isShallow: Boolean(dot), flags: flags?.split(',') ?? [], text };
}

const rules = new Map(Object.entries({ ...expressions, ...statements }).map(([name, list]) => [name, list.map(parseRule)]));

class Generator {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
    this.nameCount = 0;
    this.expressionDepth = 0;
    /** @type {Scope[]} */
    this.scopes = [{ variables: [], flags: new Set(['sloppy']) }];
    /** @type {Variable[]} */
    this.pending = [];
    // Each program favours its own few rules, so that rare ones meet each other.
    /** @type {Map<Rule, number>} */
    this.weights = new Map();
    const factors = this.pick(WEIGHT_FACTORS);
    for (const rule of [...rules.values()].flat()) this.weights.set(rule, rule.weight * this.pick(factors));
  }

  /** In [0, 1), by SplitMix32. */
  random() {
    let z = (this.state = (this.state + 0x9e3779b9) | 0);
    z = Math.imul(z ^ (z >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  }

  /** @template T @param {T[]} list */
  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  get scope() {
    return this.scopes[this.scopes.length - 1];
  }

  /** @param {string} kind */
  visible(kind) {
    // A label does not reach into a function.
    const start = kind === 'label' ? this.scopes.map(scope => scope.flags.has('loop')).lastIndexOf(false) : 0;
    return this.scopes.slice(start).flatMap(scope => scope.variables.filter(variable => variable.kind === kind));
  }

  /** @param {string} name @param {boolean} isDeep */
  chooseRule(name, isDeep) {
    const allowed = /** @type {Rule[]} */ (rules.get(name)).filter(
      rule => rule.flags.every(flag => this.scope.flags.has(flag)) && (!rule.text.includes('#get:label') || this.visible('label').length),
    );
    const choices = isDeep && allowed.some(rule => rule.isShallow) ? allowed.filter(rule => rule.isShallow) : allowed;
    const weights = choices.map(rule => this.weights.get(rule) ?? 0);
    let left = this.random() * weights.reduce((a, b) => a + b);
    return choices.find((_, i) => (left -= weights[i]) <= 0) ?? choices[0];
  }

  /** @param {string} name @returns {string} */
  expand(name) {
    if (name in tokens) return this.pick(tokens[name]);
    if (name in statements) return this.expandRule(this.chooseRule(name, this.scopes.length > MAX_BLOCK_DEPTH + 1), name !== 'parameters');
    const rule = this.chooseRule(name, ++this.expressionDepth >= MAX_EXPRESSION_DEPTH + Number(this.random() < 0.3));
    const { pending } = this;
    const scopeCount = this.scopes.length;
    this.pending = [];
    const text = this.expandRule(rule, false);
    this.pending = pending;
    this.scopes.length = scopeCount;
    this.expressionDepth--;
    return text;
  }

  /** @param {Rule} rule @param {boolean} isStatement */
  expandRule(rule, isStatement) {
    /** @type {Expansion} */
    const expansion = { names: [], afterwards: [] };
    const lines = rule.text.split('\n').map(line => {
      if (line.startsWith('}')) this.scopes.pop();
      const scopeCount = this.scopes.length;
      const text = line.replace(/#([a-z]+)(?::([a-z]+)(?:=(\w+))?)?|=> (?=#)|(?<==> #[a-z]+), /g, (match, word, kind, name) =>
        word ? this.substitute(word, kind, name, expansion) : this.passArrow(match),
      );
      if (!isStatement) return text;
      this.scopes.length = scopeCount;
      if (line.endsWith('{')) this.scopes.push({ variables: [], flags: new Set(this.scope.flags) });
      this.scope.variables.push(...this.pending.splice(0));
      return text;
    });
    this.scope.variables.push(...expansion.afterwards);
    return lines.join('\n');
  }

  /** Enters or leaves the body of an arrow function that is one expression. @param {string} match */
  passArrow(match) {
    if (match === '=> ') this.scopes.push({ variables: this.pending.splice(0), flags: new Set() });
    else this.scopes.pop();
    return match;
  }

  /** @param {string} word @param {string} kind @param {string | undefined} name @param {Expansion} expansion */
  substitute(word, kind, name, expansion) {
    const { names } = expansion;
    if (word === 'block') return this.block(kind ?? 'plain');
    if (word === 'it') return names[names.length - 1];
    if (word === 'first') return names[0];
    if (!kind) return this.expand(word);
    if (word === 'get' || word === 'set' || word === 'last') {
      const choices = this.visible(kind).filter(variable => word !== 'set' || variable.isMutable);
      // Inner variables are likelier, since the optimizer can do more with them.
      const index = word === 'last' ? choices.length - 1 : Math.floor(Math.sqrt(this.random()) * choices.length);
      if (!names.length) names.push(choices[index].name);
      return choices[index].name;
    }
    const variable = { name: name ?? `${kind}${this.nameCount++}`, kind, isMutable: word === 'let' };
    (word === 'outer' ? this.scope.variables : word === 'after' ? expansion.afterwards : this.pending).push(variable);
    if (kind !== 'label') names.push(variable.name);
    return variable.name;
  }

  /** @param {string} name */
  block(name) {
    const { adds, keeps, length = 3 } = blocks[name];
    const inherited = [...this.scope.flags].filter(flag => (keeps ? keeps.includes(flag) : name !== 'loop' || flag !== 'unnested'));
    this.scope.flags = new Set([...inherited, ...adds]);
    const lines = keeps && adds.includes('calls') ? ['if (--fuel < 0) return;'] : [];
    for (let count = Math.ceil(length * (0.3 + 0.7 * this.random())); count > 0; count--) lines.push(this.expand('statement'));
    return lines.join('\n');
  }
}

/** @param {string} source */
function indent(source) {
  let depth = 0;
  return source.replace(/^.*$/gm, line => {
    depth -= Number(line.startsWith('}'));
    const indented = '  '.repeat(depth) + line;
    depth += Number(line.endsWith('{'));
    return indented;
  });
}

/**
 * A classic script that reports what it sees by calling the global `out`.
 * @param {number} seed
 */
const generate = seed => indent(new Generator(seed).expand('program'));

module.exports = { generate };
