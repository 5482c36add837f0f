import { rmSync } from "node:fs";
import { join } from "node:path";
import { QUESTIONS } from "../../lib/query/questions.ts";
import { afr, type Suite, time, workloadLog } from "../harness.ts";
import { DOCUMENT } from "../workload.ts";

/** A question exits with 2 if the source cannot answer it. */
const ANSWERED_OR_NOT = [0, 2];

/** Whole processes, so each includes starting Node and verifying the log. */
export default (async (bench) => {
  const log = workloadLog(bench);
  const [seq, output] = [`${bench.events >> 1}`, join(bench.folder, "output")];
  const commands: [job: string, args: string[], codes?: number[]][] = [
    ["verify", []],
    ["query --where", ["verdict = DENY and tool = bash and exit_code = 1"]],
    ["query --where", ['"runbook step 42"']],
    ...QUESTIONS.map(({ name, about }): (typeof commands)[number] => [
      `query --question ${name}`,
      about ? ["--about", DOCUMENT] : [],
      ANSWERED_OR_NOT,
    ]),
    ["trace", ["--seq", seq]],
    ["disclose", ["--seq", seq, "-o", output]],
    ...["jsonl", "csv", "parquet"].map((format): (typeof commands)[number] => [
      `export --format ${format}`,
      ["-o", output],
    ]),
  ];
  for (const [job, args, codes] of commands) {
    const ours = await time(() => afr(bench, [...job.split(" "), ...args, log], codes));
    bench.report({ job: `\`afr ${job}\`${job.endsWith("--where") ? ` ${args[0]}` : ""}`, unit: "ms", ours });
    rmSync(output, { recursive: true, force: true });
  }
}) satisfies Suite;
