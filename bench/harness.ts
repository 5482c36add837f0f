import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { toHex } from "../lib/format/bytes.ts";
import type { AgentEvent } from "../lib/format/event.ts";
import { nodeSha256 } from "../lib/platform/node.ts";
import { nodeSigner } from "../lib/platform/node-signer.ts";
import { packagePath } from "../lib/platform/package.ts";
import { LogWriter } from "../lib/record/writer.ts";

/** One measurement, beside its peer where it has one. Less is better. */
export interface Row {
  job: string;
  unit: "ms" | "µs/event" | "µs" | "bytes/event" | "MB" | "gas";
  ours: number;
  peer?: { name: string; value: number };
  /** The least `peer / ours` that meets the goal. */
  goal?: number;
}

export interface EventSource {
  name: string;
  /** The same ones each time. */
  events(count: number): Generator<AgentEvent>;
}

export interface Bench {
  source: EventSource;
  /** The largest number of events to measure at. */
  events: number;
  /** Emptied at the start of each run. */
  folder: string;
  report(row: Row): void;
}

/** Each file in `bench/suites/` has one as its default export. */
export type Suite = (bench: Bench) => Promise<void>;

export const benchKey = new Uint8Array(32).fill(7);

/** Milliseconds: the median of `runs`. */
export async function time(work: () => unknown, runs = 1): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1] as number;
}

/** Runs a program to its end with its output discarded, and throws unless it exits with one of `codes`. */
export async function run(program: string, args: string[], { env = {}, codes = [0], input = "" } = {}): Promise<void> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["pipe", "ignore", "pipe"] });
  child.stdin.on("error", () => {}).end(input);
  const [[code], complaints] = await Promise.all([once(child, "close"), text(child.stderr)]);
  if (!codes.includes(code)) throw new Error(`${program} ${args.join(" ")} exited with ${code}:\n${complaints}`);
}

export const afrEnvironment = ({ folder }: Bench) => ({
  AFR_HOME: join(folder, "home"),
  AFR_SIGNING_KEY: toHex(benchKey),
});

export const afr = (bench: Bench, args: string[], codes = [0]): Promise<void> =>
  run(process.execPath, [packagePath("dist/afr.cjs"), ...args], { env: afrEnvironment(bench), codes });

/** Makes a file of the run once, for every suite that wants it. */
export function fixture(
  { folder, source }: Bench,
  name: string,
  fill: (write: (data: Uint8Array) => void) => void,
): string {
  const path = join(folder, `${source.name}-${name}`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const file = openSync(`${path}.part`, "w");
  fill((data) => writeSync(file, data));
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

/** The workload as a closed log, signed by `benchKey`. */
export function workloadLog(bench: Bench, events = bench.events): string {
  return fixture(bench, `${events}.afr`, (write) => {
    const writer = LogWriter.create({ sha256: nodeSha256, signer: nodeSigner(benchKey) });
    for (const event of bench.source.events(events)) if (writer.append(event) % 2000 === 0) write(writer.take());
    writer.close();
    write(writer.take());
  });
}

export function workloadLines(bench: Bench, events = bench.events): string {
  return fixture(bench, `${events}.jsonl`, (write) => {
    for (const event of bench.source.events(events)) write(Buffer.from(`${JSON.stringify(event)}\n`));
  });
}

/** One script with all that it imports, so that a peer pays no more to load than our own built code does. */
export async function bundled({ folder }: Bench, entry: string, platform: "node" | "browser"): Promise<string> {
  const outfile = join(folder, `${basename(entry, ".ts")}.cjs`);
  await build({ entryPoints: [packagePath(entry)], outfile, platform, bundle: true, logLevel: "error" });
  return outfile;
}
