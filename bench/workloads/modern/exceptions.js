// Input is checked by code that throws subclasses of Error, through layers that clean up and wrap them.

class FieldError extends Error {
  constructor(field, problem) {
    super(`${field} ${problem}`);
    this.field = field;
  }
}

function readAge(form) {
  const age = Number.parseInt(form.age, 10);
  if (Number.isNaN(age)) throw new FieldError('age', 'is no number');
  return age;
}

let openCount = 0;
function submit(form) {
  openCount++;
  try {
    return `${form.name.trim()} is ${readAge(form)}`;
  } catch (cause) {
    throw cause instanceof FieldError ? cause : new Error('bad form', { cause });
  } finally {
    openCount--;
  }
}

const random = workload.randomSource();
const forms = Array.from({ length: 1000 }, () => ({ name: random(40) ? ' Ada ' : undefined, age: random(12) ? `${random(90)}` : 'old' }));
let outcomes;
for (let round = 0; round < 800; round++) {
  outcomes = forms.map(form => {
    try {
      return submit(form);
    } catch (error) {
      return error.field ?? error.cause.name;
    }
  });
}
workload.report(`${openCount} left open`, outcomes.join());
