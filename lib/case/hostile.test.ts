import { readFileSync } from "node:fs";
import { concatBytes } from "@noble/hashes/utils.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openCase } from "../../test/case.ts";
import { afr } from "../../test/cli.ts";
import { splitFrames } from "../../test/disclosure.ts";
import { calls, framesOf, sha256, testSigner, writeLog } from "../../test/logs.ts";
import { scratchFolder, vector } from "../../test/paths.ts";
import { BundleFrame } from "../disclose/bundle/frames.ts";
import { CborWriter } from "../format/cbor-writer.ts";
import { beginFrame, FrameType, Kind } from "../format/frame.ts";
import { hashRecord } from "../format/merkle.ts";
import { digestOf } from "../format/sha256.ts";
import { writeNewFile } from "../platform/new-file.ts";
import { LogWriter, newHeader } from "../record/writer.ts";

/** A log that its signer has filled with anything at all, and sealed properly. */
function signedLog(events) {
  const header = newHeader({ sha256, signer: testSigner });
  const [out, leaves, head] = [new CborWriter().raw(header.frame), new CborWriter(), header.logId.slice()];
  for (const [i, { kind, recordedAt, body, blobs }] of events.entries()) {
    const record = new CborWriter()
      .array(7)
      .uint(i + 1)
      .uint(recordedAt)
      .uint(kind)
      .null()
      .bytes(digestOf(sha256, body))
      .array(blobs.length);
    for (const blob of blobs) {
      beginFrame(out, FrameType.blob, 3).bytes(digestOf(sha256, blob)).bytes(blob);
      record.bytes(digestOf(sha256, blob));
    }
    record.bytes(head);
    beginFrame(out, FrameType.event, 3).bytes(record.written).bytes(body);
    hashRecord(sha256, record.buffer, 0, record.length, head, 0);
    leaves.raw(head);
  }
  const { logId } = header;
  const state = {
    logId,
    seq: events.length,
    head,
    epoch: 0,
    epochRoot: logId,
    previousSeal: logId,
    leaves: leaves.written,
  };
  const writer = new LogWriter({ sha256, signer: testSigner }, state);
  writer.close();
  return concatBytes(out.written, writer.take());
}

test("whatever a signer puts in bodies and blobs, the log opens, and SQL and the inspector agree", async () => {
  const frames = framesOf(readFileSync(vector("bodies-v1/every-field.afr")));
  const blobOf = (event, i) =>
    frames.find(
      (blob) => blob.type === FrameType.blob && `${blob.hashAt(blob.digestAt)}` === `${event.hashAt(event.blobAt(i))}`,
    ).content;
  const mutated = (bytes) =>
    fc
      .array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 2 })
      .map((changes) => changes.reduce((copy, [at, byte]) => copy.with(at, byte), bytes));
  const originals = frames.filter(({ type, kind }) => type === FrameType.event && kind !== Kind.close);
  const event = fc.constantFrom(...originals).chain((frame) =>
    fc.record({
      kind: fc.constantFrom(frame.kind, frame.kind, frame.kind, Kind.action, Kind.message, Kind.adopted, 2 ** 40),
      recordedAt: fc.maxSafeNat(),
      body: mutated(frame.content),
      blobs: fc.tuple(...Array.from({ length: frame.blobCount }, (_, i) => mutated(blobOf(frame, i)))),
    }),
  );
  const open = await openCase([signedLog(fc.sample(event, 4000))]);
  expect(open.exhibits[0].verdict).toMatchObject({ findings: [], reasons: expect.arrayContaining(["unreadable"]) });

  const rows = await open.rows(
    "SELECT id, body, tool, command, speaker, text, agent, verdict, time::VARCHAR AS time FROM events",
  );
  expect(rows.filter(({ body }) => body === "readable").length).toBeGreaterThan(300);
  const reader = open.reader(true);
  for (const { id, time: _, ...row } of rows) {
    const { event: read, state } = await reader.event(id);
    const shown = {
      tool: read?.intent?.toolName,
      command: read?.execution?.dispatchedCommand,
      speaker: read?.message?.from,
      text: read?.message?.text,
    };
    const both = { body: state, ...shown, agent: read?.agentId, verdict: read?.policyEvaluation?.verdict };
    expect(row).toEqual(Object.fromEntries(Object.entries(both).map(([name, value]) => [name, value ?? null])));
  }
});

