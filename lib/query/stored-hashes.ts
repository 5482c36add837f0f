import { digestColumnOf, HASH_COLUMNS } from "../case/tables.ts";
import { allOf, anyOf } from "./compile.ts";
import { DUCKDB } from "./dialect.ts";
import type { Comparison } from "./filter.ts";
import { findField, isHash } from "./filter-fields.ts";
import { sqlString } from "./sql.ts";

// Conditions on `event_rows` that compare hashes as they are stored. Spelling out a million takes ten times as long.

export interface Stored {
  /** The name by which SQL reads a column. */
  name(column: string): string;
  /** Whether any row has a value in it. Leaving out one that is empty lets DuckDB test the rest as it scans. */
  isFilled(column: string): boolean;
}

const AS_IN_THE_VIEW: Stored = { name: (column) => column, isFilled: () => true };

/** With more, splitting each list once is quicker than looking for each in it. */
const MOST_SOUGHT = 8;

const bytes = (digits: string) => `unhex('${digits}')`;

/** An event's own hashes are always digests, and have no text. */
const columnsOf = (name: string, stored: Stored): [digest: string, text?: string] =>
  !HASH_COLUMNS.includes(name)
    ? [stored.name(name)]
    : stored.isFilled(name)
      ? [stored.name(digestColumnOf(name)), stored.name(`${name}_text`)]
      : [stored.name(digestColumnOf(name))];

function textTest(name: string, text: string | undefined, hint: string, test: (hash: string) => string): string[] {
  if (!text) return [];
  const inList = DUCKDB.any(`string_split(${text}, ' ')`, (item) => `${item} <> '' AND ${test(item)}`);
  return [
    `(${text} IS NOT NULL AND ${findField(name)?.type === "hashes" ? `CASE WHEN ${hint} THEN ${inList} END` : test(text)})`,
  ];
}

/** For hashes as the index spells them. */
export function holdsHash(name: string, hashes: readonly string[], stored = AS_IN_THE_VIEW): string {
  if (hashes.length === 0) return "false";
  const [digest, text] = columnsOf(name, stored);
  const digests = hashes.filter(isHash).map((hash) => bytes(hash.slice(-64)));
  const words = hashes.map(sqlString);
  const hint = words.length > MOST_SOUGHT ? "true" : anyOf(words.map((word) => `contains(${text}, ${word})`));
  return anyOf([
    ...(digests.length > 0 ? [`${digest} IN (${digests})`] : []),
    ...textTest(name, text, hint, (hash) => `${hash} IN (${words})`),
  ]);
}

/** Whether one of `HASH_COLUMNS` holds any hash at all. */
export const listsSome = (name: string): string => `(${digestColumnOf(name)} IS NOT NULL OR ${name}_text <> '')`;

export function storedHashTest({ field, operator, values }: Comparison, stored: Stored): string | undefined {
  const texts = values.filter((value) => value !== null);
  if (operator === "=") {
    const absent = allOf(columnsOf(field, stored).map((column) => `${column} IS NULL`));
    return anyOf([holdsHash(field, texts, stored), ...(values.includes(null) ? [absent] : [])]);
  }
  const [start, digits] = (operator === "starts with" && /^0x([0-9a-f]{0,64})$/.exec(texts.join())) || [];
  if (start === undefined || digits === undefined) return undefined;
  const [digest, text] = columnsOf(field, stored);
  return anyOf([
    `${digest} BETWEEN ${bytes(digits.padEnd(64, "0"))} AND ${bytes(digits.padEnd(64, "f"))}`,
    ...textTest(field, text, `contains(${text}, '${start}')`, (hash) => DUCKDB.startsWith(hash, start)),
  ]);
}
