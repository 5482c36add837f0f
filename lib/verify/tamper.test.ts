import { concatBytes } from "@noble/hashes/utils.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  call,
  calls,
  framesOf,
  joinFrames,
  readStored,
  sha256,
  testSigner,
  verify,
  writeLog,
} from "../../test/logs.ts";
import { AfrError } from "../format/error.ts";
import { FrameType, MAGIC } from "../format/frame.ts";
import { makeHeader } from "../format/header.ts";
import { hashRecord } from "../format/merkle.ts";
import { newHeader } from "../record/writer.ts";
import { prehash } from "./prehash.ts";
import { inRanges } from "./ranges.ts";

const large = (n) => call(n, { effects: { output: `${n}`.repeat(520) } });
/** The same bytes at each run, so that a seed names one case. */
const fixedLog = (events, epochSize) => {
  const header = makeHeader(
    { signer: testSigner.address, nonce: new Uint8Array(16).fill(epochSize), createdAt: 1 },
    sha256,
  );
  return writeLog(events, { epochSize, header, salt: false, now: () => Date.UTC(2027, 0, 1) });
};
const small = fixedLog([call(1), large(2), call(3), call(4), call(5)], 3);
const log = fixedLog(calls(29), 7);

const orRefusal = (bytes) =>
  verify(bytes).catch((error) => {
    if (!(error instanceof AfrError)) throw error;
    return { status: "refused", findings: [], proven: [] };
  });

const isEvent = (seq) => (frame) => frame.type === FrameType.event && frame.seq === seq;
const kinds = ({ findings }) => findings.map(({ kind, seq }) => `${kind} ${seq}`);

test("changing any one byte never verifies, and is at most one finding", async () => {
  const masks = fc.sample(fc.integer({ min: 1, max: 255 }), small.length);
  for (const [at, mask] of masks.entries()) {
    const changed = small.slice();
    changed[at] ^= mask;
    const verdict = await orRefusal(changed);
    expect(verdict.status, `byte ${at}`).not.toBe("verified");
    expect(verdict.findings.length, `byte ${at} ^ ${mask}: ${kinds(verdict)}`).toBeLessThan(2);
  }
});

test("a cut anywhere is incomplete, and never an accusation", async () => {
  const headerSize = framesOf(small)[0].end;
  for (let size = 0; size < small.length; size++) {
    expect((await orRefusal(small.subarray(0, size))).status, `size ${size}`).toBe(
      size < headerSize ? "refused" : "incomplete",
    );
  }
});

test("whatever is done to the bytes, an event called proven is the original", async () => {
  const original = await readStored(log);
  const place = fc.nat(log.length - 1);
  const splice = fc.tuple(
    place,
    fc.nat(400),
    fc.oneof(
      fc.uint8Array({ maxLength: 40 }),
      fc.tuple(place, fc.nat(700)).map(([at, size]) => log.slice(at, at + size)),
    ),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(splice, { minLength: 1, maxLength: 3 }), async (splices) => {
      const changed = splices.reduce(
        (bytes, [at, size, put]) => concatBytes(bytes.subarray(0, at), put, bytes.subarray(at + size)),
        log,
      );
      const { status, proven } = await orRefusal(changed);
      if (status === "refused") return;
      for (const stored of await readStored(changed)) {
        if (!inRanges(proven, stored.seq)) continue;
        expect(stored.hash).toBe(original[stored.seq - 1].hash);
        if (stored.state !== "withheld" && stored.blobs.every(({ state }) => state === "intact"))
          expect(stored.event).toEqual(original[stored.seq - 1].event);
      }
    }),
    { numRuns: 300 },
  );
});

