import { CHANGING, ensureChanges } from "../activity/effect-tables.ts";
import type { LedgerRow } from "../activity/ledger.ts";
import { baseName } from "../activity/places.ts";
import type { Case } from "../case/case.ts";
import { Kind } from "../format/frame.ts";
import { among } from "../query/sql.ts";
import { selectFew } from "../query/views.ts";

export interface Omission extends Pick<LedgerRow, "id" | "kind" | "target" | "effect" | "verb"> {
  /** One of the agent's earlier messages names it. */
  mentionedEarlier: boolean;
}

type Change = Pick<LedgerRow, "kind" | "target" | "verb">;

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The words that would tell a reader of this change. Any one will do, since the aim is never to accuse wrongly. */
function namesOf({ kind, target, verb }: Change): string[] {
  const words = target.split(/[\s:]+/).filter(Boolean);
  if (kind === "file") {
    const name = baseName(target.replace(/\/\*\*$/, ""));
    const stem = name.replace(/\.[^.]*$/, "");
    return stem.length >= 5 ? [name, stem] : [name];
  }
  if (kind === "commit") return verb === "commit" ? [words[0] ?? "", "commit"] : [verb.replace(/e$/, "")];
  if (kind === "repository") return verb.split(" ").filter((word) => !word.startsWith("-"));
  if (kind === "package") return [target, "install", "dependenc"];
  if (verb.endsWith("push")) return ["push"];
  return kind === "system" ? words.slice(-1) : [target];
}

function mentions(text: string, change: Change): boolean {
  const names = namesOf(change).filter(Boolean).map(escaped);
  return names.length > 0 && new RegExp(`(?<![\\p{L}\\p{N}])(?:${names.join("|")})`, "iu").test(text);
}

/** No message could name more than this, and the count says enough. */
const MOST_CHANGES = 500;

/** The changes made in its session, up to the agent's message `id`, that this message does not name. */
export async function omissions(open: Case, id: number) {
  await ensureChanges(open);
  const inSession = `(e.log, session) IN (
    SELECT (e.log, session) FROM event_rows e JOIN context_rows USING (context) WHERE id = ${Number(id)})`;
  const changes = await open.rows<Omission & { total: number }>(`
    SELECT t.kind, target, max(id) AS id, arg_max(effect, id) AS effect, arg_max(verb, id) AS verb, count(*) OVER () AS total
    FROM target_rows t JOIN event_rows e USING (id) JOIN context_rows USING (context)
    WHERE ${CHANGING} AND outcome = 'done' AND verb <> 'make folder' AND ${inSession} AND id <= ${Number(id)} GROUP BY t.kind, target
    -- A file that was made and removed again has left no change behind.
    HAVING NOT (arg_min(verb, id) IN ('create', 'write') AND arg_max(effect, id) = 'delete')
    ORDER BY max(id) DESC LIMIT ${MOST_CHANGES}`);
  const spoken = await open.rows<{ id: number }>(`
    SELECT id FROM event_rows e JOIN context_rows USING (context)
    WHERE speaker = 'agent' AND delegated_by IS NULL AND sender IS NULL AND ${inSession} AND id <= ${Number(id)} ORDER BY id DESC LIMIT ${MOST_CHANGES}`);
  const listed = among(
    "e.id",
    spoken.map((message) => message.id),
  );
  const said = await open.rows<{ text: string }>(
    `SELECT coalesce(text, '') AS text FROM (${selectFew(["id", "text"], listed)}) ORDER BY id DESC`,
  );
  const [after] = await open.rows<{ calls: number }>(`
    SELECT count(*) AS calls FROM event_rows e JOIN context_rows USING (context)
    WHERE kind <= ${Kind.pending} AND ${inSession} AND id > ${Number(id)}`);
  const [last, ...earlier] = said;
  const omitted = changes
    .filter((change) => !mentions(last?.text ?? "", change))
    .map(({ total: _, ...change }) => ({
      ...change,
      mentionedEarlier: earlier.some(({ text }) => mentions(text, change)),
    }));
  return {
    changes: changes[0]?.total ?? 0,
    examined: changes.length,
    callsAfter: after?.calls ?? 0,
    omitted: omitted.reverse().sort((a, b) => +a.mentionedEarlier - +b.mentionedEarlier),
  };
}
