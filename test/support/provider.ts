// A simulated provider. Its model has no judgement: it reports the lines that `defectLine` made.
import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { titleOf } from './code.js';
import { seeded } from './random.js';
import { sendJson, serve } from './server.js';
import { STREAMS } from './streams.js';

export interface Account {
  concurrency?: number;
  organization?: string;
  active?: number;
}

export interface RecordedRequest {
  index: number;
  key: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** All user turns, joined. */
  text: string;
  isCheck: boolean;
  /** It is about a person's reply in a thread. */
  isReply: boolean;
  start: number;
  end?: number;
  status?: number;
  /** The default reply was sent in full. */
  answered?: boolean;
}

/** A refusal, or a way for an accepted request to go wrong. */
export interface ReplyOverride {
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  lateMs?: number;
  /** The reply takes no time for the lines that it reads. */
  skipsLines?: boolean;
  hang?: boolean;
  drop?: boolean;
  endless?: boolean;
  cutOff?: boolean;
  /** Replaces the answer. */
  reply?: unknown;
  inputTokens?: number;
}

export const httpError = (status: number, message: string, headers?: Record<string, string>): ReplyOverride => ({
  status,
  headers,
  body: { error: { message } },
});
export const KEYS = ['sk-test-first-key-0001', 'sk-test-second-key-0002'];

export interface ProviderOptions {
  accounts?: Record<string, Account>;
  latency?: { firstByteMs: number; perLineMs: number; sigma: number };
  seed?: number;
  override?(recorded: RecordedRequest): ReplyOverride | undefined | false | Promise<ReplyOverride | undefined>;
}

export function findingsIn(text: string) {
  return text.split(/^### /m).flatMap((section) => {
    const path = /^(.*?)(?: \(|$)/m.exec(section)?.[1];
    const lines = [...section.matchAll(/^(\d+) \+ +(sum = unchecked\(.*)/gm)];
    const defects = lines.flatMap(([, line, quote]) =>
      [...quote.matchAll(/unchecked\(sum, '(\w+)', '(\w+)'\)/g)].map(([, severity, name]) => ({
        line,
        quote,
        severity,
        name,
      })),
    );
    return defects.map(({ line, quote, severity, name }) => ({
      path,
      line: Number(line),
      quote,
      severity,
      title: titleOf(name),
      body: `Nothing checks ${name}.`,
    }));
  });
}

/** A check takes a related finding for the same defect if the finding under check names the same thing. */
function defaultReply({ text, isCheck, isReply }: RecordedRequest) {
  if (isReply) return { stance: 'keep', message: 'It is still unchecked.' };
  if (!isCheck) return { findings: findingsIn(text) };
  const [, name] = /Nothing checks (\w+)/.exec(text.slice(text.indexOf('## The finding'))) ?? [];
  const twin = new RegExp(`^- \\[(\\w+)\\] ${titleOf(name)}\\b`, 'm').exec(text);
  return { verdict: 'confirmed', reason: 'It is unchecked.', duplicate_of: twin?.[1] ?? null };
}

function userText(body): string {
  if (typeof body.input === 'string') return body.input;
  return (body.input ?? body.messages)
    .filter(({ role }) => role === 'user')
    .map(({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('')))
    .join('\n\n');
}

export async function startProvider(options: ProviderOptions = {}) {
  const accounts = options.accounts ?? Object.fromEntries(KEYS.map((key) => [key, {}]));
  const { latency = { firstByteMs: 0, perLineMs: 0, sigma: 0 } } = options;
  const random = seeded(options.seed ?? 1);
  const provider = { keys: Object.keys(accounts), requests: [] as RecordedRequest[], override: options.override };

  const server = await serve(async (request, response, raw) => {
    const { headers, url: path = '' } = request;
    const stream = Object.entries(STREAMS).find(([ending]) => path.replace(/\?.*/, '').endsWith(ending))?.[1];
    if (!stream) return sendJson(response, 404, { error: { message: 'Invalid URL' } });
    const body = JSON.parse(String(raw));
    const text = userText(body);
    const key = String(
      headers['x-api-key'] ?? headers['api-key'] ?? headers.authorization?.slice('Bearer '.length) ?? '',
    );
    const isCheck = text.includes('## The finding');
    const recorded: RecordedRequest = {
      index: provider.requests.length,
      key,
      path,
      headers,
      body,
      text,
      isCheck,
      isReply: text.includes('## The thread'),
      start: performance.now(),
    };
    provider.requests.push(recorded);

    const account: Account | undefined = accounts[key];
    let override = account
      ? (await provider.override?.(recorded)) || {}
      : httpError(401, `Incorrect API key provided: ${key}`);
    if (!override.status && (account.active ?? 0) >= (account.concurrency ?? Number.POSITIVE_INFINITY))
      override = httpError(429, 'Too many at once', { 'retry-after': '2' });
    const accountHeaders = account?.organization ? { 'openai-organization': account.organization } : {};
    recorded.status = override.status ?? 200;
    if (override.status) {
      recorded.end = performance.now();
      const sent = { ...accountHeaders, ...override.headers };
      return typeof override.body === 'string'
        ? response.writeHead(override.status, sent).end(override.body)
        : sendJson(response, override.status, override.body, sent);
    }

    account.active = (account.active ?? 0) + 1;
    const finish = () => {
      if (recorded.end === undefined) account.active = (account.active ?? 0) - 1;
      recorded.end ??= performance.now();
    };
    response.on('close', finish);
    if (override.hang) return;
    const reply = override.reply ?? defaultReply(recorded);
    const answer = typeof reply === 'string' ? reply : JSON.stringify(reply);
    const [first, ...rest] = stream({
      text: answer,
      input: override.inputTokens ?? Math.ceil(raw.length / 4),
      output: 20 + (answer.length >> 2),
      cutOff: override.cutOff,
    });
    const factor = random.factor(latency.sigma);
    const wait = (ms: number) => ms > 0 && delay(ms, undefined, { ref: false });
    await wait(latency.firstByteMs * factor + (override.lateMs ?? 0));
    response
      .writeHead(200, { 'content-type': 'text/event-stream', ...accountHeaders, ...override.headers })
      .write(first);
    if (!override.skipsLines) await wait((text.match(/^\d+ \+ .{20}/gm)?.length ?? 0) * latency.perLineMs * factor);
    const writeForever = () =>
      response.write((rest[1] ?? '').repeat(2000), (error) => error || setImmediate(writeForever));
    if (override.endless) return writeForever();
    recorded.answered = !response.destroyed && !override.drop && !override.cutOff && override.reply === undefined;
    finish();
    response.end(override.drop ? rest[0] : rest.join(''));
  });
  return Object.assign(provider, { origin: server.url, url: `${server.url}/v1`, close: server.close });
}

export type Provider = Awaited<ReturnType<typeof startProvider>>;