describe("one change to the frames is one finding, in the right place", () => {
  const seq = fc.integer({ min: 1, max: 29 });
  const pair = fc.uniqueArray(seq, { minLength: 2, maxLength: 2 });
  const check = (arbitrary, change) =>
    fc.assert(
      fc.asyncProperty(arbitrary, async (value) => {
        const frames = framesOf(log);
        const want = change(frames, (n) => frames.findIndex(isEvent(n)), value);
        expect(kinds(await verify(joinFrames(frames)))).toEqual([want]);
      }),
      { numRuns: 60 },
    );

  test("deleting", () =>
    check(seq, (frames, at, n) => {
      frames.splice(at(n), 1);
      return `deleted ${n}`;
    }));

  test("swapping", () =>
    check(pair, (frames, at, [a, b]) => {
      const [i, j] = [at(a), at(b)];
      [frames[i], frames[j]] = [frames[j], frames[i]];
      return `reordered ${Math.min(a, b)}`;
    }));

  test("moving", () =>
    check(pair, (frames, at, [a, b]) => {
      const [moved] = frames.splice(at(a), 1);
      frames.splice(at(b) + (a < b ? 1 : 0), 0, moved);
      return `reordered ${Math.min(a, b)}`;
    }));

  test("repeating", () =>
    check(fc.tuple(seq, seq), (frames, at, [a, b]) => {
      frames.splice(at(b) + 1, 0, frames[at(a)]);
      return `inserted ${a}`;
    }));

  test.for(["previousAt", "digestAt"])("editing a record's %s", (part) =>
    check(seq, (frames, at, n) => {
      frames[at(n)].bytes[frames[at(n)][part]] ^= 1;
      return `edited ${n}`;
    }),
  );
});

test("an edit hidden by mending the next record's link leaves both events unproven", async () => {
  const frames = framesOf(log);
  const [edited, mended] = [frames.find(isEvent(9)), frames.find(isEvent(10))];
  edited.bytes[edited.recordAt + 10] ^= 1;
  hashRecord(sha256, edited.bytes, edited.recordAt, edited.recordEnd, mended.bytes, mended.previousAt);
  const verdict = await verify(joinFrames(frames));
  expect(verdict.status).toBe("tampered");
  expect(inRanges(verdict.proven, 9, 10)).toBe(false);
});

test("a length that happens to swallow whole frames loses none of them", async () => {
  const frames = framesOf(log);
  const [, blob, first] = frames;
  blob.bytes[blob.contentAt - 1] += first.end;
  expect(await verify(joinFrames(frames))).toMatchObject({ events: 30, findings: [{ kind: "damaged", seq: 1 }] });
});

test("frames inside a damaged frame are not taken for the log's own", async () => {
  const header = newHeader({ sha256, signer: testSigner });
  const frames = framesOf(writeLog(calls(9), { header, epochSize: 4 }));
  const earlierCopy = joinFrames(frames.slice(0, 4));
  frames.splice(frames.findIndex(isEvent(6)), 1, {
    bytes: concatBytes(Uint8Array.of(0), log, earlierCopy, Uint8Array.of(0)),
  });
  const verdict = await verify(joinFrames(frames));
  expect(kinds(verdict)).toEqual(["damaged 6"]);
  expect(verdict.events).toBe(9);
});

test("a file that is all decoys gets a verdict", async () => {
  const foreignSeal = framesOf(small).find(({ type }) => type === FrameType.seal).bytes;
  for (const decoy of [MAGIC, concatBytes(foreignSeal, Uint8Array.of(0))]) {
    const noise = Buffer.alloc(2 << 20, decoy);
    expect((await verify(concatBytes(framesOf(log)[0].bytes, Uint8Array.of(0), noise))).status).not.toBe("verified");
  }
});

test("hashing ahead changes no verdict, whatever the damage and wherever the windows fall", async () => {
  const pool = (bytes) => prehash(bytes, sha256, (content) => crypto.subtle.digest("SHA-256", content));
  const withLongOutput = (event, i) => (i % 9 ? event : { ...event, effects: { output: `${i}`.repeat(2100) } });
  const long = fixedLog(calls(90).map(withLongOutput), 3);
  const damage = fc.array(fc.tuple(fc.integer({ min: 70, max: long.length - 1 }), fc.integer({ min: 1, max: 255 })), {
    maxLength: 2,
  });
  await fc.assert(
    fc.asyncProperty(damage, fc.integer({ min: 300, max: 9000 }), async (flips, windowSize) => {
      const changed = long.slice();
      for (const [at, mask] of flips) changed[at] ^= mask;
      expect(await verify(changed, { windowSize, pool })).toEqual(await verify(changed));
    }),
  );
});
