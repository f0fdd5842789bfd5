/** Breaks a line at spaces. A word that is longer than `width` is split. */
export function wrapLine(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const pieces = line.match(new RegExp(`.{1,${width}}(?: +|$)|.{1,${width}}`, 'gsu')) ?? [];
  return pieces.map((piece) => piece.trimEnd());
}
