// MobX keeps derived values of a store up to date.
import { autorun, makeAutoObservable, observable, runInAction, toJS } from 'mobx';

class Project {
  tasks = [];
  constructor() {
    makeAutoObservable(this);
  }
  get hoursLeft() {
    return this.tasks.filter(task => !task.done).reduce((sum, task) => sum + task.hours, 0);
  }
  add(task) {
    this.tasks.push(task);
    if (this.tasks.length > 30) this.tasks.shift();
  }
}
const random = workload.randomSource();
const projects = observable.map(Array.from({ length: 40 }, (_, id) => [id, new Project()]));
const totals = [];
autorun(() => totals.push([...projects.values()].reduce((sum, project) => sum + project.hoursLeft, 0)));
for (let step = 0; step < 12000; step++) {
  runInAction(() => {
    const project = projects.get(random(40));
    project.add({ title: `task ${step}`, hours: 1 + random(8), done: false });
    project.tasks[random(project.tasks.length)].done = true;
  });
}
workload.report('totals', totals.join());
workload.report('tasks', JSON.stringify(toJS(projects.get(0).tasks)));
