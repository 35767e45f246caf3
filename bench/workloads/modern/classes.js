// A simulation built of classes with private members, accessors and inheritance.

class Vector {
  #x;
  #y;
  constructor(x, y) {
    this.#x = x;
    this.#y = y;
  }
  get length() {
    return Math.sqrt(this.#x ** 2 + this.#y ** 2);
  }
  plus(other) {
    return new Vector(this.#x + other.#x, this.#y + other.#y);
  }
  times(factor) {
    return new Vector(this.#x * factor, this.#y * factor);
  }
}

class Body {
  static #count = 0;
  id = Body.#count++;
  #position = new Vector(this.id % 17, this.id % 29);
  #velocity = new Vector(0.5, -0.25);
  get position() {
    return this.#position;
  }
  force() {
    return this.#position.times(-0.01);
  }
  #accelerate(time) {
    this.#velocity = this.#velocity.plus(this.force().times(time));
  }
  step(time) {
    this.#accelerate(time);
    this.#position = this.#position.plus(this.#velocity.times(time));
  }
}

class Heavy extends Body {
  #weight = new Vector(0, -0.1);
  force() {
    return super.force().plus(this.#weight);
  }
}

class Tethered extends Heavy {
  force() {
    return super.force().times(this.position.length > 20 ? 3 : 1);
  }
}

for (let round = 0; round < 20; round++) {
  const bodies = Array.from({ length: 3000 }, (_, id) => new [Body, Heavy, Tethered][id % 3]());
  for (let step = 0; step < 100; step++) for (const body of bodies) body.step(0.1);
  if (round % 5 === 0) workload.report(`round ${round}`, bodies.map(body => body.position.length.toFixed(4)).join());
}
