// Zod validates requests, a tenth of them faulty.
import { z } from 'zod';

const Payment = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('card'), digits: z.string().regex(/^\d{4}$/) }),
  z.object({ kind: z.literal('invoice'), days: z.number().int().min(1).default(30) }),
]);
const Order = z.object({
  id: z.number().int().nonnegative(),
  email: z.email(),
  note: z.string().trim().max(40).optional(),
  state: z.enum(['open', 'paid', 'sent']),
  payment: Payment,
  lines: z.array(z.object({ product: z.string().min(1), count: z.coerce.number().positive() })).min(1),
  labels: z.record(z.string(), z.union([z.string(), z.boolean()])),
});
const random = workload.randomSource();
const orders = Array.from({ length: 3000 }, (_, id) => ({
  id,
  email: random(20) ? `user${id}@example.com` : 'nobody',
  note: random(2) ? ' leave at the door ' : undefined,
  state: random(20) ? 'paid' : 'lost',
  payment: random(2) ? { kind: 'card', digits: String(1000 + random(9000)) } : { kind: 'invoice' },
  lines: Array.from({ length: 1 + random(4) }, () => ({ product: `part ${random(99)}`, count: String(1 + random(9)) })),
  labels: { gift: random(2) === 0, [`tag${random(9)}`]: 'yes' },
}));
let results;
for (let round = 0; round < 30; round++) results = orders.map(order => Order.safeParse(order));
workload.report('orders', JSON.stringify(results.map(result => result.data ?? result.error.issues)));
