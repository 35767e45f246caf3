// RxJS pushes events through pipelines of operators.
import * as rx from 'rxjs';

for (let round = 0; round < 6; round++) {
  const random = workload.randomSource();
  const events = new rx.Subject();
  const rate = new rx.BehaviorSubject(1);
  const priced = events.pipe(
    rx.filter(event => event.amount > round),
    rx.withLatestFrom(rate),
    rx.map(([event, factor]) => ({ ...event, amount: event.amount * factor })),
    rx.mergeMap(event => rx.of(event, { ...event, amount: 1 })),
    rx.share(),
  );
  const balances = priced.pipe(
    rx.groupBy(event => event.account),
    rx.mergeMap(group => group.pipe(rx.scan((sum, event) => sum + event.amount, 0), rx.takeLast(1))),
  );
  const peaks = priced.pipe(
    rx.bufferCount(50),
    rx.switchMap(batch => rx.from(batch).pipe(rx.map(event => event.amount), rx.max())),
    rx.distinctUntilChanged(),
  );
  rx.merge(balances, peaks).pipe(rx.toArray()).subscribe(all => workload.report(`round ${round}`, all.join()));
  for (let i = 0; i < 40000; i++) {
    if (i % 1000 === 0) rate.next(1 + random(3));
    events.next({ account: random(200), amount: random(100) });
  }
  events.complete();
}
