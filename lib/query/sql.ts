/** A string literal for any text. DuckDB's parser stops at a NUL, so one is spelled as a call. */
export function sqlString(text: string): string {
  const parts = text.split("\0").map((part) => `'${part.replaceAll("'", "''")}'`);
  return parts.length === 1 ? (parts[0] as string) : `(${parts.join(" || chr(0) || ")})`;
}

export const sqlStringOrNull = (text: string | null | undefined): string => (text == null ? "NULL" : sqlString(text));

/** The range lets DuckDB skip the blocks that cannot hold any of them. */
export function among(column: string, numbers: Iterable<number>): string {
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  if (sorted.length === 0) return "false";
  return `(${column} BETWEEN ${sorted[0]} AND ${sorted.at(-1)} AND ${column} IN (${sorted.join(",")}))`;
}
