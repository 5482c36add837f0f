import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CORPUS } from "../corpus.ts";
import { afr, type Bench, bundled, run, type Suite, time } from "../harness.ts";
import { generated, repeated, type TranscriptText, writeFolder } from "../transcripts.ts";

/** These size the folders: for a million events, 50,000 generated calls and 400 MB of real sessions. */
const EVENTS_PER_CALL = 20;
const BYTES_PER_EVENT = 400;
const OUTPUT_LENGTH = 2000;
const RUNS = 3;

export async function timeImport(bench: Bench, path: string, runs = 1): Promise<number> {
  const log = join(bench.folder, "imported.afr");
  return time(async () => {
    await afr(bench, ["import", path, "-o", log]);
    rmSync(log);
  }, runs);
}

async function compare(bench: Bench, job: string, files: Iterable<TranscriptText>): Promise<void> {
  const folder = join(bench.folder, "transcripts");
  const bytes = writeFolder(folder, files);
  const parser = await bundled(bench, "bench/peers/parse-lines.ts", "node");
  bench.report({
    job: `\`afr import\`, ${job}, ${Math.round(bytes / 1e6)} MB`,
    unit: "ms",
    ours: await timeImport(bench, folder, RUNS),
    peer: { name: "read and `JSON.parse`", value: await time(() => run(process.execPath, [parser, folder]), RUNS) },
    goal: 1 / 3,
  });
  rmSync(folder, { recursive: true });
}

export default (async (bench) => {
  const real = join(CORPUS, "claude-code");
  if (existsSync(real))
    await compare(bench, "real Claude Code sessions repeated", repeated(real, bench.events * BYTES_PER_EVENT));
  const calls = Math.ceil(bench.events / EVENTS_PER_CALL);
  await compare(bench, "generated Claude Code", generated("Claude Code", calls, OUTPUT_LENGTH));
}) satisfies Suite;
