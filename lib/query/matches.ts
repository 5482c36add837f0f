import type { Case } from "../case/case.ts";
import { MIRRORED_HASH, MIRRORED_TEXTS } from "../case/mirror.ts";
import { RowSet } from "../case/row-set.ts";
import { downstreamIds } from "../trace/case-links.ts";
import { isCoded, rowsPassing } from "./coded-columns.ts";
import { type Alike, alike } from "./compile.ts";
import { merged, SEARCHED_JSON, SEARCHED_TEXT } from "./compile-tests.ts";
import { DUCKDB } from "./dialect.ts";
import { type Comparison, type Filter, nodesOf, not, or, type Relation, type Search } from "./filter.ts";
import { filterField, isHash } from "./filter-fields.ts";
import { indexedSql, isShared, queriedRows } from "./indexed-source.ts";
import { changeMatches, sequenceMatches } from "./match-order.ts";
import { mirroredMatches, patternMatches } from "./match-text.ts";
import { Recent } from "./recent.ts";
import { BLOB_COLUMNS } from "./views.ts";

/** Below one row in this many, handing their values to DuckDB is quicker than its own scan. */
const FEW_ROWS_SHARE = 5;

const recent = new Recent<RowSet>(24);

/**
 * The rows that match. Each part of the filter is answered from the worker's mirror if that has what it needs, and
 * otherwise by DuckDB. The parts are remembered, so an added condition costs only itself.
 */
export function rowsMatching(open: Case, filter: Filter): Promise<RowSet> {
  return recent.get(open, JSON.stringify(filter), () => evaluate(open, filter));
}

/** The result matters only for the rows `within`, which spares a pattern the others. */
async function evaluate(open: Case, filter: Filter, within?: RowSet): Promise<RowSet> {
  switch (filter.type) {
    case "and": {
      const patterns = filter.of.filter(hasPattern);
      const others = filter.of.filter((member) => !patterns.includes(member));
      const rows = await groupMatches(open, "and", others, within);
      return patterns.length > 0
        ? rows.and(await groupMatches(open, "and", patterns, within?.and(rows) ?? rows))
        : rows;
    }
    case "or":
      return groupMatches(open, "or", filter.of, within);
    case "not":
      return open.mirror.rows.without(await partMatches(open, filter.of, within));
    case "compare":
    case "search":
      return isMirrored(open, filter, within) ? testMatches(open, [filter], within) : sqlMatches(open, filter);
    default:
      return relationMatches(open, filter);
  }
}

const hasPattern = (filter: Filter) =>
  nodesOf(filter).some((node) => node.type === "compare" && node.operator === "matches");

const isFew = (open: Case, rows: RowSet | undefined) =>
  rows !== undefined && rows.size * FEW_ROWS_SHARE < open.mirror.size;

const partMatches = (open: Case, part: Filter, within: RowSet | undefined) =>
  isFew(open, within) && hasPattern(part) ? evaluate(open, part, within) : rowsMatching(open, part);

const asksForDocument = ({ mirror }: Case, { field, operator, values }: Comparison) =>
  mirror.hasTexts && field === MIRRORED_HASH && operator === "=" && isHash(values.map(String).join());

function isMirrored(open: Case, node: Filter, within: RowSet | undefined): boolean {
  if (node.type === "search") return open.mirror.hasTexts;
  if (node.type !== "compare") return !["and", "or", "not"].includes(node.type);
  const { name, type } = filterField(node.field);
  if (asksForDocument(open, node)) return true;
  const inTexts = open.mirror.hasTexts && MIRRORED_TEXTS.includes(name);
  if (node.operator === "matches") return inTexts && (!!node.path || (type !== "json" && isFew(open, within)));
  return isCoded(open, name) || (inTexts && (!!node.path || node.values.some((value) => value !== null)));
}

