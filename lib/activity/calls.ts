import type { Batch, Table } from "@uwdata/flechette";
import type { Case } from "../case/case.ts";
import type { BlobKey } from "../case/tables.ts";
import { Kind } from "../format/frame.ts";
import { isObject, parseJson } from "../format/json.ts";
import { storedJson } from "../query/stored-json.ts";
import { blobText, joinBlobs } from "../query/views.ts";
import type { Call } from "./classify.ts";
import { ENDING, type Ending } from "./outcome.ts";

export interface CallRow extends Call {
  id: number;
  context: number;
  ending: Ending;
  /** As recorded, or else 0 or 1 if the record says whether it failed. */
  exitCode: number | undefined;
  /** Decoded when first asked for. */
  output(): string;
}

/** Few enough to classify in a few frames' time, so that the worker answers other requests in between. */
const BATCH_IDS = 1 << 15;
/** So few are read at once, however far apart they stand. */
const FEW_CALLS = 1000;
/** What `settle` looks for stands near the start. */
const OUTPUT_START = 8000;

/** Some agents wrap a command's output in JSON, where its lines are escaped. */
function outputText(output: string): string {
  if (!/^[[{]/.test(output)) return output;
  try {
    const blocks = [parseJson(output)].flat().filter(isObject);
    const texts = blocks.flatMap((block) => [block.output, block.stdout, block.stderr, block.text]);
    return texts.filter((text) => typeof text === "string").join("\n") || output;
  } catch {
    return output;
  }
}

/** The calls that meet a condition on `event_rows e`, in order, a batch at a time. */
export async function* readCalls(
  open: Case,
  where: string,
  outputs: "start" | "whole" = "start",
): AsyncGenerator<Iterable<CallRow>> {
  const database = await open.database;
  const [span] = await database.rows<{ first: number; last: number; calls: number }>(`
    SELECT min(id) AS first, max(id) AS last, count(*) AS calls
    FROM event_rows e WHERE e.kind <= ${Kind.pending} AND (${where})`);
  if (!span?.calls) return;
  const { first, last } = span;
  const step = span.calls < FEW_CALLS ? last - first + 1 : BATCH_IDS;
  const output = `coalesce(e.output, ${blobText("content", "content_blob")}, e.stdout_sample, e.error, '')`;
  const batch = (from: number) => `e.id BETWEEN ${from} AND ${from + step - 1} AND e.kind <= ${Kind.pending}`;
  const blobs = (alias: string, key: BlobKey, from: number) =>
    joinBlobs(alias, key, open.mirror.filled.has(key) ? `${batch(from)} AND (${where})` : "false");
  const fetch = (from: number) =>
    database.table(`
      SELECT e.id, e.tool, coalesce(e.arguments, ${blobText("given", "arguments_blob")}) AS arguments, e.command, c.cwd,
        ${ENDING} AS ending, ${outputs === "whole" ? output : `left(${output}, ${OUTPUT_START})`} AS output,
        e.context, coalesce(e.exit_code::DOUBLE, e.failed::DOUBLE) AS exit_code
      FROM event_rows e
      JOIN context_rows c ON c.context = e.context
      ${blobs("given", "arguments_blob", from)} ${blobs("content", "content_blob", from)}
      WHERE ${batch(from)} AND (${where})
      ORDER BY e.id`);
  // The database has a thread of its own, and reads the next batch while this one is classified.
  let next = fetch(first);
  for (let from = first; from <= last; from += step) {
    const table = await next;
    if (from + step <= last) next = fetch(from + step);
    next.catch(() => {});
    yield rowsOf(table);
  }
}

function* rowsOf(table: Table): Iterable<CallRow> {
  // DuckDB answers in small chunks. Reading by chunk spares a search for the right one at each cell.
  for (let chunk = 0; chunk < (table.children[0]?.data.length ?? 0); chunk++) {
    const [ids, tools, args, commands, folders, endings, outputs, contexts, exitCodes] = table.children.map(
      ({ data }) => data[chunk],
    ) as Chunk;
    for (let row = 0; row < ids.length; row++) {
      let output: string | undefined;
      yield {
        id: ids.at(row) as number,
        tool: tools.at(row) ?? "",
        arguments: args.at(row) === null ? undefined : storedJson(args.at(row) as string),
        command: commands.at(row) ?? undefined,
        cwd: folders.at(row) ?? undefined,
        context: contexts.at(row) as number,
        ending: endings.at(row) as Ending,
        exitCode: exitCodes.at(row) ?? undefined,
        output: () => (output ??= outputText(outputs.at(row) ?? "")),
      };
    }
  }
}

type Texts = Batch<string>;
type Chunk = [Batch<number>, Texts, Texts, Texts, Texts, Texts, Texts, Batch<number>, Batch<number>];
