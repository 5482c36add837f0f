import { expect, test } from "vitest";
import { openCase } from "../../test/case.ts";
import { call, calls, framesOf, joinFrames, sha256, testSigner, writeLog } from "../../test/logs.ts";
import { FrameType } from "../format/frame.ts";
import { memoryFile } from "../format/input-file.ts";
import { parseFilter } from "../query/filter-parse.ts";
import { countRows } from "../query/select.ts";
import { LogWriter } from "../record/writer.ts";
import { BATCH_ROWS } from "./columns.ts";

const pending = (n, more = {}) => call(n, { pending: true, effects: undefined, ...more });
const count = (open, text) => countRows(open, parseFilter(text));
const integrityCounts = async (open) =>
  Object.fromEntries(
    (await open.rows("SELECT integrity, count(*) AS n FROM actions GROUP BY 1")).map(({ integrity, n }) => [
      integrity,
      n,
    ]),
  );

test("each type of field reaches its column, and what was not recorded is NULL", async () => {
  const output = `é\0${"x".repeat(2000)}`;
  const action = call(1, {
    policyEvaluation: { verdict: "DENY", mode: "plan" },
    execution: { dispatchedAt: "2027-01-02T03:04:05.678+01:00", durationMs: 1.5 },
    effects: { exitCode: -9, failed: true, output, stateDeltaHash: "AB".repeat(32) },
    contextProvenance: { upstreamToolCallHashes: ["cd".repeat(32), `0x${"ef".repeat(32)}`] },
  });
  const open = await openCase([writeLog([action, { message: { from: "human", text: output } }])]);
  expect(await open.rows("FROM actions")).toMatchObject([
    {
      seq: 1,
      time: Date.UTC(2027, 0, 2, 2, 4, 5, 678),
      agent: "worker",
      arguments: '{"command":"echo 1"}',
      verdict: "DENY",
      mode: "plan",
      duration_ms: 1.5,
      exit_code: -9,
      failed: true,
      output,
      state_delta_hash: `0x${"ab".repeat(32)}`,
      upstream_hashes: [`0x${"cd".repeat(32)}`, `0x${"ef".repeat(32)}`],
      approval: null,
      untrusted: null,
      integrity: "verified",
    },
  ]);
  expect(await open.rows("SELECT speaker, text, agent FROM messages")).toEqual([
    { speaker: "human", text: output, agent: null },
  ]);
  expect((await open.reader().event(0)).event).toEqual(action);
});

test("a long text is in every row that uses it, wherever it was first met", async () => {
  const [a, b, c] = ["a", "b", "c"].map((letter) => letter.repeat(600));
  const using = (n, toolArguments, output, more = {}) =>
    call(n, { intent: { toolName: "t", toolArguments }, effects: { output }, ...more });
  const writer = LogWriter.create({ sha256, signer: testSigner });
  const start = [using(1, a, a), using(2, b, "short", { pending: true }), using(3, "short", c)];
  const rest = [using(2, b, c), { message: { from: "human", text: a } }, using(4, c, b)];
  const parts = [start, rest].map((events) => {
    for (const event of events) writer.append(event);
    return writer.take().slice();
  });
  const open = await openCase([parts[0]]);
  await open.grow(0, memoryFile("log-0.afr", Buffer.concat(parts)));
  expect(await open.rows("SELECT arguments, output, text FROM events ORDER BY id")).toEqual([
    { arguments: a, output: a, text: null },
    { arguments: b, output: c, text: null },
    { arguments: "short", output: c, text: null },
    { arguments: null, output: null, text: a },
    { arguments: c, output: b, text: null },
  ]);
  const filters = ["aaa", "ccc", "output contains ccc", "arguments contains bbb", "text contains aaa"];
  expect(await Promise.all(filters.map((filter) => count(open, filter)))).toEqual([2, 3, 2, 1, 1]);
});