async function groupMatches(open: Case, type: "and" | "or", members: Filter[], within?: RowSet): Promise<RowSet> {
  const mirrored = members.filter((member) => nodesOf(member).some((node) => isMirrored(open, node, within)));
  const others = members.filter((member) => !mirrored.includes(member));
  const lists = type === "or" ? alike(mirrored) : mirrored.map((member): Alike => [member]);
  // DuckDB has a thread of its own, so its share is asked for first.
  const parts = [
    ...(others.length > 0 ? [sqlMatches(open, { type, of: others })] : []),
    ...lists.map((list) => (list.length > 1 ? testMatches(open, list) : partMatches(open, list[0], within))),
  ];
  return type === "or" ? eitherOf(...parts) : (await Promise.all(parts)).reduce((a, b) => a.and(b), open.mirror.rows);
}

/** With `mirrored`, those columns count as empty, though their blobs do not. */
async function sqlMatches(open: Case, filter: Filter, mirrored: readonly string[] = []): Promise<RowSet> {
  return queriedRows(open, await indexedSql(open, filter, ["id"], { mirrored }));
}

const eitherOf = async (...parts: Promise<RowSet>[]) =>
  (await Promise.all(parts)).reduce((a, b) => a.or(b), RowSet.of(0));

/** Alternatives that one pass can test. */
async function testMatches(open: Case, list: Alike, within?: RowSet): Promise<RowSet> {
  if (list[0].type === "search") {
    // One query tests the blobs, and every column of a context.
    const own = [...SEARCHED_JSON, ...SEARCHED_TEXT].filter((name) => !isShared(name));
    const texts = (list as Search[]).map(({ text }) => text);
    return eitherOf(sqlMatches(open, or(...list), own), mirroredMatches(open, own, { operator: "contains", texts }));
  }
  const comparison = merged(list as [Comparison]);
  const { field, operator, path, values } = comparison;
  if (asksForDocument(open, comparison)) return open.mirror.retrieving(values.join());
  if (operator === "=" && !path && isCoded(open, field)) {
    const isInteger = filterField(field).type === "integer";
    const wanted = new Set(values.map((value) => (isInteger && value !== null ? `${Number(value)}` : value)));
    return rowsPassing(open, field, (value) => wanted.has(value));
  }

  // Several documents, each of which alone would have been looked up here.
  if (field === MIRRORED_HASH) return sqlMatches(open, comparison);
  const hasBlobs = open.mirror.filled.has(BLOB_COLUMNS[field]?.key ?? "");
  const matching = (texts: string[], asFilter: Filter) =>
    eitherOf(
      ...(hasBlobs ? [sqlMatches(open, asFilter, [field])] : []),
      operator === "matches"
        ? patternMatches(open, field, { operator, texts, path }, within)
        : mirroredMatches(open, [field], { operator, texts, path }),
    );
  const texts = values.filter((value) => value !== null);
  const absent = async () => open.mirror.rows.without(await matching([], not({ ...comparison, values: [null] })));
  return eitherOf(
    ...(texts.length > 0 ? [matching(texts, or(...texts.map((text) => ({ ...comparison, values: [text] }))))] : []),
    ...(values.includes(null) ? [absent()] : []),
  );
}

async function relationMatches(open: Case, relation: Relation): Promise<RowSet> {
  switch (relation.type) {
    case "changed":
      return changeMatches(open, relation);
    case "delegated": {
      const pairs = "SELECT DISTINCT agent, delegated_by FROM context_rows";
      const found = await open.rows<{ agent: string | null }>(DUCKDB.delegates(DUCKDB.string(relation.agent), pairs));
      const values = found.flatMap(({ agent }) => agent ?? []);
      return testMatches(open, [{ type: "compare", field: "delegated_by", operator: "=", values }]);
    }
    case "downstream": {
      // A walk from the matching events infers only the edges that it meets, where SQL would need all of the case's.
      const ids = await downstreamIds(open, (await rowsMatching(open, relation.of)).ids());
      return RowSet.of(open.mirror.size, ids);
    }
    default:
      return sequenceMatches(open, relation, await rowsMatching(open, relation.of));
  }
}
