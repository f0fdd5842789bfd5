import { unescape as unescapeUrl } from 'node:querystring';
import { UserError } from '../util/errors.js';
import type { Redactor } from '../util/redactor.js';
import { describeIssue } from './messages.js';
import { normalizeKeys, splitKeys } from './parsers.js';
import { type InputName, type Inputs, inputsSchema } from './schema.js';

// These values, such as a repository's address, also appear in code and links, which redacting would break.
const PUBLIC_HEADERS = /^((http-)?referer|x-title|user-agent|accept|content-type)$/i;

export type RawInputs = Partial<Record<InputName, string | undefined>>;

/** Validates inputs or flags, and registers every secret in them with `redactor`. */
export function readInputs(raw: RawInputs, redactor: Redactor): Inputs {
  for (const key of splitKeys(raw['api-keys'] ?? '')) redactor.addApiKey(key);
  const parsed = inputsSchema.safeParse(normalizeKeys(raw));
  if (!parsed.success) throw new UserError(parsed.error.issues.map(describeIssue).join(' '));
  for (const secret of secretsIn(parsed.data)) redactor.add(secret);
  for (const key of parsed.data.fallbacks?.flatMap((entry) => entry['api-keys'] ?? []) ?? []) redactor.addApiKey(key);
  return parsed.data;
}

function secretsIn(inputs: Inputs): string[] {
  const ofEndpoints = [inputs, ...(inputs.fallbacks ?? [])].flatMap((endpoint) => {
    const headers = Object.entries(endpoint.headers ?? {})
      .filter(([name]) => !PUBLIC_HEADERS.test(name))
      .flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic) /i, '')]);
    const query = endpoint['base-url'] ? [...new URL(endpoint['base-url'].baseUrl).searchParams] : [];
    const inQuery = query.filter(([name]) => name !== 'api-version').map(([, value]) => value);
    return [...(endpoint['api-keys'] ?? []), ...headers, ...inQuery];
  });
  const store = inputs['pool-url'] ?? '';
  const password = store && new URL(store).password;
  return [...ofEndpoints, inputs['github-token'] ?? '', password && store, password, unescapeUrl(password)];
}