test("rows stay aligned across batches", async () => {
  const events = Array.from({ length: BATCH_ROWS + 9000 }, (_, i) =>
    call(i + 1, i % 997 ? {} : { humanApproval: { approverId: `a${i + 1}` } }),
  );
  const open = await openCase([writeLog(events, { epochSize: 10_000 })]);
  expect(
    await open.rows(
      "SELECT count(*) AS n, count(approver) AS approved FROM actions WHERE output = seq::VARCHAR AND coalesce(approver = 'a' || seq, true)",
    ),
  ).toEqual([{ n: events.length, approved: Math.ceil(events.length / 997) }]);
});

test("a pending event and its action are one row, in the order of calling, and a reused id hides no call", async () => {
  const open = await openCase([
    writeLog([pending(1), pending(2), pending(2), pending(2, { agentId: "other" }), call(2), call(1)]),
  ]);
  expect(await open.rows("SELECT seq, pending_seq, kind FROM actions ORDER BY id")).toEqual([
    { seq: 6, pending_seq: 1, kind: "action" },
    { seq: 2, pending_seq: null, kind: "pending" },
    { seq: 5, pending_seq: 3, kind: "action" },
    { seq: 4, pending_seq: null, kind: "pending" },
  ]);
  expect([(await open.reader().event(0)).seq, (await open.reader().pending(0)).seq]).toEqual([6, 1]);
});

test("a damaged event is quarantined, the rest stay verified, and trust can change", async () => {
  const frames = framesOf(writeLog(calls(25), { epochSize: 10, close: false }));
  const edited = frames.find(({ type, seq }) => type === FrameType.event && seq === 4);
  edited.bytes[edited.end - 1] ^= 1;
  const open = await openCase([joinFrames(frames)]);
  expect(await integrityCounts(open)).toEqual({ verified: 19, quarantined: 1, unsealed: 5 });
  await open.setTrust({});
  expect(await integrityCounts(open)).toEqual({ "unknown-signer": 19, quarantined: 1, unsealed: 5 });
});

test("among many small logs each event has its own log's state, and one can be removed alone", async () => {
  const logOf = (i) => {
    const events = calls(12).map((event) => ({ ...event, callId: `log ${i}.` }));
    const frames = framesOf(writeLog(events, { epochSize: 5, close: i % 3 > 0 }));
    const edited = frames.find(({ type, seq }) => type === FrameType.event && seq === 1 + (i % 10));
    if (i % 4 === 0) edited.bytes[edited.end - 1] ^= 1;
    return joinFrames(frames);
  };
  const logs = Array.from({ length: 30 }, (_, i) => i);
  const open = await openCase(logs.map(logOf));
  expect(await open.rows("SELECT log, seq, integrity FROM actions WHERE integrity <> 'verified' ORDER BY id")).toEqual(
    logs.flatMap((log) => [
      ...(log % 4 === 0 ? [{ log, seq: 1 + (log % 10), integrity: "quarantined" }] : []),
      ...(log % 3 === 0 ? [11, 12].map((seq) => ({ log, seq, integrity: "unsealed" })) : []),
    ]),
  );
  await open.remove(1);
  expect([await count(open, '"log 1."'), await count(open, '"log 2."')]).toEqual([0, 12]);
});

test("when the database fails, no log stays open with rows missing", async () => {
  const open = await openCase([writeLog(calls(3))]);
  await (await open.database).run("CREATE UNIQUE INDEX once ON event_store (seq)");
  await open.add([5, 6].map((size) => memoryFile(`${size}.afr`, writeLog(calls(size)))));
  expect(open.refusals.map(({ name, message }) => `${name} ${message}`)).toEqual([
    expect.stringMatching(/^5.afr It could not be indexed/),
    expect.stringMatching(/^6.afr It could not be indexed/),
  ]);
  expect([open.exhibits.length, await integrityCounts(open)]).toEqual([1, { verified: 3 }]);
});

