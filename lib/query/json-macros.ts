import type { Case } from "../case/case.ts";
import {
  ALL_BUT_BRACKETS,
  LOOKS_LIKE_JSON,
  MANY_BRACKETS,
  MOST_DEPTH,
  SHALLOW,
  SPACE,
  STRING,
  TOO_DEEP,
  VALUE,
} from "./json-patterns.ts";
import { sqlString } from "./sql.ts";

// DuckDB's JSON extension loads from the network, so these macros read JSON with its core functions. A macro copies its
// argument to each place that names it, so the ones that nest name theirs once.

const BEFORE_KEY = String.raw`^${SPACE}\{(?:${SPACE}${STRING}${SPACE}:${SPACE}(?:${VALUE})${SPACE},)*?${SPACE}"`;
const AFTER_KEY = `"${SPACE}:${SPACE}(${VALUE})`;

const ONE_KEY = "Here a JSON path is one key. To go deeper, nest json_get(object, key) and json_item(list, place).";

const ESCAPES_AS_PERCENT = Object.entries({
  "%": "%25",
  "+": "%2B",
  "\\\\": "%5C",
  '\\"': "%22",
  "\\n": "%0A",
  "\\r": "%0D",
  "\\t": "%09",
  "\\b": "%08",
  "\\f": "%0C",
});

/** The escapes that `JSON.stringify` writes, other than `\u00XX`, become a URL's, which one call can undo. */
export const escapesAsPercent = (text: string, string: (text: string) => string): string =>
  ESCAPES_AS_PERCENT.reduce((inner, [from, to]) => `replace(${inner}, ${string(from)}, ${string(to)})`, text);

export const CONTROL_ESCAPE = String.raw`\\u00([01][0-9a-f])`;

const CREATE_MACROS = String.raw`
  CREATE MACRO json_unescape(text) AS
    url_decode(regexp_replace(${escapesAsPercent("text", sqlString)}, '${CONTROL_ESCAPE}', '%\1', 'g'));
  CREATE MACRO json_readable(text) AS
    CASE WHEN contains(text, '\') AND regexp_matches(text, '${LOOKS_LIKE_JSON}') THEN json_unescape(text) ELSE text END;
  CREATE MACRO json_scalar(raw) AS list_transform([raw], lambda v: CASE
    WHEN v IN ('', 'null') THEN NULL
    WHEN NOT starts_with(v, '"') THEN v
    WHEN contains(v, '\') THEN json_unescape(v[2:-2])
    ELSE v[2:-2] END)[1];
  CREATE MACRO json_get(object, key) AS
    json_scalar(regexp_extract(object, '${BEFORE_KEY}' || regexp_escape(key) || '${AFTER_KEY}', 1));
  CREATE MACRO json_item(items, place) AS
    json_scalar(regexp_extract_all(regexp_extract(items, '(?s)^${SPACE}\[(.*)', 1), '${VALUE}')[place + 1]);
  CREATE MACRO json_checked(text) AS CASE
    WHEN NOT regexp_matches(text, '${MANY_BRACKETS}') THEN text
    WHEN regexp_matches(text, '${SHALLOW}') THEN text
    WHEN length(regexp_replace(text, '${ALL_BUT_BRACKETS}', '', 'g')) > ${MOST_DEPTH + 1} THEN error('${TOO_DEEP}')
    ELSE text END;
  CREATE MACRO json_extract_string(object, path) AS CASE
    WHEN regexp_matches(path, '^(\$\.[\w-]+|[^$/].*)$') THEN json_get(json_checked(object), regexp_replace(path, '^\$\.', ''))
    ELSE error('${ONE_KEY}') END;
  CREATE MACRO "->>"(object, path) AS json_extract_string(object, path);`;

const defined = new WeakMap<Case, Promise<void>>();

/** Defining them takes longer than most queries do, so it waits until some SQL may use one. */
export async function defineMacrosFor(open: Case, sql: string): Promise<void> {
  if (!/json_|->>/i.test(sql)) return;
  if (!defined.has(open))
    defined.set(
      open,
      open.database.then((database) => database.run(CREATE_MACROS)),
    );
  await defined.get(open);
}
