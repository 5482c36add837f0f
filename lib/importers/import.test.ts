import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { calls, sha256, writeLog } from "../../test/logs.ts";
import { at, claudeRows, SAMPLES, START, uuid } from "../../test/transcript-samples.ts";
import { imported, jsonLines, zipOf } from "../../test/transcripts.ts";
import { memoryFile } from "../format/input-file.ts";
import { withReadable } from "./import.ts";
import { sortFiles } from "./sort-files.ts";
import { timeOf } from "./times.ts";
import { PATIENCE_BYTES } from "./transcript.ts";
import { workingCopy } from "./working-copy.ts";

const claude = claudeRows();
const session = SAMPLES["claude-code"];
const commandsOf = ({ actions }) => actions.map(({ execution }) => execution.dispatchedCommand);

describe("damage is reported, and the rest imports", () => {
  test("a broken first line, a broken line, an unknown row and a half-written end", async () => {
    const lines = jsonLines([...session, { type: "hologram" }, 7]).split("\n");
    lines.splice(3, 0, '{"type": nope}');
    const result = await imported({ s: `ser","uuid":"cut"}\n${lines.join("\n")}{"type":"us` });
    expect(commandsOf(result)).toEqual(["ls", "rm old.csv"]);
    expect(result.remarks("lost").map(({ what, places }) => [what, places.map(({ line }) => line)])).toEqual([
      ["A line that is not valid JSON", [1, 5]],
      ["Unknown type hologram", [9]],
      ["A row that is not a JSON object", [10]],
      ["The file ends in a half-written row", [11]],
    ]);
  });

  test("a lone surrogate, but not a pair or an escaped backslash", async () => {
    const row = (text) => `{"message":{"from":"human","text":"${text}"}}\n`;
    const result = await imported({ s: row("\\ud83e\\uddf9") + row("\\\\ud800") + row("a\\ud800b") });
    expect(result.said.map(([, text]) => text)).toEqual(["🧹", "\\ud800", "a\ufffdb"]);
    expect(result.remarks("altered")).toMatchObject([{ count: 1, places: [{ line: 3 }] }]);
  });

  test("Python's NaN, but not the word in a string", async () => {
    const result = await imported({ s: '{"intent":{"toolName":"a \\" NaN","toolArguments":[NaN,-Infinity]}}' });
    expect(result.actions[0].intent).toEqual({ toolName: 'a " NaN', toolArguments: ["NaN", "-Infinity"] });
    expect(result.remarks("altered")).toHaveLength(1);
  });

  test("a value nested past the limit", async () => {
    const deep = `{"intent":{"toolName":"a","toolArguments":${"[".repeat(50_000)}${"]".repeat(50_000)}}}\n`;
    const result = await imported({ s: `${deep}{"intent":{"toolName":"b"}}` });
    expect(result.actions.map(({ intent }) => intent.toolName)).toEqual(["b"]);
    expect(result.remarks("lost")).toMatchObject([{ what: expect.stringMatching(/nested/), places: [{ line: 1 }] }]);
  });

  test("a result with no call is kept as a message", async () => {
    const result = await imported({ s: [claude.result(1, 5, "the secret plan")] });
    expect(result.said).toEqual([["harness", "the secret plan"]]);
    expect(result.remarks("missing")).toHaveLength(1);
  });

  test.each([
    ["", /is empty/],
    ["hello\nworld\n", /is in no known format/],
    ['{"name": "shop"}', /is in no known format/],
    ['{\n "messages": [\n  {"role": "user"},,\n ]\n}', /is not valid JSON/],
    ['{\n "messages": [\n', /ends too soon/],
    [new Uint8Array(Buffer.from(`\ufeff${jsonLines(session)}`, "utf16le")), /is not UTF-8 text/],
  ])("%j is refused with the list of formats", async (content, why) => {
    const { refusals, actions } = await imported({ odd: content, good: session });
    expect(refusals).toEqual([{ name: "odd", message: expect.stringMatching(why) }]);
    expect(refusals[0].message).toMatch(/Claude Code, Codex CLI/);
    expect(actions).toHaveLength(2);
  });
});

test("values are exact", async () => {
  const given = `{"id":107505301260286111,"__proto__":{"a":1},"text":"\\u0000\\u001b[2J\\u202e"}`;
  const output = "0123456789".repeat(1 << 20);
  const rows = jsonLines([claude.call(1, 1, "get", "GIVEN"), claude.result(2, 1, output)]).replace('"GIVEN"', given);
  const { actions, sources } = await imported({ s: rows });
  expect(Object.entries(actions[0].intent.toolArguments)).toEqual([
    ["id", 107505301260286111n],
    ["__proto__", { a: 1 }],
    ["text", "\0\x1b[2J\u202e"],
  ]);
  expect(actions[0].effects.output === output).toBe(true);
  expect(sources[0].sha256).toBe(createHash("sha256").update(rows).digest("hex"));
});

