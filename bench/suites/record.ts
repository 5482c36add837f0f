import { fsyncSync, openSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AuditLogger } from "@microsoft/agent-governance-sdk";
import pino from "pino";
import { type Json, Recorder } from "provenrail";
import type { AgentEvent } from "../../lib/format/event.ts";
import { HASH_SIZE } from "../../lib/format/sha256.ts";
import { nodeSha256 } from "../../lib/platform/node.ts";
import { nodeSigner } from "../../lib/platform/node-signer.ts";
import { packagePath } from "../../lib/platform/package.ts";
import { type Bench, benchKey, type Suite, time, workloadLog } from "../harness.ts";

/** Also the most that AuditLogger keeps by default. Past it, each `log` copies all its entries. */
const BATCH = 10_000;
const EPOCH_SIZE = 100;
/** What an event's frame holds besides its content. */
const FRAME_SIZE = 140;
const MOST_EVENTS = 300_000;
/** It signs every event, so it gets fewer. */
const PROVENRAIL_EVENTS = 5000;

interface Contender {
  take(events: AgentEvent[]): void;
  end?(): unknown;
}

/** The built library, as a user gets it. */
async function openOurs({ folder, source }: Bench, name: string, mask = true) {
  const library = (await import(
    pathToFileURL(packagePath("dist/index.js")).href
  )) as typeof import("../../lib/index.ts");
  return library.openRecorder(join(folder, `${source.name}-${name}`), { signingKey: benchKey, mask });
}

async function recording(bench: Bench, mask: boolean): Promise<Contender> {
  const recorder = await openOurs(bench, `mask-${mask}.afr`, mask);
  return {
    take(events) {
      for (const event of events) recorder.record(event);
    },
    end: recorder.close,
  };
}

function pinoTo(path: string, minLength: number): Contender {
  const file = openSync(path, "w");
  const destination = pino.destination({ dest: file, minLength, sync: true });
  const logger = pino(destination);
  return {
    take(events) {
      for (const event of events) logger.info(event);
    },
    end() {
      destination.flushSync();
      fsyncSync(file);
      destination.end();
      rmSync(path);
    },
  };
}

const auditLogger: Contender = {
  take(events) {
    const logger = new AuditLogger();
    for (const event of events)
      logger.log({ agentId: event.agentId ?? "", action: JSON.stringify(event), decision: "allow" });
  },
};

/**
 * The least of recording: the engine's own serialiser, and the hashes and signatures that the format demands, on a
 * body, a record and a tree's node of these events' sizes. It checks nothing, masks nothing and writes nothing.
 */
function floor(bench: Bench): Contender {
  const signer = nodeSigner(benchKey);
  const content = Math.floor(statSync(workloadLog(bench, BATCH)).size / BATCH) - FRAME_SIZE;
  const inputs = [content, 120, 65].map((size) => new Uint8Array(size));
  const digest = new Uint8Array(HASH_SIZE);
  return {
    take(events) {
      for (const [i, event] of events.entries()) {
        JSON.stringify(event);
        for (const input of inputs) nodeSha256.into(input, digest, 0);
        if (i % EPOCH_SIZE === 0) signer.sign(digest);
      }
    },
  };
}

/** µs per event, the closing flush included. They take turns, so that a busy moment of the machine falls on all. */
async function race(bench: Bench, contenders: Contender[], count: number): Promise<number[]> {
  const lanes = contenders.map((contender) => ({ contender, events: bench.source.events(count), ms: 0 }));
  for (let done = 0; done < count; done += BATCH) {
    for (const lane of lanes) {
      const batch = Array.from({ length: Math.min(BATCH, count - done) }, () => lane.events.next().value as AgentEvent);
      lane.ms += await time(() => lane.contender.take(batch));
    }
  }
  for (const lane of lanes) lane.ms += await time(() => lane.contender.end?.());
  return lanes.map(({ ms }) => (ms * 1000) / count);
}

async function provenrail(bench: Bench, count: number): Promise<number> {
  const recorder = await Recorder.create({ streamId: "bench", captureContent: true, transport: async () => {} });
  await recorder.start();
  // It refuses fractions.
  const whole = (_: string, value: unknown) => (typeof value === "number" ? Math.round(value) : value);
  const events = JSON.parse(JSON.stringify([...bench.source.events(count)]), whole) as Record<string, Json>[];
  const ms = await time(async () => {
    for (const event of events) await recorder.record("tool_call", event);
    await recorder.seal();
  });
  return (ms * 1000) / count;
}

/** Each call alone, with the writes and seals that fall inside it. */
async function latencies(bench: Bench, count: number): Promise<Float64Array> {
  const recorder = await openOurs(bench, "latency.afr");
  const times = Float64Array.from(bench.source.events(count), (event) => {
    const start = performance.now();
    recorder.record(event);
    return (performance.now() - start) * 1000;
  });
  await recorder.close();
  return times.sort();
}

async function wrapped(bench: Bench, count: number): Promise<number> {
  const recorder = await openOurs(bench, "wrapped.afr");
  const { tool } = recorder.wrap({ tool: async (n: number) => ({ rows: n }) });
  const ms = await time(async () => {
    for (let n = 0; n < count; n++) await tool(n);
    await recorder.close();
  });
  return (ms * 1000) / count;
}

const suite: Suite = async (bench) => {
  const count = Math.min(bench.events, MOST_EVENTS);
  const pinos = [0, 8192].map((minLength) => pinoTo(join(bench.folder, `pino-${minLength}.jsonl`), minLength));
  const [ours = 0, unmasked = 0, audit = 0, least = 0, plain = 0, buffered = 0] = await race(
    bench,
    [await recording(bench, true), await recording(bench, false), auditLogger, floor(bench), ...pinos],
    count,
  );

  const row = { job: "record: masked, sealed, to a file", unit: "µs/event", ours } as const;
  bench.report({ ...row, peer: { name: "AuditLogger, in memory", value: audit }, goal: 2 });
  const bound = "… its floor: JSON.stringify, three hashes, and a signature for each 100";
  bench.report({ ...row, job: bound, ours: least, peer: { name: "AuditLogger, in memory", value: audit } });
  const signed = await provenrail(bench, Math.min(count, PROVENRAIL_EVENTS));
  bench.report({ ...row, peer: { name: "provenrail, in memory", value: signed }, goal: 2 });
  bench.report({ ...row, peer: { name: "pino", value: plain }, goal: 1 });
  bench.report({ ...row, peer: { name: "pino, buffered", value: buffered } });
  bench.report({ ...row, job: "… without masking", ours: unmasked, peer: { name: "pino", value: plain } });

  const times = await latencies(bench, count);
  const [median = 0, p99 = 0, p999 = 0] = [0.5, 0.99, 0.999].map((share) => times[Math.floor(share * count)]);
  bench.report({ job: "record, median", unit: "µs", ours: median });
  bench.report({
    job: "record, P99",
    unit: "µs",
    ours: p99,
    peer: { name: "20 medians", value: 20 * median },
    goal: 1,
  });
  bench.report({ job: "record, P99.9", unit: "µs", ours: p999 });
  bench.report({
    job: "a wrapped call, written before it runs",
    unit: "µs",
    ours: await wrapped(bench, Math.min(count, BATCH)),
  });
};

export default suite;
