// js-yaml writes and reads deployment manifests.
import * as yaml from 'js-yaml';

const random = workload.randomSource();
const services = Array.from({ length: 1200 }, (_, id) => ({
  name: `service-${id}`,
  replicas: 1 + random(9),
  note: random(3) ? 'plain words, with: punctuation' : 'first line\nsecond line\n',
  ports: Array.from({ length: 1 + random(3) }, () => ({ port: 1000 + random(9000), open: random(2) === 0 })),
  environment: Object.fromEntries(Array.from({ length: random(6) }, () => [`KEY_${random(60)}`, random(1000) / 8])),
}));
for (let round = 0; round < 8; round++) {
  workload.report(`round ${round}`, JSON.stringify(yaml.load(yaml.dump({ round, services }))));
}
