// semver resolves a few ranges: a short run, where starting up decides.
import semver from 'semver';

const random = workload.randomSource();
const versions = Array.from({ length: 300 }, () => `${random(6)}.${random(12)}.${random(9)}${random(6) ? '' : '-beta.2'}`);
const ranges = ['^1.2.0', '~2.3', '>=3 <5 || 0.x', '1.0.0 - 4.5', '^5.0.0-beta', '*'];
workload.report('sorted', semver.sort(versions).join());
workload.report('resolved', ranges.map(range => [semver.maxSatisfying(versions, range), semver.minVersion(range)]).join());
