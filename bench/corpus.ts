import { existsSync } from "node:fs";
import type { Case } from "../lib/case/case.ts";
import { withCase } from "../lib/cli/with-case.ts";
import type { AgentEvent } from "../lib/format/event.ts";
import { stringifyJson, toJson } from "../lib/format/json.ts";
import { packagePath } from "../lib/platform/package.ts";
import { RowReader } from "../lib/query/export/read-rows.ts";
import type { EventSource } from "./harness.ts";

/** Real transcripts, which are other people's and not part of the project. */
export const CORPUS = process.env.AFR_BENCH_CORPUS ?? packagePath("../shared/corpus");

/** Longer than a hash. */
const LONG_TEXT = 80;

/**
 * The corpus's events again and again, or undefined if it is absent. Each copy has its own sessions and its own long
 * texts, since a log stores a repeated text only once and would be flattered.
 */
export async function corpusSource(): Promise<EventSource | undefined> {
  if (!existsSync(CORPUS)) return undefined;
  const originals: AgentEvent[] = [];
  const read = async (open: Case) => {
    for await (const { stored } of new RowReader(open, open.rowIds(), { mask: false }).rows())
      if (stored.event) originals.push(stored.event);
  };
  await withCase([CORPUS], {}, read, { rows: false });
  return {
    name: "corpus",
    *events(count) {
      for (let i = 0; i < count; i++) {
        const copy = Math.floor(i / originals.length);
        const mark = (text: string, key?: string) =>
          text.length > LONG_TEXT || key === "sessionId" ? `${copy} ${text}` : text;
        yield JSON.parse(stringifyJson(toJson(originals[i % originals.length], mark)));
      }
    },
  };
}
