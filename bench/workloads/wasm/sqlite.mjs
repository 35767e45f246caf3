// sql.js, which Emscripten builds, fills and indexes two tables, and then joins, groups, searches and updates them.
import start from 'sql.js/dist/sql-wasm.js';

const QUERIES = [
  'select city, count(*), sum(amount), avg(amount) from orders join people on people.id = person group by city order by 3',
  "select name, max(amount) from people join orders on people.id = person where note like '%12%' group by name order by 2, 1",
  'select id, sum(amount) over (partition by person order by id) from orders where person < 3000 order by 2 desc, 1 limit 500',
  'select count(distinct substr(note, 1, 9)), total(length(upper(note))) from orders',
  "update orders set amount = amount + 1, note = replace(note, '1', 'one') where person % 3 = 0",
  'delete from orders where id % 7 = 0',
  'select name from people where not exists (select 1 from orders where person = people.id and amount > 500) order by 1',
];

start({ wasmBinary: workload.binary('sql-wasm.wasm') }).then(({ Database }) => {
  const random = workload.randomSource();
  const db = new Database();
  db.run('create table people (id integer primary key, name text, city text)');
  db.run('create table orders (id integer primary key, person integer, amount real, note text)');
  db.run('create index by_person on orders (person); begin');
  const addPerson = db.prepare('insert into people values (?, ?, ?)');
  for (let id = 0; id < 20000; id++) addPerson.run([id, `person ${random(1e6)}`, `city ${random(200)}`]);
  const addOrder = db.prepare('insert into orders values (?, ?, ?, ?)');
  for (let id = 0; id < 150000; id++) addOrder.run([id, random(20000), random(4000) / 4, `note ${random(1e9)}`]);
  db.run('commit');
  for (const query of [...QUERIES, ...QUERIES]) workload.report(query.slice(0, 30), JSON.stringify(db.exec(query)));
});
