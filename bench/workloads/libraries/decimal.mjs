// decimal.js works out loans, and functions to hundreds of digits.
import Decimal from 'decimal.js';

const payments = [];
for (let loan = 1; loan <= 120; loan++) {
  const rate = new Decimal(loan).div(24000);
  let debt = new Decimal(250000);
  const payment = debt.times(rate).div(Decimal.sub(1, rate.plus(1).pow(-360))).toDecimalPlaces(2);
  for (let month = 0; month < 360; month++) debt = debt.plus(debt.times(rate)).minus(payment).toDecimalPlaces(2);
  payments.push(`${payment} ${debt}`);
}
workload.report('loans', payments.join());
const Long = Decimal.clone({ precision: 300 });
for (const name of ['sqrt', 'ln', 'exp', 'sin']) {
  workload.report(name, Array.from({ length: 25 }, (_, n) => new Long(n + 2).div(7)[name]()).join());
}