const SMALL_HEAP = { env: { NODE_OPTIONS: "--max-old-space-size=400" } };

const [header, blob, event, ...rest] = framesOf(writeLog(calls(1))).map(({ bytes }) => bytes);

test.for([
  ["one blob again and again", blob],
  ["one event again and again", event],
  ["one seal again and again", rest.at(-1)],
  ["frames that each claim 200 MB", concatBytes(blob.subarray(0, 39), Uint8Array.of(0x5a, 0x0c, 0, 0, 0))],
  ["frames that each claim the next 30 MB", concatBytes(blob.subarray(0, 39), Uint8Array.of(0x5a, 0x01, 0xc0, 0, 0))],
  ["events with a stray byte after each", concatBytes(event, Uint8Array.of(1))],
  ["no frame at all", Uint8Array.of(0xf7)],
])("64 MB of %s get a verdict in a small heap", async ([, unit]) => {
  const { code, stdout } = await afr(["verify", await fileOf(header, Buffer.alloc(64 << 20, unit))], SMALL_HEAP);
  expect([1, 3]).toContain(code);
  expect(stdout).toMatch(/: (tampered|incomplete)/);
});

const ONE_EVENT = Buffer.from('{"intent":{"toolName":"t"}}\n');
const repeated = (unit) => Buffer.alloc(48 << 20, unit);

async function fileOf(...parts) {
  const path = `${scratchFolder()}/noise`;
  await writeNewFile(
    path,
    parts.map((part) => Buffer.from(part)),
  );
  return path;
}

test.for([
  ["open brackets", () => [repeated("[")], 2, /at line 1 that is nested more than 1000 levels/],
  [
    "one deep row",
    () => [ONE_EVENT, repeated("["), "\n", ONE_EVENT],
    0,
    /Read 2 calls.*A row is nested more.*noise:2/s,
  ],
  ["a list of nothings", () => ["[", repeated("{},"), "{}]"], 2, /more than 15 million values/],
  ["broken lines", () => [ONE_EVENT, repeated("{x\n")], 2, /noise is nearly all damage/],
  ["rows that are no events", () => [ONE_EVENT, repeated("{}\n")], 2, /noise is nearly all damage/],
  ["blank lines", () => [ONE_EVENT, repeated("\n"), ONE_EVENT], 0, /Read 2 calls/],
])("48 MB of %s are imported or refused in a small heap", async ([, parts, code, words]) => {
  const path = await fileOf(...parts());
  const result = await afr(["import", path, "-o", `${path}.afr`], SMALL_HEAP);
  expect(result.stdout + result.stderr).toMatch(words);
  expect(result.code).toBe(code);
});

test.for([
  ["blob", FrameType.blob, 1, /tampered\n {2}1 sign/],
  ["root", BundleFrame.roots, 2, /noise spans more than the 500,000 epochs/],
])("a bundle that repeats one %s without end gets its answer in a small heap", async ([, type, code, words]) => {
  const frames = splitFrames(readFileSync(vector("disclosure-v1/plain.afrb")));
  const at = frames.findIndex((frame) => frame[4] === type);
  const path = await fileOf(
    ...frames.slice(0, at),
    Buffer.alloc(frames[at].length * 6e5, frames[at]),
    ...frames.slice(at),
  );
  const result = await afr(["verify", path], SMALL_HEAP);
  expect(result.stdout + result.stderr).toMatch(words);
  expect(result.code).toBe(code);
});