test("a growing log is followed, and an unfinished call is replaced by its action", async () => {
  const writer = LogWriter.create({ sha256, signer: testSigner });
  writer.append(pending(1, { execution: { dispatchedCommand: "proposed" } }));
  const start = writer.take().slice();
  const open = await openCase([start]);
  expect(await open.rows("SELECT kind, integrity FROM actions")).toEqual([{ kind: "pending", integrity: "unsealed" }]);
  writer.append(call(1));
  writer.close();
  await open.grow(0, memoryFile("log-0.afr", Buffer.concat([start, writer.take()])));
  expect(await open.rows("SELECT kind, integrity FROM actions")).toEqual([{ kind: "action", integrity: "verified" }]);
  expect([await count(open, "kind = pending"), await count(open, "kind = action")]).toEqual([0, 1]);
  expect([await count(open, "proposed"), await count(open, '"echo 1"')]).toEqual([0, 1]);
});

test("a proof leads to the sealed root, and a file changed after opening is refused", async () => {
  const bytes = writeLog(calls(25), { epochSize: 10 });
  const open = await openCase([bytes]);
  const proof = await open.reader().proof(12);
  expect(proof).toMatchObject({ index: 2, count: 10, root: proof.seal.merkleRoot, seal: { epoch: 2 } });
  bytes[Buffer.from(bytes).indexOf("echo 13")] ^= 1;
  await expect(open.reader().event(12)).rejects.toThrow("has changed since it was verified");
});

test("one bad file does not stop the others, and a cancelled file leaves no rows", async () => {
  const open = await openCase([Uint8Array.of(0xd9, 0xd9, 0xf7, 1), writeLog(calls(3))]);
  expect(open.refusals).toMatchObject([{ name: "log-0.afr" }]);
  const cancel = new AbortController();
  const large = memoryFile("large.afr", writeLog(calls(20_000), { epochSize: 10_000 }));
  await expect(open.add([large], { signal: cancel.signal, advance: () => cancel.abort() })).rejects.toThrow("abort");
  expect(await open.rows("SELECT count(*) AS n FROM event_rows")).toEqual([{ n: 4 }]);
  expect([await count(open, ""), await count(open, "echo")]).toEqual([4, 3]);
});

test("a field with more values than 16 bits can number is still filtered exactly", async () => {
  const open = await openCase([
    writeLog(
      Array.from({ length: 66_000 }, (_, i) => ({ intent: { toolName: `t${i}` } })),
      { epochSize: 10_000 },
    ),
  ]);
  expect([await count(open, "tool in (t0, t65536)"), await count(open, "tool is not recorded")]).toEqual([2, 1]);
});

test("a log that is too large is refused at once, and then verified whole with a range indexed", async () => {
  const output = (n) => `${n % 3}`.repeat(600);
  const bytes = writeLog(calls(100).map((event, i) => ({ ...event, effects: { output: output(i + 1) } })));
  const open = await openCase([bytes], { capacity: bytes.length / 4 });
  expect(open.refusals).toMatchObject([{ oversize: { events: 101, fits: 25 } }]);
  await expect(open.addRange("log-0.afr", [1, 26])).rejects.toThrow("25 events");
  await open.addRange("log-0.afr", [50, 51]);
  expect([open.refusals, open.exhibits[0].verdict]).toMatchObject([[], { status: "verified", events: 101 }]);
  expect(await open.rows("SELECT seq, agent, output FROM actions ORDER BY seq")).toEqual(
    [50, 51].map((seq) => ({ seq, agent: "worker", output: output(seq) })),
  );
});

test("without a database, events can still be read back in order", async () => {
  const open = await openCase([writeLog([pending(1), call(2), call(1)])], { database: undefined });
  expect([...open.rowIds()]).toEqual([0, 1, 3]);
  expect((await open.reader().event(0)).event).toEqual(call(1));
});
