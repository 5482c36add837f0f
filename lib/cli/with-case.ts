import { Case } from "../case/case.ts";
import { AfrError } from "../format/error.ts";
import { nodeSha256 } from "../platform/node.ts";
import { startNodeDatabase } from "../platform/node-database.ts";
import { nodeHashPool } from "../platform/node-hash-pool.ts";
import type { SeqRange } from "../verify/ranges.ts";
import type { Values } from "./command.ts";
import { tellLosses } from "./import-report.ts";
import { inputFiles, mustBeRead, TRUST_OPTIONS, totalSize, trustOf } from "./inputs.ts";
import { KEY_OPTIONS, keysOf } from "./key-options.ts";
import { tell, withProgress } from "./output.ts";

/** The options of every command that opens a case. */
export const CASE_OPTIONS = {
  ...TRUST_OPTIONS,
  ...KEY_OPTIONS,
  range: {
    type: "string",
    value: "A-B",
    help: "verify everything, and index only these events: for logs too large for memory",
  },
} as const;

/** Opens the files as the page would, and closes the case after `work`. Tampering is told on standard error. */
export async function withCase<Result>(
  paths: readonly string[],
  options: Values<typeof CASE_OPTIONS>,
  work: (open: Case) => Promise<Result>,
  { rows = true } = {},
): Promise<Result> {
  const trust = trustOf(options);
  const range = options.range === undefined ? undefined : rangeOf(options.range);
  const keys = await keysOf(options);
  const files = await inputFiles(paths);
  const open = new Case({
    sha256: nodeSha256,
    pool: nodeHashPool,
    database: rows ? startNodeDatabase() : undefined,
    trust,
    keys,
  });
  try {
    await withProgress("Reading", totalSize(files), (task) => open.add(files, task, range));
    // Agents leave empty transcripts, and `*.jsonl` names those too.
    const filled = files.filter(({ size }) => size > 0);
    // An answer over part of the evidence would pass for an answer over all of it.
    const fatal = open.refusals.filter((refusal) => open.exhibits.length === 0 || mustBeRead(refusal, filled));
    if (fatal.length > 0)
      throw new AfrError(
        fatal.map(({ message, oversize }) => (oversize ? `${message} Use --range.` : message)).join("\n"),
      );
    for (const { message } of open.refusals) tell(`Skipped: ${message}`);
    for (const { verdict, evidence } of open.exhibits) {
      if (evidence.origin) tellLosses(evidence.origin.report);
      if (verdict?.status === "tampered") tell(`Warning: ${verdict.file} is tampered. ${verdict.findings[0]?.message}`);
    }
    return await work(open);
  } finally {
    await open.close();
  }
}

function rangeOf(text: string): SeqRange {
  const [first, last] = /^(\d{1,15})-(\d{1,15})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (first === undefined || last === undefined || first > last)
    throw new AfrError(`--range takes two event numbers, as in 1-50000, not "${text}".`);
  return [first, last];
}
