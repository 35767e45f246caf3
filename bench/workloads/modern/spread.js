// A reducer over immutable state, in destructuring, rest and spread.

const withDefaults = ({ priority = 1, tags = [], ...rest }) => ({ done: false, ...rest, priority, tags: [...tags, 'new'] });
const bounds = (first, ...others) => others.reduce(([low, high], n) => [Math.min(low, n), Math.max(high, n)], [first, first]);

function reduce(state, { type, ...action }) {
  const { tasks, stats } = state;
  switch (type) {
    case 'add':
      return { ...state, tasks: [...tasks.slice(-15), withDefaults(action)], stats: { ...stats, added: stats.added + 1 } };
    case 'toggle':
      return { ...state, tasks: tasks.map(task => (task.id % 4 === action.id % 4 ? { ...task, done: !task.done } : task)) };
    case 'rotate': {
      const [head, ...tail] = tasks;
      return head ? { ...state, tasks: [...tail, head] } : state;
    }
    default: {
      const [low, high] = bounds(0, ...tasks.map(({ priority }) => priority));
      return { ...state, stats: { ...stats, spread: stats.spread + high - low } };
    }
  }
}

const random = workload.randomSource();
const types = ['add', 'toggle', 'rotate', 'measure'];
let state = { user: 'ada', tasks: [], stats: { added: 0, spread: 0 } };
for (let id = 0; id < 1500000; id++) state = reduce(state, { type: types[random(4)], id, priority: random(9) });
workload.report('state', JSON.stringify(state));
