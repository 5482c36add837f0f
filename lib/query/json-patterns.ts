// JSON is read by these patterns, in DuckDB's macros and in the worker's own scans. RE2 and JavaScript read them alike.

export const MOST_DEPTH = 32;

export const TOO_DEEP = `A path cannot be followed in JSON that is nested more than ${MOST_DEPTH} levels deep. Use "contains" on the whole field.`;

const BLANKS = String.raw` \t\n\f\r`;

export const SPACE = `[${BLANKS}]*`;

export const STRING = String.raw`"[^"\\]*(?:\\[^\n][^"\\]*)*"`;

/** Valid JSON needs no check that brackets are of the same kind, so the pattern grows only linearly with depth. */
const nested = (depth: number): string =>
  String.raw`[\[{](?:[^\[\]{}"]|${STRING}${depth > 1 ? `|${nested(depth - 1)}` : ""})*[\]}]`;

export const VALUE = String.raw`${STRING}|[^${BLANKS}\[\]{},"]+|${nested(MOST_DEPTH)}`;

/** JSON is too deep if it has many brackets, is not shallow, and has that many outside its strings. */
export const MANY_BRACKETS = String.raw`^[\[{](?:[^\[{]*[\[{]){${MOST_DEPTH + 1}}`;
export const SHALLOW = `^${nested(MOST_DEPTH + 1)}`;
export const ALL_BUT_BRACKETS = String.raw`${STRING}|[^\[{"]+`;

/** A field holds a string as it is, and any other value as JSON. This is how JSON that holds a string starts. */
export const LOOKS_LIKE_JSON = String.raw`^(\{${SPACE}"|\[${SPACE}("|[\[{]|(-?[0-9][0-9.e+-]*|true|false|null)${SPACE},))`;

/** A key as JSON spells it, without its quotes. */
export const spelledKey = (key: string): string => JSON.stringify(key).slice(1, -1);

/** What `<` and `>` take for a number. DuckDB's cast alone would also take "NaN", which it ranks above all others. */
export const NUMERAL = String.raw`-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?`;
