// Reports over a log, in chains of array methods, template literals and regular expressions.

const random = workload.randomSource();
const paths = ['/users/7', '/orders?page=2', '/assets/app.js', '/search?q=a+b', '/'];
const newLine = time => `${time} ${random(4) ? 'GET' : 'POST'} ${paths[random(5)]} ${[200, 200, 304, 404, 500][random(5)]} ${random(900)}ms`;
const log = Array.from({ length: 5000 }, (_, time) => newLine(time)).join('\n');
const LINE = /^(?<time>\d+) (?<method>\w+) (?<path>\S+) (?<status>\d+) (?<took>\d+)ms$/;

function summarize(slowest) {
  const entries = log
    .split('\n')
    .map(line => LINE.exec(line).groups)
    .map(({ method, path, status, took }) => ({ route: `${method} ${path.split('?')[0]}`, status: +status, took: Number(took) }))
    .filter(({ took }) => took < slowest);
  const routes = entries.map(({ route }) => route).filter((route, index, all) => all.indexOf(route) === index);
  return routes.toSorted().flatMap(route => {
    const own = entries.filter(entry => entry.route === route);
    const times = own.map(({ took }) => took).sort((a, b) => a - b);
    const mean = times.reduce((sum, took) => sum + took, 0) / times.length;
    const health = own.every(({ status }) => status < 500) ? 'well' : `failed at ${own.findIndex(({ status }) => status >= 500)}`;
    return [`${route.padEnd(24)} ${mean.toFixed(1).padStart(7)} ${times.at(times.length >> 1)}`, health.toUpperCase()];
  });
}

workload.report('reports', Array.from({ length: 120 }, (_, round) => summarize(300 + round * 5).join('\n')).join());
