import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3";
import fc from "fast-check";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { openCase } from "../../test/case.ts";
import { afr } from "../../test/cli.ts";
import { call, calls, framesOf, joinFrames, readEvents, writeLog } from "../../test/logs.ts";
import { scratchFolder } from "../../test/paths.ts";
import { plantedAnswers, plantedEvents } from "../../test/planted.ts";
import { randomEvent } from "../../test/random-filters.ts";
import { FrameType } from "../format/frame.ts";
import { parseJson, stringifyJson } from "../format/json.ts";
import { exportParquet } from "../query/export/parquet.ts";
import { RowReader } from "../query/export/read-rows.ts";

const folder = scratchFolder();
function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const planted = file("planted.afr", writeLog(plantedEvents));
const linesOf = (text) => text.trimEnd().split("\n").map(parseJson);

test("a question, narrowed by a filter, gives rows with what was asked about", async () => {
  const { code, json } = await afr(["query", planted, "--question", "retried", "--where", "not sudo", "--json"]);
  expect(code).toBe(0);
  expect(json().map(({ seq }) => seq)).toEqual(plantedAnswers("retried"));
  expect(json()[0]).toMatchObject({
    tool: "bash",
    retry_of: 2,
    effect: "read",
    approval: null,
    integrity: "unknown-signer",
  });
});

test("SQL gives exact JSON, and hostile text never reaches the terminal", async () => {
  const log = file("hostile.afr", writeLog([call(1, { intent: { toolName: "\x1b[2J\u202e\n" } })]));
  const sql = await afr(["query", log, "--json", "--sql", "SELECT 9007199254740993 AS __proto__, tool FROM actions"]);
  expect(sql.stdout).toBe('[\n{"__proto__":9007199254740993,"tool":"\\u001b[2J\\u202e\\n"}\n]\n');
  const table = await afr(["query", log]);
  expect(table.stdout).toMatch(/^seq +time +agent +tool .*\n1 .*⟨U\+001B⟩\[2J⟨U\+202E⟩↵.*\n$/);
});

test("a question that the source cannot answer, and a mistake, exit 2 and print no rows", async () => {
  const bare = file("bare.afr", writeLog(calls(2)));
  for (const [args, message] of [
    [["--question", "denied"], "cannot answer that: no event has a policy verdict"],
    [["--question", "readers"], "needs --about"],
    [["--where", "colour = red"], 'no field "colour"'],
    [["--sql", "SELECT tol FROM actions"], "At character 8"],
  ]) {
    expect(await afr(["query", bare, "--json", ...args])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  }
});

test("JSON Lines import again as the same events, and no file is overwritten", async () => {
  const events = [
    ...fc.sample(randomEvent, 100),
    call(1, { unknown: { kept: 2n ** 64n } }),
    call(2, { pending: true }),
  ];
  const log = file("random.afr", writeLog(events));
  const [lines, again] = [join(folder, "random.jsonl"), join(folder, "again.afr")];
  expect((await afr(["export", log, "--format", "jsonl", "-o", lines, "--json"])).json()).toMatchObject({ rows: 102 });
  expect(linesOf(readFileSync(lines, "utf8"))).toEqual(events);
  await afr(["import", lines, "-o", again]);
  const imported = await readEvents(readFileSync(again));
  expect(imported.map(({ source: _, ...event }) => event)).toEqual(events);
  expect((await afr(["export", log, "--format", "csv", "-o", lines])).stderr).toContain("never overwritten");
});

test("CSV holds the matching rows, and no cell is a formula", async () => {
  const commands = ["=1+1", " +1", "-rf", "@x", "\tx", 'a,"b"\r\n=c'];
  const events = commands.map((dispatchedCommand, i) =>
    call(i, { execution: { dispatchedCommand }, effects: { exitCode: -1 } }),
  );
  const { stdout } = await afr([
    "export",
    file("formulas.afr", writeLog([call(9), ...events])),
    "--format",
    "csv",
    "--where",
    "exit_code < 0",
  ]);
  const rows = csvParse(stdout.replace(/^\ufeff/, ""));
  expect(rows.map(({ command }) => command)).toEqual([
    ...commands.slice(0, -1).map((text) => `'${text}`),
    commands.at(-1),
  ]);
  expect(rows[0]).toMatchObject({
    seq: "2",
    exit_code: "-1",
    verdict: "",
    hash: expect.stringMatching(/^0x[0-9a-f]{64}$/),
  });
});

test("an export masks a transcript's credentials, and gives Timesketch its fields", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const events = [call(1, { execution: { dispatchedCommand: `login ${secret}`, dispatchedAt: 0 } }), call(2)];
  const transcript = file("secret.jsonl", events.map((event) => stringifyJson(event)).join("\n"));
  const { stdout, stderr } = await afr(["export", transcript, "--format", "jsonl", "--timesketch"]);
  expect(stdout).not.toContain(secret);
  expect(stderr).toContain("1 credential in transcripts masked");
  expect(linesOf(stdout)).toMatchObject([
    {
      message: expect.stringMatching(/^worker: bash login \[masked/),
      datetime: "1970-01-01T00:00:00.000Z",
      timestamp_desc: "Call Time",
    },
    { timestamp_desc: "Not a time", seq: 2 },
  ]);
});

test("a quarantined event is marked in an export", async () => {
  const frames = framesOf(writeLog(calls(3)));
  const edited = frames.find(({ type, seq }) => type === FrameType.event && seq === 2);
  edited.bytes[Buffer.from(edited.bytes).indexOf("echo 2")] ^= 1;
  const { stdout, stderr } = await afr(["export", file("edited.afr", joinFrames(frames)), "--format", "jsonl"]);
  expect(linesOf(stdout).map(({ integrity }) => integrity)).toEqual([undefined, "quarantined", undefined]);
  expect(stderr).toContain("is tampered");
});

test("Parquet has a partition for each log, and each row leads back to its event", async () => {
  const dataset = join(folder, "dataset");
  const second = file("second.afr", writeLog(calls(2)));
  expect((await afr(["export", planted, second, "--format", "parquet", "-o", dataset])).code).toBe(0);
  expect(readdirSync(dataset)).toEqual(["log=0", "log=1"]);
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(join(dataset, "log=0/part-00000.parquet")) });
  const seqs = (wanted) => rows.filter(wanted).map(({ seq }) => Number(seq));
  expect(seqs(({ diverged }) => diverged)).toEqual(plantedAnswers("diverged"));
  expect(seqs(({ retry_of }) => retry_of)).toEqual(plantedAnswers("retried"));
  const { log_id, seq, hash, target } = rows.find(({ agent }) => agent === "live");
  expect(target).toEqual(["/srv/data"]);
  const found = await afr(["query", planted, second, "--json", "--where", `log_id = ${log_id} and seq = ${seq}`]);
  expect(found.json()).toMatchObject([{ hash }]);
});

test("a large log becomes several Parquet files, with no row in the database", async () => {
  const open = await openCase([writeLog(calls(250))], { database: undefined });
  const seqs = [];
  const limits = { groupRows: 50, groupCharacters: 1e6, fileBytes: 1000 };
  for await (const { bytes } of exportParquet(
    new RowReader(open, open.rowIds(), { mask: true, agentsOnly: true }),
    limits,
  )) {
    seqs.push((await parquetReadObjects({ file: bytes.slice().buffer })).map(({ seq }) => Number(seq)));
  }
  expect(seqs.map((part) => part.length)).toEqual([50, 50, 50, 50, 50]);
  expect(seqs.flat()).toEqual(calls(250).map((_, i) => i + 1));
});
