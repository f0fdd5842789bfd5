import { readFileSync } from 'node:fs';

/** Something that a release stored, exactly as it wrote it. */
export const fixture = (name: string) => readFileSync(`test/fixtures/${name}`, 'utf8');
