// Random failures of the provider and of GitHub, for one run.
import { BAD_GATEWAY, type GitHub } from './github.js';
import type { Fault } from './github-state.js';
import { httpError, type ReplyOverride } from './provider.js';
import type { seeded } from './random.js';

type Random = ReturnType<typeof seeded>;

const PROVIDER_FAULTS: ReplyOverride[] = [
  httpError(429, 'Slow down', { 'retry-after': '1' }),
  httpError(503, 'Overloaded'),
  httpError(400, 'content_filter'),
  httpError(400, 'maximum context length exceeded'),
  { status: 502, body: '<html>Bad Gateway</html>' },
  { drop: true },
  { cutOff: true },
  { reply: 'Looks good to me!' },
  { reply: {} },
];
const GITHUB_FAULTS: Fault[] = [
  BAD_GATEWAY,
  { ...BAD_GATEWAY, saved: true },
  { answer: [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '2' }] },
];

export function providerFaults(random: Random, badKey: string) {
  const mode = random.pick(['healthy', 'healthy', 'healthy', 'flaky', 'flaky', 'outage', 'key-in-error']);
  return ({ key }: { key: string }) => {
    if (mode === 'key-in-error') return key === badKey && httpError(401, `Incorrect API key provided: ${key}`);
    if (mode === 'outage') return httpError(503, 'Overloaded');
    return mode === 'flaky' && random() < 0.4 && random.pick(PROVIDER_FAULTS);
  };
}

export function githubFaults(random: Random): GitHub['fault'] {
  return ({ method, path }) => {
    const createsComment = method === 'POST' && /(reviews|comments|replies)$/.test(path);
    if (createsComment && random() < 0.3) return { ...BAD_GATEWAY, late: true };
    return random() < 0.25 && random.pick(GITHUB_FAULTS);
  };
}
