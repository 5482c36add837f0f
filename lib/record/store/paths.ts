import { readdirSync } from "node:fs";
import { basename, dirname } from "node:path";

// A series is `run.afr`, `run.part-0002.afr` and so on, with one `run.afr.head` for them all.

const PART = /\.part-(\d{4,})(?=(\.afr)?$)/;

export const firstPartOf = (path: string): string => path.replace(PART, "");

export const headPath = (first: string): string => `${first}.head`;

export const partPath = (first: string, part: number): string =>
  part === 1 ? first : first.replace(/(\.afr)?$/, `.part-${String(part).padStart(4, "0")}$1`);

/** Earlier parts may have been archived, so this lists the folder and does not count upwards. */
export function lastPartOf(first: string): number {
  const own = basename(first);
  return readdirSync(dirname(first))
    .filter((name) => name.includes(".part-") && firstPartOf(name) === own)
    .reduce((last, name) => Math.max(last, Number(PART.exec(name)?.[1] ?? 1)), 1);
}
