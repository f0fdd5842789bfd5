// Whole runs over the comments that release 1 left on a pull request.
import { expect, test } from 'vitest';
import { fixture } from '../support/fixtures.js';
import { textOf } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { checksSay, GATED } from '../support/reviewed-pull-request.js';

const orders = (check) => `export async function refund(order: Order, user: User): Promise<void> {
  ${check}
  await payments.refund(order.charge);
  await orders.save({ ...order, state: 'refunded' });
}
`;
const checkout = (discount) => `import { findCoupon } from './coupons.js';

export function total(items: Item[], code?: string): number {
  let cents = 0;
  for (const item of items) cents += item.cents * item.quantity;
${discount}  return cents;
}
`;

/** The pull request that the fixtures are about. Of its two findings, the high one has a thread. */
async function reviewedByRelease1() {
  const pullRequest = await setUpPullRequest(
    {
      'src/orders.ts': orders("if (order.owner !== user.id) throw new Error('not your order');"),
      'src/checkout.ts': checkout(''),
    },
    {
      'src/orders.ts': orders("if (order.state === 'refunded') return;"),
      'src/checkout.ts': checkout('  if (code) cents -= findCoupon(code).cents;\n'),
    },
  );
  const { github } = pullRequest;
  github.comments.push(github.newComment(github.viewer, fixture('summary-v1.txt')));
  github.threads.push({ ...github.newComment(github.viewer, fixture('thread-v1.txt')), replies: [] });
  return { ...pullRequest, thread: github.threads[0] };
}

test('its findings stay open under their ids, and nothing is posted again', async () => {
  const { github, thread, run } = await reviewedByRelease1();
  expect((await run(GATED)).report.findings).toMatchObject([
    { id: '7d72d2ae', placement: 'inline', body: expect.stringContaining('The ownership check was replaced') },
    { id: '0d872634', open: true },
  ]);
  expect(github.status()).toBe('failure');
  expect(github.comments).toHaveLength(1);
  expect(github.threads).toEqual([{ ...thread, body: fixture('thread-v1.txt') }]);
});

test('its thread can be resolved, and its finding fixed', async () => {
  const { thread, run, push } = await reviewedByRelease1();
  thread.resolvedBy = 'maintainer';
  push({ 'src/checkout.ts': checkout('  if (code) cents -= findCoupon(code)?.cents ?? 0;\n') });
  expect((await run()).report.closed).toMatchObject([{ state: 'dismissed' }, { state: 'fixed' }]);
});

test('a finding on untouched code that a check now rejects is withdrawn, and not fixed', async () => {
  const { provider, thread, run } = await reviewedByRelease1();
  provider.override = checksSay({ verdict: 'rejected', reason: 'The caller checks it.' });
  await run();
  expect(textOf(thread)).toMatch(/^\*\*Withdrawn/);
});
