import { join } from "node:path";
import { nodeSigner } from "../../lib/platform/node-signer.ts";
import { packagePath } from "../../lib/platform/package.ts";
import { LogFile } from "../../lib/record/store/log-file.ts";
import { afrEnvironment, type Bench, benchKey, run, type Suite, time } from "../harness.ts";
import { workload } from "../workload.ts";

/** Four of a hook's epochs, so that the calls that seal, and those far from a seal, are among them. */
const ROUNDS = 128;
const MOST_TIMES_NODE = 1.5;

function fillConversation(bench: Bench, session: string): void {
  const path = join(afrEnvironment(bench).AFR_HOME, "logs", `${session}.afr`);
  const file = new LogFile(path, { signer: nodeSigner(benchKey) });
  for (const event of workload(bench.events)) if (file.begin().append(event) % 2000 === 0) file.commit();
  file.seal();
}

function toolHook(session: string, round: number): string {
  const command = `npm test -- --shard ${round >> 1}`;
  const after = round % 2 === 1 && { tool_response: { stdout: "✓ passed\n".repeat(100), stderr: "" } };
  return JSON.stringify({
    session_id: session,
    cwd: "/srv/billing",
    permission_mode: "default",
    hook_event_name: after ? "PostToolUse" : "PreToolUse",
    tool_name: "Bash",
    tool_use_id: `toolu_01A${round >> 1}`,
    tool_input: { command },
    ...after,
  });
}

const suite: Suite = async (bench) => {
  fillConversation(bench, "long");
  // Extra certificates slow every start of Node, and so would flatter the ratio.
  const env = { ...afrEnvironment(bench), NODE_EXTRA_CA_CERTS: undefined };
  const hook = (input: string) => run(process.execPath, [packagePath("dist/afr.cjs"), "hook"], { env, input });
  const jobs: Record<string, (round: number) => Promise<void>> = {
    bare: () => run(process.execPath, ["-e", ""], { env }),
    "afr hook, on an empty log": (round) => hook(toolHook(`new-${round}`, 0)),
    [`afr hook, on ${bench.events.toLocaleString("en-US")} events`]: (round) => hook(toolHook("long", round)),
    "afr hook at the end of a turn, which seals and syncs": () =>
      hook('{"session_id":"turns","hook_event_name":"Stop"}'),
  };

  const lanes = Object.entries(jobs).map(([job, work]) => ({ job, work, times: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const { work, times } of lanes) times.push(await time(() => work(round)));
  const [bare, ...hooks] = lanes.map(({ job, times }) => ({
    job,
    ours: times.sort((a, b) => a - b)[ROUNDS / 2] as number,
  }));
  for (const row of hooks) {
    const peer = { name: "a bare Node start", value: bare?.ours as number };
    bench.report({ ...row, unit: "ms", peer, ...(row !== hooks.at(-1) && { goal: 1 / MOST_TIMES_NODE }) });
  }
};

export default suite;
