import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { openCase } from "../../../test/case.ts";
import { afr } from "../../../test/cli.ts";
import { scratchFolder } from "../../../test/paths.ts";
import { recorded } from "../../../test/recording.ts";
import { verifyLogs } from "../../index.ts";
import { diskFile } from "../../platform/disk.ts";
import { homePath } from "../../platform/home.ts";
import { recordHook } from "./record-hook.ts";

beforeEach(() => {
  process.env.AFR_HOME = join(scratchFolder(), "home");
});

const input = (event, more = {}) => ({
  session_id: "s1",
  cwd: "/srv/shop",
  permission_mode: "default",
  hook_event_name: event,
  ...more,
});
const bash = (id, command) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: id });
const printed = (stdout) => ({ tool_response: { stdout, stderr: "", interrupted: false } });
const logPath = (name = "s1") => homePath("logs", `${name}.afr`);

async function play(...hooks) {
  for (const hook of hooks) await recordHook(input(...hook), { environment: "staging" });
}

const run = (event, more, args = [], env = {}) =>
  afr(["hook", ...args], { input: JSON.stringify(input(event, more)), env });

test("a conversation is one verified log, with a row for each call", async () => {
  await play(
    ["SessionStart", { source: "startup", model: "model-x" }],
    ["UserPromptSubmit", { prompt: "Fix the build" }],
    ["PreToolUse", bash("t1", "npm test")],
    ["PostToolUseFailure", { ...bash("t1", "npm test"), error: "Exit code 2\n1 failed", duration_ms: 40 }],
    ["PreToolUse", bash("t2", "rm -r dist")],
    ["PreToolUse", bash("t3", "git push")],
    ["PermissionRequest", bash(undefined, "rm -r dist")],
    ["PermissionRequest", bash(undefined, "git push")],
    ["PostToolUse", { ...bash("t2", "trash dist"), ...printed("gone") }],
    ["PreToolUse", bash("t4", "sudo reboot")],
    ["PermissionDenied", { ...bash("t4", "sudo reboot"), reason: "Too risky" }],
    ["Stop", { last_assistant_message: "Fixed." }],
    ["UserPromptSubmit", { prompt: "<task-notification>done</task-notification>" }],
    ["SessionEnd", { reason: "other" }],
  );
  const { verdict, messages, notes } = await recorded(logPath());
  expect(verdict).toMatchObject({ status: "verified", name: "Claude Code in shop" });
  expect(messages.map(({ message, permissionRequest }) => permissionRequest?.callId ?? message.from)).toEqual([
    "human",
    "t2",
    "t3",
    "agent",
    "harness",
  ]);
  expect(notes[1]).toMatchObject({ type: "observed", event: "SessionStart", details: { model: "model-x" } });
  expect(
    readdirSync(homePath("hooks"), { recursive: true }).filter((path) => !/^\w{32}(\/address-signer)?$/.test(path)),
  ).toEqual([]);

  const open = await openCase([await diskFile(logPath())]);
  const columns = "arguments, command, verdict, approval, exit_code, failed, output, environment";
  const rows = await open.rows(`SELECT ${columns} FROM actions ORDER BY call_id`);
  expect(rows.map(Object.values)).toEqual([
    ['{"command":"npm test"}', "npm test", null, null, 2, true, "Exit code 2\n1 failed", "staging"],
    ['{"command":"rm -r dist"}', "trash dist", "ESCALATE", null, null, false, "gone", "staging"],
    ['{"command":"git push"}', "git push", null, null, null, null, null, "staging"],
    ['{"command":"sudo reboot"}', "sudo reboot", "DENY", null, null, true, null, "staging"],
  ]);
});

test("a sub-agent is tied to the call that spawned it", async () => {
  const spawn = { tool_name: "Agent", tool_input: { prompt: "Find it", subagent_type: "Explore" }, tool_use_id: "t1" };
  const child = { agent_id: "a7", agent_type: "Explore" };
  await play(
    ["PreToolUse", spawn],
    ["SubagentStart", child],
    ["PreToolUse", { ...child, ...bash("t2", "ls") }],
    ["PostToolUse", { ...spawn, tool_response: { status: "async_launched", agentId: "a7" } }],
    ["PostToolUse", { ...child, ...bash("t2", "ls"), ...printed("a.txt") }],
    ["SubagentStop", { ...child, last_assistant_message: "Found" }],
  );
  const { events, entries, verdict } = await recorded(logPath());
  const link = { delegatingAgentId: "s1", parentCallId: "t1", parentEventHash: entries[1].hash };
  expect(events.filter(({ agentId }) => agentId === "a7")).toMatchObject([
    { pending: true, agentName: "Explore", delegationProvenance: { delegatingAgentId: "s1" } },
    { message: { from: "delegator", text: "Find it" }, delegationProvenance: link },
    { effects: { output: "a.txt" }, delegationProvenance: link },
    { message: { from: "agent", text: "Found" } },
  ]);
  expect(verdict.reasons).toEqual(["open"]);
});

