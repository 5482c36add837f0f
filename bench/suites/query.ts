import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Case } from "../../lib/case/case.ts";
import { withCase } from "../../lib/cli/with-case.ts";
import { facetsOf } from "../../lib/query/facets.ts";
import { parseFilter } from "../../lib/query/filter-parse.ts";
import { questionNamed } from "../../lib/query/questions.ts";
import { matchingIds } from "../../lib/query/select.ts";
import { type Bench, type Suite, time, workloadLines, workloadLog } from "../harness.ts";
import { DOCUMENT } from "../workload.ts";

const GOAL = 10;
const RUNS = 5;
/** The others that need nothing inferred. What is inferred is timed by the suites `page` and `commands`. */
const QUESTIONS = ["denied", "rejected", "unapproved", "readers", "changed", "unfinished"];
const FACETS = ["agent", "tool", "verdict", "approval", "failed", "environment", "model", "kind", "integrity"];

/** Each filter, with the arguments by which grep finds the same events. */
const QUERIES: [job: string, filter: string, grep: string[]][] = [
  ["one field", "tool = send_email", ["-F", '"toolName":"send_email"']],
  ["two fields", "verdict = DENY and environment = production", ['"verdict":"DENY".*"environment":"production"']],
  [
    "or, and a number",
    "tool in (bash, sql_query) and exit_code > 0",
    ["-E", '"toolName":"(bash|sql_query)".*"exitCode":[1-9]'],
  ],
  ["a document's hash", `retrieval_hashes = ${DOCUMENT}`, ["-F", `"retrievalSourceHashes":["${DOCUMENT}"`]],
  ["a path into the arguments", "arguments.to = billing@corp.example", ["-F", '"to":"billing@corp.example"']],
  ["a number along a path", "arguments.limit > 3", ["-E", '"limit":([4-9]|[1-9][0-9])']],
  ["text along a path", 'arguments.command contains "shard 7"', ["-i", '{"command":"[^"]*shard 7']],
  ["one call", "call_id = call-777", ["-F", '"callId":"call-777"']],
  ["a range of numbers", "duration_ms >= 1900", ["-E", '"durationMs":19[0-9]{2}']],
  [
    "a pattern, in one tool",
    "tool = bash and command matches 'shard (7|9)$'",
    ["-E", '"toolName":"bash".*"dispatchedCommand":"[^"]*shard (7|9)"'],
  ],
  [
    "what ran though denied",
    questionNamed("ran-though-denied").filter(""),
    ["-E", '("verdict":"DENY"|"decision":"REJECTED").*"exitCode":'],
  ],
  ["delegated by", "delegated by agent-1", ["-F", '"delegatingAgentId":"agent-1"']],
];

/** It counts through a pipe, since GNU grep stops at the first match when its output is discarded. */
async function grep(bench: Bench, args: string[]): Promise<{ count: number; value: number }> {
  const lines = workloadLines(bench);
  let count = 0;
  const value = await time(async () => {
    const searching = promisify(execFile)("grep", ["-c", ...args, lines], { env: { ...process.env, LC_ALL: "C" } });
    count = Number(
      (await searching.catch((failure) => (failure.code === 1 ? failure : Promise.reject(failure)))).stdout,
    );
  }, RUNS);
  return { count, value };
}

/** With nothing remembered from the run before. */
const afresh = (open: Case, work: () => unknown) =>
  time(() => {
    open.invalidate();
    return work();
  }, RUNS);

async function besideGrep(bench: Bench, open: Case, [job, text, args]: (typeof QUERIES)[number], goal?: number) {
  const { count, value } = await grep(bench, args);
  const filter = parseFilter(text);
  const ours = await afresh(open, () => matchingIds(open, filter));
  const found = (await matchingIds(open, filter)).length;
  if (found !== count) throw new Error(`${text} finds ${found} events, and grep ${count}.`);
  bench.report({ job, unit: "ms", ours, peer: { name: "grep", value }, ...(goal && { goal }) });
}

async function facets(bench: Bench, open: Case): Promise<void> {
  const peer = { name: "grep, counting one value", value: (await grep(bench, ["-F", '"toolName":"bash"'])).value };
  const refresh = (filter: string) => () => facetsOf(open, parseFilter(filter), FACETS);
  const report = (job: string, ours: number) =>
    bench.report({ job: `All ${FACETS.length} facets: ${job}`, unit: "ms", ours, peer, goal: GOAL });
  report("after a new condition", await afresh(open, refresh("rule = rule-7")));
  report("at first, over every event", await afresh(open, refresh("")));
  report("after choosing two values", await afresh(open, refresh("tool = bash and verdict = DENY")));
}

const suite: Suite = async (bench) => {
  await withCase([workloadLog(bench)], {}, async (open) => {
    for (const [job, ...query] of QUERIES) await besideGrep(bench, open, [`Filter: ${job}`, ...query], GOAL);
    await besideGrep(bench, open, ["Search in any letter case", "RUNBOOK", ["-iF", "RUNBOOK"]], 2);
    await facets(bench, open);
    // grep cannot ask these, so it is timed on finding their first condition alone.
    const peer = { name: "grep, for the denials alone", value: (await grep(bench, ["-F", '"verdict":"DENY"'])).value };
    for (const unit of ["events", "minutes"]) {
      const filter = parseFilter(`verdict = DENY and followed within 5 ${unit} by (failed) with same agent`);
      const ours = await afresh(open, () => matchingIds(open, filter));
      bench.report({ job: `Filter: followed within 5 ${unit}`, unit: "ms", ours, peer, goal: GOAL });
    }
    for (const { name, filter } of QUESTIONS.map(questionNamed)) {
      const ours = await afresh(open, () => matchingIds(open, parseFilter(filter(DOCUMENT))));
      bench.report({ job: `Question: ${name}`, unit: "ms", ours, peer, goal: GOAL });
    }
  });
};

export default suite;
