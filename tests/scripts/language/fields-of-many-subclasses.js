// A base class's fields are defined, not assigned, however many shapes pass through it.

let assigned = 0;
class Base {
  field = 1;
  #hidden = 2;
  static hiddenOf(instance) { return instance.#hidden; }
}
const subclasses = Array.from({ length: 20 }, () => class extends Base { set field(value) { assigned += value; } });
const assign = (object) => { object.field = 1; };
for (let round = 0; round < 3; round++) {
  for (const Subclass of subclasses) {
    const instance = new Subclass();
    assertEqual([Object.keys(instance), instance.field, Base.hiddenOf(instance)], [['field'], 1, 2]);
    const bare = Object.create(Subclass.prototype);
    assign(bare);
    assertEqual(Object.keys(bare), []);
  }
}
assertEqual(assigned, 60);
