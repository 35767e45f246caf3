// Shrinks a generated program while it still shows a fault.
'use strict';

/** @param {string} line */
const depthOf = line => line.search(/\S/);

/**
 * The program without the statement at a line, and then without that statement's braces.
 * @param {string} source
 * @param {number} index
 */
function withoutStatement(source, index) {
  const lines = source.split('\n');
  if (index >= lines.length) return undefined;
  const depth = depthOf(lines[index]);
  if (lines[index][depth] === '}') return [];
  let end = index;
  while (lines[end].endsWith('{')) end = lines.findIndex((line, i) => i > end && depthOf(line) <= depth);
  const around = (/** @type {string[]} */ middle) => [...lines.slice(0, index), ...middle, ...lines.slice(end + 1)].join('\n');
  const firstEnd = lines.findIndex((line, i) => i > index && depthOf(line) <= depth);
  return end === index ? [around([])] : [around([]), around(lines.slice(index + 1, firstEnd).map(line => line.slice(2)))];
}

/**
 * The spans of the outermost parentheses between two positions.
 * @param {string} source
 * @param {number} from
 * @param {number} to
 */
function groupsIn(source, from, to) {
  const groups = [];
  for (let i = from, depth = 0, start = 0; i < to; i++) {
    if (source[i] === '(' && depth++ === 0) start = i;
    if (source[i] === ')' && --depth === 0) groups.push([start, i + 1]);
  }
  return groups;
}

/**
 * The program with simpler contents in one pair of parentheses.
 * @param {string} source
 * @param {number} index which pair
 */
function withSimplerGroup(source, index) {
  const start = [...source.matchAll(/\(/g)][index]?.index;
  if (start === undefined) return undefined;
  const [[, end]] = groupsIn(source, start, source.length);
  const inner = groupsIn(source, start + 1, end - 1).map(([from, to]) => source.slice(from, to));
  const names = source.slice(start, end).match(/\b[a-z]+\d+\b/g) ?? [];
  return ['(1)', ...names.slice(0, 2).map(name => `(${name})`), ...inner]
    .filter(text => text.length < end - start)
    .map(text => source.slice(0, start) + text + source.slice(end));
}

/**
 * @param {string} source
 * @param {(candidate: string) => Promise<boolean>} stillFails
 */
async function reduce(source, stillFails) {
  for (let before = ''; source !== before; ) {
    before = source;
    for (const simplify of [withoutStatement, withoutStatement, withSimplerGroup]) {
      for (let index = 0, candidates; (candidates = simplify(source, index)); index++) {
        for (const candidate of candidates) {
          if (!(await stillFails(candidate))) continue;
          source = candidate;
          index--;
          break;
        }
      }
    }
  }
  return source;
}

module.exports = { reduce };
