// Ajv compiles JSON schemas to functions, and validates documents with them.
import Ajv from 'ajv';

const random = workload.randomSource();
const schemaFor = limit => ({
  type: 'object',
  required: ['name', 'size'],
  additionalProperties: false,
  properties: {
    name: { type: 'string', pattern: '^[a-z]+\\d*$', maxLength: 12 },
    size: { type: 'integer', minimum: 0, maximum: limit },
    owner: { oneOf: [{ type: 'null' }, { enum: ['root', 'guest'] }] },
    tags: { type: 'array', items: { type: 'string' }, uniqueItems: true },
    children: { type: 'array', items: { $ref: '#' } },
  },
});
const tree = depth => ({
  name: `node${random(1000)}`,
  size: random(1000),
  owner: random(2) ? null : 'guest',
  tags: [`a${random(9)}`, `a${random(90)}`],
  children: Array.from({ length: depth ? 4 : 0 }, () => tree(depth - 1)),
});
const documents = Array.from({ length: 60 }, () => tree(3));
const ajv = new Ajv({ allErrors: true });
const faults = [];
for (let limit = 900; limit < 1000; limit++) {
  const validate = ajv.compile(schemaFor(limit));
  for (const document of documents) faults.push(validate(document) ? '' : ajv.errorsText(validate.errors.slice(0, 2)));
}
workload.report('faults', faults.join());
