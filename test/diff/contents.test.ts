import { describe, expect, test } from 'vitest';
import { changes, linesOf, signed } from '../support/changes.js';
import { defectLine, functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('encodings', () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');

  test.each([
    ['UTF-8', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', utf16],
    ['UTF-16BE', (text) => utf16(text).swap16()],
  ])('%s with a byte-order mark is read as text', async (_, encode) => {
    // The bytes of 上 include that of a line feed.
    const head = encode(`上\r\nnew ${token}\r\n`);
    const file = (await changes({ 'a.reg': encode('上\r\nold\r\n') }, { 'a.reg': head }))['a.reg'];
    expect(signed(file)).toEqual(['1 上', '2-old', '2+new [REDACTED]']);
    expect(file.addedSecrets).toHaveLength(1);
    expect(linesOf('a.reg', head)).toEqual(['上', 'new [REDACTED]']);
  });

  test('other bytes are read as UTF-8, and show where that fails', async () => {
    const files = await changes({}, { 'a.js': Buffer.from('// déjà\n', 'latin1') });
    expect(signed(files['a.js'])).toEqual(['1+// d\ufffdj\ufffd']);
  });

  test('a file that only changes its encoding is skipped', async () => {
    const files = await changes({ 'a.ps1': utf16('run\n') }, { 'a.ps1': 'run\n' });
    expect(files['a.ps1'].leftOut).toEqual({ status: 'skipped', reason: 'only its encoding changed' });
  });
});

test('a Git LFS pointer is skipped, but not code that starts like one', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'ab'.repeat(32)}\nsize 12\n`;
  const files = await changes(
    {},
    { 'a.psd': pointer, 'b.json': pointer.replaceAll('\n', '\r\n'), 'c.sh': `${pointer}run\n` },
  );
  expect(files['a.psd'].leftOut?.reason).toBe('Git LFS pointer');
  expect(files['b.json'].leftOut?.reason).toBe('Git LFS pointer');
  expect(files['c.sh'].leftOut).toBeUndefined();
});

describe('limits', () => {
  test('a file of over 500,000 lines fails, and the others are read', async () => {
    const head = { 'a.txt': '\n'.repeat(500_001), 'b.txt': 'b\n' };
    const files = await changes({}, head);
    expect(files['a.txt'].leftOut).toEqual({ status: 'failed', reason: expect.stringContaining('500,000 lines') });
    expect(signed(files['b.txt'])).toEqual(['1+b']);
    expect(linesOf('a.txt', Buffer.from(head['a.txt']))).toBeUndefined();
  });

  test.each([
    ['1,000,000 lines', '\n'.repeat(250_000)],
    ['64 MB', `${' '.repeat(14 * 2 ** 20)}\n`],
  ])('a diff of over %s stops the run', async (limit, text) => {
    const head = Object.fromEntries([1, 2, 3, 4, 5].map((index) => [`${index}.txt`, text]));
    await expect(changes({}, head)).rejects.toThrow(`over ${limit}`);
  });
});

test('of a private file, only the changed lines are read', async () => {
  const files = await changes({ '.env': 'PASSWORD=plum\nPORT=1\n' }, { '.env': 'PASSWORD=plum\nPORT=2\n' });
  expect(signed(files['.env'])).toEqual(['2-PORT=1', '2+PORT=2']);
});

test('a finding in a UTF-16 file goes in the summary, where no fix can be applied', async () => {
  const { run } = await setUpPullRequest({}, { 'a.ts': utf16(functionSource('a', 4, [defectLine('a')])) });
  expect((await run()).report.findings).toMatchObject([{ path: 'a.ts', line: 5, placement: 'summary' }]);
});
