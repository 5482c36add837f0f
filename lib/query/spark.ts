import { AfrError } from "../format/error.ts";
import { sqlOf } from "./compile.ts";
import type { Dialect } from "./dialect.ts";
import { type Filter, nodesOf } from "./filter.ts";
import { filterField } from "./filter-fields.ts";
import { CONTROL_ESCAPE, escapesAsPercent } from "./json-macros.ts";
import { LOOKS_LIKE_JSON } from "./json-patterns.ts";
import { escapePattern } from "./pattern.ts";

/** The inferred columns that a Parquet dataset has besides `effect`: those that one pass over the events can work out. */
export const DATASET_INFERENCES = ["diverged", "retry_of", "target", "target_kind", "reads"];

/** A chain of delegation is followed this far. Spark cannot stop at a cycle by itself. */
const LONGEST_CHAIN = 32;

/** Spark substitutes `${name}` before it parses, even inside a string, so `$` is escaped with the rest. */
function string(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `'${text.replace(/\\|'|\$(?=\{)|[^ -~]/g, (unit) => (/[\\']/.test(unit) ? `\\${unit}` : escaped(unit)))}'`;
}

/** Java's `$` also matches before a last line feed, and its `.` stops at more than a line feed. RE2's do neither. */
function javaPattern(pattern: string): string {
  if (/\(\?[a-z]*m/.test(pattern)) return `(?du)${pattern}`;
  return `(?du)${pattern.replace(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\$/gs, (part) => (part === "$" ? "\\z" : part))}`;
}

const notInDataset = (what: string) =>
  new AfrError(`${what} is inferred from the whole case, so a Parquet dataset does not hold it. Ask it of the logs.`);

const SPARK: Dialect = {
  string,
  time: (milliseconds) => `timestamp_millis(${milliseconds})`,
  milliseconds: (time) => `unix_millis(${time})`,
  contains: (value, ...texts) => `${value} RLIKE ${string(`(?iu)${texts.map(escapePattern).join("|")}`)}`,
  startsWith: (value, text) => `startswith(${value}, ${string(text)})`,
  endsWith: (value, text) => `endswith(${value}, ${string(text)})`,
  matches: (value, pattern) => `${value} RLIKE ${string(javaPattern(pattern))}`,
  any: (list, test) => `exists(${list}, item -> ${test("item")})`,
  some: ({ name }, test) => SPARK.any(name, test),
  follow: (json, path) =>
    path.reduce<string>(
      (inner, step) =>
        typeof step === "number"
          ? `CASE WHEN ${inner} RLIKE '^\\\\s*\\\\[' THEN get(from_json(${inner}, 'array<string>'), ${step}) END`
          : `try_element_at(from_json(${inner}, 'map<string, string>'), ${string(step)})`,
      json,
    ),
  readable: (json) =>
    `CASE WHEN contains(${json}, '\\\\') AND ${json} RLIKE ${string(LOOKS_LIKE_JSON)} ` +
    `THEN url_decode(regexp_replace(${escapesAsPercent(json, string)}, ${string(CONTROL_ESCAPE)}, '%$1')) ELSE ${json} END`,
  lastRecorded: (value) => `lag(${value}) IGNORE NULLS`,
  delegates: (agent, pairs) =>
    `SELECT explode(aggregate(sequence(1, ${LONGEST_CHAIN}), CAST(array(${agent}) AS array<string>), (reached, step) -> ` +
    "array_union(reached, transform(filter(pairs, pair -> array_contains(reached, pair.delegated_by)), pair -> pair.agent)))) " +
    `FROM (SELECT collect_list(struct(agent, delegated_by)) AS pairs FROM (${pairs}) WHERE agent IS NOT NULL)`,
  downstream: () => {
    throw notInDataset('"downstream of"');
  },
};

/** The filter as Spark SQL, over a view named `events` of the dataset that `afr export --format parquet` writes. */
export function sparkSqlOf(filter: Filter): string {
  for (const node of nodesOf(filter)) {
    const names =
      node.type === "compare"
        ? [node.field]
        : [...("same" in node ? node.same : []), ...("fields" in node ? node.fields : [])];
    for (const { name, inferred } of names.map(filterField)) {
      if (inferred && name !== "effect" && !DATASET_INFERENCES.includes(name)) throw notInDataset(name);
    }
  }
  return sqlOf(filter, SPARK);
}
