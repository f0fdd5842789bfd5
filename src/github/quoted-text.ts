// Tells what a person wrote from what their comment quotes.

// The line that introduces a quoted mail. In other languages it is known by the address, which GitHub masks.
const MAIL_HEADER =
  /^On .{0,200}(\n(?!On ).{0,200})?\bwrote:$|^.{0,200}(\*{3}@\*{3}\.\*{3}|notifications@github\.com)|^-+ ?Original Message|^_{20}/m;
const QUOTE = /^\s*>/;

/** A reply sent by mail, without the notification that it answers. That ends in a personal unsubscribe link. */
export function withoutQuotedMail(body: string): string {
  const text = body.replaceAll('\r\n', '\n').trim();
  const start = text.search(MAIL_HEADER);
  if (start < 0) return text;
  const above = text.slice(0, start).trim();
  if (withoutQuotes(above)) return above;
  const lines = text.split('\n');
  const below = lines.slice(lines.findLastIndex((line) => QUOTE.test(line)) + 1);
  return below.join('\n').trim();
}

/** A comment without anything that it quotes. */
export function ownWords(body: string): string {
  return withoutQuotes(withoutQuotedMail(body));
}

function withoutQuotes(text: string): string {
  const lines = text.split('\n').filter((line) => !QUOTE.test(line));
  return lines.join('\n').trim();
}
