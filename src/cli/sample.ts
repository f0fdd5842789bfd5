// The repository that "diffpool demo" reviews, and what its scripted model asks for and reports.

const CHECKOUT = `import { findCoupon } from './coupons.js';

export function total(items: Item[], code?: string): number {
  let cents = 0;
  for (const item of items) cents += item.cents * item.quantity;
  return cents;
}
`;

const ORDERS = `export async function refund(order: Order, user: User): Promise<void> {
  if (order.owner !== user.id) throw new Error('not your order');
  await payments.refund(order.charge);
  await orders.save({ ...order, state: 'refunded' });
}
`;

export const SAMPLE_BASE = {
  'src/checkout.ts': CHECKOUT,
  'src/orders.ts': ORDERS,
  'src/coupons.ts': `/** Undefined for a code that is unknown or has expired. */
export function findCoupon(code: string): Coupon | undefined {
  return coupons.find((coupon) => coupon.code === code && coupon.expires > Date.now());
}
`,
  'package-lock.json': '{ "lockfileVersion": 2 }\n',
};

export const SAMPLE_HEAD = {
  'src/checkout.ts': CHECKOUT.replace(
    '  return cents;',
    '  if (code) cents -= findCoupon(code).cents;\n  return cents;',
  ),
  'src/orders.ts': ORDERS.replace(/ {2}if \(order.owner.*/, "  if (order.state === 'refunded') return;"),
  'package-lock.json': '{ "lockfileVersion": 3 }\n',
};

export const SCRIPTED_LOOKUP = {
  name: 'findCoupon',
  path: 'src/coupons.ts',
  definition: 'coupon.expires > Date.now()',
};

export const SCRIPTED_FINDINGS = [
  {
    path: 'src/orders.ts',
    quote: "if (order.owner !== user.id) throw new Error('not your order');",
    severity: 'high',
    title: 'Any user can now refund any order',
    body: "The ownership check was replaced instead of kept. A signed-in user who passes someone else's order gets it refunded.",
  },
  {
    path: 'src/checkout.ts',
    quote: 'if (code) cents -= findCoupon(code).cents;',
    severity: 'medium',
    title: 'An expired coupon crashes the checkout',
    body: '`findCoupon` returns undefined for an unknown or expired code, so reading `.cents` throws a TypeError.',
    evidence: ['findCoupon'],
    suggestion: 'if (code) cents -= findCoupon(code)?.cents ?? 0;',
  },
];
