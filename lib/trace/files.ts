import { ensureTargets } from "../activity/effect-tables.ts";
import { ENDING } from "../activity/outcome.ts";
import type { Case } from "../case/case.ts";
import { longColumnOf } from "../case/tables.ts";
import { sqlString } from "../query/sql.ts";
import type { Link } from "./edge.ts";
import { classified } from "./infer/subject.ts";
import { IS_CALL, limit, rowsById, type TraceRow } from "./rows.ts";
import { grouped } from "./threads.ts";

interface Touch {
  id: number;
  log: number;
  time: number | null;
  path: string;
  writes: boolean;
}

/** An edit leaves most of a file as earlier calls wrote it. */
const LAST_WRITES = 3;
const MOST_PATHS = 8;

const WENT_AHEAD = `${ENDING} <> 'refused'`;

/** Calls in two logs can be put in order only by their clocks. */
function linksOf(touches: Touch[]): Link[] {
  const links: Link[] = [];
  for (const [path, all] of grouped(touches, (touch) => touch.path)) {
    const timed = all.some(({ log }) => log !== all[0]?.log) && all.every(({ time }) => time !== null);
    for (const run of timed ? [all] : grouped(all, ({ log }) => log).values()) {
      let writers: number[] = [];
      for (const { id, writes } of run.sort((a, b) => (timed && Number(a.time) - Number(b.time)) || a.id - b.id)) {
        const others = writers.filter((writer) => writer !== id);
        if (writes) writers = [...others, id].slice(-LAST_WRITES);
        else for (const source of others) links.push({ source, target: id, kind: "file", matched: path });
      }
    }
  }
  return links;
}

function touchesOf(row: TraceRow): Touch[] {
  if (row.tool === null) return [];
  return classified(row).operations.flatMap(({ kind, target, effect }) =>
    kind === "file" && target && effect !== "delete" ? { ...row, path: target, writes: effect === "write" } : [],
  );
}

/** The writes that these rows read, or the reads of what they wrote, among the nearest `most` calls that name the file. */
export async function fileLinksAround(
  open: Case,
  rows: readonly TraceRow[],
  side: "before" | "after",
  most?: number,
): Promise<Link[]> {
  const links: Link[] = [];
  for (const row of rows) {
    const own = touchesOf(row)
      .filter(({ writes }) => writes === (side === "after"))
      .slice(0, most && MOST_PATHS);
    const names = own.map(({ path }) => path.split(/[/\\]/).at(-1) || path);
    if (names.length === 0) continue;
    const [sign, order] = side === "before" ? ["<=", "DESC"] : [">=", "ASC"];
    const inTime = row.time === null ? "false" : `e.time ${sign} make_timestamp(${Math.round(row.time * 1000)})`;
    const mentions = (column: string) => names.map((name) => `contains(${column}, ${sqlString(name)})`).join(" OR ");
    const found = await open.rows<{ id: number }>(`
      SELECT e.id FROM event_rows e
      WHERE ${IS_CALL} AND ${WENT_AHEAD} AND (e.log = ${row.log} AND e.id ${sign} ${row.id} OR e.log <> ${row.log} AND ${inTime})
        AND (${["e.arguments", "e.command", `e.${longColumnOf("arguments_blob")}`].map(mentions).join(" OR ")}
          OR e.arguments_blob IN (SELECT blob FROM blob_rows WHERE ${mentions("content")}))
      ORDER BY e.time ${order}, e.id ${order} ${limit(most)}`);
    const touches = (
      await rowsById(
        open,
        found.map(({ id }) => id),
      )
    ).flatMap(touchesOf);
    links.push(...linksOf(touches).filter((link) => link[side === "before" ? "target" : "source"] === row.id));
  }
  return links;
}

export async function everyFileLink(open: Case): Promise<Link[]> {
  await ensureTargets(open);
  const touches = await open.rows<Touch>(`
    SELECT id, e.log, e.time, target AS path, effect = 'write' AS writes FROM target_rows t JOIN event_rows e USING (id)
    WHERE t.kind = 'file' AND effect <> 'delete' AND ${WENT_AHEAD}
      AND target IN (SELECT target FROM target_rows WHERE kind = 'file' AND effect = 'write')`);
  return linksOf(touches);
}