test("a resumed conversation links to its predecessor, under the same id or a new one", async () => {
  const transcript = join(scratchFolder(), "s2.jsonl");
  writeFileSync(transcript, '{"type":"user","sessionId":"s1"}\n');
  await play(
    ["SessionStart", { source: "startup" }],
    ["SessionEnd"],
    ["SessionStart", { source: "resume" }],
    ["SessionEnd"],
    ["SessionStart", { source: "resume", session_id: "s2", transcript_path: transcript }],
    ["SessionEnd", { session_id: "s2" }],
  );
  const { status, logs } = await verifyLogs(homePath("logs"));
  expect(status).toBe("verified");
  expect(logs.map(({ previousLog }) => previousLog)).toEqual([undefined, logs[0].logId, logs[1].logId]);
});

test("a hook seals events that have waited too long", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  await play(["PreToolUse", bash("t1", "make")], ["PreToolUse", bash("t2", "make")]);
  expect((await recorded(logPath())).verdict.epochs).toBe(0);
  vi.advanceTimersByTime(31_000);
  await play(["PostToolUse", bash("t1", "make")]);
  expect((await recorded(logPath())).verdict.reasons).toEqual(["open"]);
});

test("32 hook processes at once leave one unbroken chain with every event, and print nothing", async () => {
  const ids = Array.from({ length: 32 }, (_, i) => `t${i}`);
  for (const event of ["PreToolUse", "PostToolUse"]) {
    const results = await Promise.all(
      ids.map((id) => run(event, bash(id, `echo ${id}`), [], { AFR_ENVIRONMENT: "ci" })),
    );
    expect(results.map(({ code, stdout, stderr }) => [code, stdout + stderr])).toEqual(ids.map(() => [0, ""]));
  }
  await run("SessionEnd");
  const { verdict, actions, pending } = await recorded(logPath());
  expect(readdirSync(homePath("logs"))).toEqual(["s1.afr", "s1.afr.head"]);
  expect(verdict.status).toBe("verified");
  for (const events of [actions, pending]) expect(events.map(({ callId }) => callId).sort()).toEqual(ids.toSorted());
  expect(actions[0].contextProvenance.environment).toBe("ci");
});

test("no file holds a credential, or anything of an encrypted conversation, and no id leaves the folder", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  await run("PreToolUse", { ...bash("../../t", `login ${token}`), session_id: "../../escape" });
  await run("PreToolUse", bash("t1", "confidential"), ["--encrypt", "--environment=prod"]);
  const files = readdirSync(join(homePath(), ".."), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  for (const { parentPath, name } of files) {
    expect(parentPath.startsWith(homePath())).toBe(true);
    expect(readFileSync(join(parentPath, name), "latin1")).not.toMatch(/ghp_|confidential/);
  }
  expect((await recorded(logPath())).pending).toMatchObject([{ contextProvenance: { environment: "prod" } }]);
});

test.each([
  ["PreToolUse", [], 1],
  ["PreToolUse", ["--strict"], 2],
  ["Stop", ["--strict"], 1],
])("if it cannot record %s with %j, it says so and exits with %i", async (event, args, code) => {
  writeFileSync(homePath(), "not a folder");
  expect(await run(event, bash("t1", "ls"), args)).toMatchObject({
    code,
    stdout: "",
    stderr: expect.stringContaining("recorded"),
  });
});

test.each(["", "[]", '{"secret": hunter2', "{}"])(
  "the input %j is refused without blocking or repeating it",
  async (text) => {
    const { code, stderr } = await afr(["hook"], { input: text });
    expect([code, stderr.includes("not recorded"), stderr.includes("hunter2")]).toEqual([1, true, false]);
  },
);
