// What a team would write for itself: whole files in 40,000-character requests, two at a time on each key.
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

const { KEYS, BASE_URL } = process.env;
const patch = execFileSync('git', ['diff', 'main...feature'], { encoding: 'utf8', maxBuffer: 2 ** 29 });
const queue = [''];
for (const file of patch.split(/^(?=diff --git)/m)) {
  if (queue.at(-1) && queue.at(-1).length + file.length > 40_000) queue.push('');
  // The simulated model takes its time by numbered lines.
  queue[queue.length - 1] += file.replace(/^\+/gm, '1 + ');
}

async function work(key) {
  for (let content = queue.shift(); content; content = queue.shift()) {
    const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
    const response = await fetch(`${BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}` },
      body,
    });
    await response.text();
    if (response.ok) continue;
    queue.push(content);
    if (response.status !== 429) return;
    await delay(1000 * Number(response.headers.get('retry-after')));
  }
}

await Promise.all(KEYS.split(',').flatMap((key) => [work(key), work(key)]));