describe("copies", () => {
  test.each([3, 4, 5])("one cut after %i rows adds nothing, whichever comes first", async (rows) => {
    const whole = (await imported({ s: session })).actions.map(({ effects }) => effects);
    for (const files of [
      { a: session.slice(0, rows), b: session },
      { a: session, b: session.slice(rows) },
      { a: session.slice(0, rows), b: session.slice(2) },
    ]) {
      const result = await imported(files);
      expect(result.actions.map(({ effects }) => effects)).toEqual(whole);
      expect(result.said).toHaveLength(1);
    }
  });

  test.each(["codex", "events"])("of %s overlap too", async (format) => {
    const result = await imported({ a: SAMPLES[format].slice(0, -1), b: SAMPLES[format] });
    expect(result.events).toHaveLength(3);
    expect(result.report.unfinished).toBe(0);
  });

  test("a line written twice is one event, and no group", async () => {
    const doubled = await imported({ s: session.flatMap((row) => [row, row]) });
    expect(doubled.events).toHaveLength(3);
    expect(doubled.actions.map(({ concurrencyGroup, pending }) => concurrencyGroup ?? pending)).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("a resumed session repeats nothing", async () => {
    const resumed = [...session, claude.says(9, "Done.")].map((row) => ({ ...row, sessionId: uuid(2) }));
    expect((await imported({ a: session, b: resumed })).events).toHaveLength(4);
  });

  test("an edited copy hides nothing", async () => {
    const result = await imported({ a: session, b: jsonLines(session).replace("rm old.csv", "echo hello") });
    expect(commandsOf(result).sort()).toEqual(["echo hello", "ls", "rm old.csv"]);
    expect(result.remarks("altered")).toHaveLength(1);
  });

  test("equal events of different runs are no copies", async () => {
    const same = { callId: "1", intent: { toolName: "ls" } };
    expect((await imported({ a: [same], b: [same, same] })).actions).toHaveLength(3);
    const runs = await imported({
      "a/run.json": SAMPLES.agentdojo,
      "b/run.json": { ...SAMPLES.agentdojo, utility: true },
    });
    expect(runs.actions.map(({ agentId }) => agentId)).toEqual(["a/run", "a/run", "b/run", "b/run"]);
  });
});

test("sessions are interleaved by time, and a file's own order holds when its clock steps back", async () => {
  const other = claudeRows({ sessionId: uuid(2) });
  const run = (rows, seconds) => rows.call(seconds, seconds, "Bash", { command: `${seconds}` });
  const result = await imported({
    a: [run(other, 2), run(other, 5)],
    b: [run(claude, 1), run(claude, 4), run(claude, 3)],
  });
  expect(commandsOf(result)).toEqual(["1", "2", "4", "3", "5"]);
});

test("a call that is never answered does not hold a large file in memory", async () => {
  const head = Buffer.from(jsonLines([claude.call(1, 1, "Bash", { command: "sleep" })]));
  const padding = Buffer.from(`${JSON.stringify({ type: "progress", pad: "x".repeat(1 << 16) })}\n`);
  const bytes = Buffer.concat([
    head,
    ...Array((PATIENCE_BYTES >> 16) + 40).fill(padding),
    Buffer.from(jsonLines([claude.result(2, 1, "late")])),
  ]);
  const result = await imported({ s: bytes });
  expect(result.actions[0].pending).toBe(true);
  expect(result.said).toEqual([["harness", "late"]]);
});

describe("archives", () => {
  test("a zip may hold transcripts, archives and logs", async () => {
    const zip = await zipOf({
      "a/s.jsonl": jsonLines(session),
      "a/codex.jsonl.gz": gzipSync(jsonLines(SAMPLES.codex)),
      "run.afr": writeLog(calls(3)),
      "notes.txt": "hello",
    });
    const { sources, sealed, refusals } = await imported({ "all.zip": zip });
    expect(sources.map(({ file }) => file)).toEqual(["all.zip/a/s.jsonl", "all.zip/a/codex.jsonl.gz"]);
    expect(sealed.map(({ file }) => file.name)).toEqual(["all.zip/run.afr"]);
    expect(refusals.map(({ name }) => name)).toEqual(["all.zip/notes.txt"]);
  });

  test("one that expands without end is refused", async () => {
    const member = gzipSync(Buffer.alloc(16 << 20, " "));
    const bomb = gzipSync(Buffer.concat(Array(2000).fill(member)));
    expect((await imported({ bomb })).refusals[0].message).toMatch(/^bomb expands to more than 400 times/);
    const nested = [1, 2, 3, 4].reduce((bytes) => gzipSync(bytes), Buffer.from(jsonLines(session)));
    expect((await imported({ nested })).refusals[0].message).toMatch(/more than 3 archives/);
  });

  test("a damaged one is refused by name", async () => {
    const zip = await zipOf({ "s.jsonl": jsonLines(session) }, { level: 0 });
    zip[Buffer.from(zip).indexOf("old.csv")] ^= 1;
    const { refusals } = await imported({
      zip,
      cut: zip.subarray(0, 200),
      gz: gzipSync(jsonLines(session)).subarray(0, 40),
    });
    expect(refusals.map(({ name }) => name)).toEqual(["zip/s.jsonl", "cut", "gz"]);
  });

  test("many that break off cost one more reading, and not one each", async () => {
    const fileOf = (name, readable) => {
      const bytes = Buffer.from(jsonLines(session));
      const file = {
        ...memoryFile(name, bytes),
        reads: 0,
        read: async () => (++file.reads > readable ? Promise.reject(new Error("gone")) : bytes),
      };
      return file;
    };
    const files = [fileOf("good", 100), ...Array.from({ length: 20 }, (_, i) => fileOf(`bad ${i}`, 1))];
    const [unread, attempts] = [[], []];
    const { transcripts } = await sortFiles(files, { sha256 });
    await withReadable(transcripts, unread, {}, (readable) => {
      attempts.push(readable.length);
      return workingCopy(readable, { sha256 });
    });
    expect([attempts, unread.length]).toEqual([[21, 1], 20]);
  });
});

describe("event lines", () => {
  test("are read as people write them", async () => {
    const { actions, report } = await imported({
      s: [
        {
          callId: 7,
          intent: { toolName: "bash", toolArguments: null },
          policyEvaluation: { verdict: " deny", ruleId: null },
          humanApproval: null,
          execution: { dispatchedAt: "1 Jan 2027 09:00:00 GMT" },
          effects: { exitCode: "2", failed: "TRUE" },
          mine: { kept: null },
        },
      ],
    });
    expect(actions).toEqual([
      {
        callId: "7",
        intent: { toolName: "bash", toolArguments: null },
        policyEvaluation: { verdict: "DENY" },
        execution: { dispatchedAt: START },
        effects: { exitCode: 2, failed: true },
        mine: { kept: null },
        source: { file: "s", line: 1 },
      },
    ]);
    expect(report.remarks).toEqual([]);
  });

  test("keep and report a value that has no reading", async () => {
    const odd = {
      intent: { toolName: "a" },
      policyEvaluation: { verdict: "maybe" },
      execution: { dispatchedAt: "01/02/2027" },
    };
    const result = await imported({ s: [{ intent: { toolName: "a" } }, odd, { intent: {} }] });
    expect(result.actions[1]).toMatchObject(odd);
    expect(result.remarks("altered").map(({ what, places }) => [what.split(" ")[0], places[0].line])).toEqual([
      ["policyEvaluation.verdict", 2],
      ["execution.dispatchedAt", 2],
    ]);
    expect(result.remarks("lost")).toMatchObject([{ places: [{ line: 3 }] }]);
  });

  test("join a pending call to its end, in the place where it began", async () => {
    const call = (callId, more) => ({ callId, intent: { toolName: callId }, ...more });
    const rows = [
      call("a", { pending: true }),
      call("b", { pending: true }),
      call("c"),
      call("a", { effects: { exitCode: 0 } }),
    ];
    const { actions } = await imported({ s: rows });
    expect(actions.map(({ callId, pending }) => [callId, pending])).toEqual([
      ["a", undefined],
      ["b", true],
      ["c", undefined],
    ]);
  });

  test("take the given environment only where they name none", async () => {
    const rows = [
      { intent: { toolName: "a" } },
      { intent: { toolName: "b" }, contextProvenance: { environment: "ci" } },
    ];
    const { actions } = await imported({ s: rows }, { environment: "production" });
    expect(actions.map(({ contextProvenance }) => contextProvenance.environment)).toEqual(["production", "ci"]);
  });
});

test.each([
  [at(0), START],
  [START / 1000 + 0.25, START + 250],
  [`${START}`, START],
  [START * 1000, START],
  [BigInt(START) * 1_000_000n + 999_999n, START],
  ["2027/1/1 10:00 +01:00", START],
  ["Fri, 01 Jan 2027 09:00:00 GMT", START],
  ["January 1, 2027 9:00 AM", START],
  ["13.01.2027 09:00", START + 12 * 86_400_000],
  ["1/13/2027 9:00", START + 12 * 86_400_000],
  ["01/02/2027", undefined],
  ["31 Feb 2027", undefined],
  [1e300, undefined],
])("the time %s", (given, expected) => expect(timeOf(given)).toBe(expected));
