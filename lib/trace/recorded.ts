import type { Case } from "../case/case.ts";
import { among, sqlString } from "../query/sql.ts";
import { holdsHash, listsSome } from "../query/stored-hashes.ts";
import type { Gap, Link } from "./edge.ts";
import { limit } from "./rows.ts";

/** Which links are wanted: those into or out of some rows, or with neither, all of the case's. */
export interface Around {
  into?: readonly number[];
  from?: readonly number[];
  most?: number | undefined;
}

const WORD = 2 ** 32;

/**
 * `references` is SQL for rows of `(key, log, hash)`. The result has `(key, hash, id)`, where `id` is the row whose
 * event or pending event has that hash, if there is one. Of several copies, the one in the same log is taken.
 */
export const resolved = (references: string): string => `
  WITH refs AS MATERIALIZED (SELECT *, try(unhex(hash[3:])) AS bytes FROM (${references})),
  named AS (
    SELECT id, log, hash AS bytes FROM event_rows WHERE hash IN (SELECT bytes FROM refs)
    UNION ALL SELECT id, log, pending_hash FROM event_rows WHERE pending_hash IN (SELECT bytes FROM refs))
  SELECT r.key, r.hash, (min(n.id + CASE WHEN n.log = r.log THEN 0 ELSE ${WORD} END) % ${WORD})::INTEGER AS id
  FROM refs r LEFT JOIN named n USING (bytes) GROUP BY ALL`;

const listed = (column: string) => `unnest(string_split(${column}, ' '))`;

const MADE = `list_append(
  list_transform(regexp_extract_all(lower(coalesce(artifacts, '')), '[0-9a-f]{64}'), lambda h: '0x' || h), state_delta_hash)`;

async function hashesOf(open: Case, ids: readonly number[], lists: string): Promise<string[]> {
  if (ids.length === 0) return [];
  const rows = await open.rows<{ h: string }>(
    `SELECT DISTINCT h FROM (SELECT unnest(${lists}) AS h FROM event_rows WHERE ${among("id", ids)}) WHERE h <> ''`,
  );
  return rows.map(({ h }) => h);
}

export async function upstreamLinks(open: Case, { into, from, most }: Around): Promise<{ links: Link[]; gaps: Gap[] }> {
  if (into?.length === 0) return { links: [], gaps: [] };
  const own = from && (await hashesOf(open, from, "['0x' || lower(hex(hash)), '0x' || lower(hex(pending_hash))]"));
  const wanted = into ? among("id", into) : own ? holdsHash("upstream_hashes", own) : "true";
  const references = `SELECT id AS key, log, ${listed("upstream_hashes")} AS hash FROM event_rows WHERE ${listsSome("upstream_hashes")} AND ${wanted}`;
  const kept = into ? "true" : from ? among("id", from) : "id IS NOT NULL";
  const rows = await open.rows<{ key: number; hash: string; id: number | null }>(
    `SELECT * FROM (${resolved(references)}) WHERE id IS DISTINCT FROM key AND ${kept} ORDER BY key, id ${limit(most)}`,
  );
  const why = (hash: string) => `It names the upstream call ${hash}, which is in none of the open logs.`;
  return {
    links: rows.flatMap(({ key, hash, id }) =>
      id === null ? [] : { source: id, target: key, kind: "upstream", matched: hash },
    ),
    gaps: rows.flatMap(({ key, hash, id }) =>
      id === null ? { target: key, label: "Upstream call not in this case", why: why(hash) } : [],
    ),
  };
}

const precedes = (a: string, b: string) =>
  `CASE WHEN ${a}.log = ${b}.log THEN ${a}.id < ${b}.id ELSE ${a}.time <= ${b}.time END`;

/**
 * A call that lists a document is linked to the first call of its agent that listed it. That first call is linked to
 * whichever call made the document or, failing that, first retrieved it. Reading it again is no effect of either.
 */
export async function retrievalLinks(open: Case, { into, from, most }: Around): Promise<Link[]> {
  const read = "string_split(coalesce(retrieval_hashes, ''), ' ')";
  const hashes = into
    ? await hashesOf(open, into, read)
    : from && (await hashesOf(open, from, `list_concat(${read}, ${MADE})`));
  if (hashes?.length === 0) return [];
  const only = hashes ? `WHERE h IN (${hashes.map(sqlString)})` : "";
  const makes = hashes
    ? `(artifacts IS NOT NULL OR ${holdsHash("state_delta_hash", hashes)})`
    : `(artifacts IS NOT NULL OR ${listsSome("state_delta_hash")})`;
  return open.rows<Link>(`
    WITH reads AS MATERIALIZED (SELECT * FROM (
      SELECT id, e.log, agent, session, tool, time, NOT contains(retrieval_hashes, ' ') AS alone, ${listed("retrieval_hashes")} AS h
      FROM event_rows e JOIN context_rows USING (context)
      WHERE ${hashes ? holdsHash("retrieval_hashes", hashes) : listsSome("retrieval_hashes")}) ${only}),
    firsts AS MATERIALIZED (SELECT DISTINCT ON (h, log, agent, session) * FROM reads ORDER BY id),
    origins AS (SELECT DISTINCT ON (h) * FROM (
      SELECT *, 0 AS late FROM (SELECT id, log, NULL AS tool, time, unnest(${MADE}) AS h FROM event_rows WHERE ${makes})
      WHERE h IN (SELECT h FROM firsts)
      UNION ALL SELECT id, log, tool, time, h, 1 FROM firsts) ORDER BY late, time, id),
    links AS (
      SELECT a.id AS source, b.id AS target, b.h, b.alone AND a.tool = b.tool AS again FROM firsts a JOIN reads b
        ON a.h = b.h AND a.log = b.log AND a.agent IS NOT DISTINCT FROM b.agent AND a.session IS NOT DISTINCT FROM b.session
      UNION ALL SELECT a.id, b.id, b.h, b.alone AND a.tool = b.tool FROM origins a JOIN firsts b USING (h) WHERE ${precedes("a", "b")})
    SELECT source, target, 'retrieval' AS kind, min(h) AS matched FROM links
    WHERE source <> target AND again IS NOT TRUE AND ${into ? among("target", into) : from ? among("source", from) : "true"}
    GROUP BY ALL ORDER BY target, source ${limit(most)}`);
}
