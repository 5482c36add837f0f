import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentEvent } from "../lib/format/event.ts";
import { nodeSha256 } from "../lib/platform/node.ts";
import { nodeSigner } from "../lib/platform/node-signer.ts";
import { packagePath } from "../lib/platform/package.ts";
import { LogWriter } from "../lib/record/writer.ts";
import { benchKey } from "./harness.ts";
import { workload } from "./workload.ts";

/** A transcript's path in its folder, and its text. */
export type TranscriptText = [path: string, text: string];

const CALLS_PER_SESSION = 100;

const lines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const idOf = (seed: string) => hash("sha256", seed).slice(0, 32);

interface Step {
  id: string;
  name: string;
  input: unknown;
  output: string;
  at: number;
}

/** The workload in sessions. Each output is its own stretch of this project's source, as an agent would read it. */
function* sessions(calls: number, outputLength: number): Generator<{ id: string; steps: Step[] }> {
  const folder = packagePath("lib/verify");
  const source = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("");
  let steps: Step[] = [];
  let count = 0;
  for (const { intent, callId = "", execution } of workload(calls)) {
    const from = (count++ * 7919) % (source.length - outputLength);
    const output = `${callId}\n${source.slice(from, from + outputLength)}`;
    steps.push({
      id: idOf(callId),
      name: intent.toolName,
      input: intent.toolArguments,
      output,
      at: Number(execution?.dispatchedAt),
    });
    if (steps.length < CALLS_PER_SESSION && count < calls) continue;
    yield { id: idOf(`session ${count}`), steps };
    steps = [];
  }
}

const iso = (at: number) => new Date(at).toISOString();

const chatMessages = (steps: Step[]) =>
  steps.flatMap(({ id, name, input, output }) => [
    { role: "assistant", content: null, tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: id, content: output },
  ]);

/** One session in each format. */
export const WRITERS: Record<string, (id: string, steps: Step[]) => string> = {
  "Claude Code": (sessionId, steps) =>
    lines(
      steps.flatMap(({ id, name, input, output, at }) => {
        const common = {
          isSidechain: false,
          userType: "external",
          cwd: "/srv/shop",
          sessionId,
          version: "2.1.114",
          gitBranch: "main",
        };
        const usage = {
          input_tokens: 4,
          cache_read_input_tokens: at % 90_000,
          output_tokens: 80,
          service_tier: "standard",
        };
        const call = {
          id: `msg_${id}`,
          role: "assistant",
          model: "model-large",
          content: [{ type: "tool_use", id, name, input }],
          usage,
        };
        const result = { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: output }] };
        return [
          { ...common, type: "assistant", uuid: idOf(`${id} call`), timestamp: iso(at), message: call },
          {
            ...common,
            type: "user",
            uuid: idOf(`${id} result`),
            timestamp: iso(at + 100),
            message: result,
            toolUseResult: { stdout: output, stderr: "" },
          },
        ];
      }),
    ),
  Codex: (id, steps) =>
    lines([
      { timestamp: iso(steps[0]?.at ?? 0), type: "session_meta", payload: { id } },
      ...steps.flatMap(({ id: call_id, name, input, output, at }) =>
        [
          { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
          { type: "function_call_output", call_id, output },
        ].map((payload) => ({ timestamp: iso(at), type: "response_item", payload })),
      ),
    ]),
  "SWE-agent": (_, steps) =>
    lines([
      {
        trajectory: steps.map(({ name, input, output }) => ({
          action: `${name} ${JSON.stringify(input)}`,
          observation: output,
        })),
      },
    ]),
  Hermes: (id, steps) => lines([{ id, started_at: (steps[0]?.at ?? 0) / 1000, messages: chatMessages(steps) }]),
  OpenTelemetry: (trace_id, steps) =>
    lines(
      steps.map(({ id, name, input, output, at }) => ({
        ...{ trace_id, span_id: id.slice(16), name, start_time: `${at}000000`, end_time: `${at + 100}000000` },
        attributes: { "openinference.span.kind": "TOOL", "input.value": JSON.stringify(input), "output.value": output },
      })),
    ),
  ATIF: (session_id, steps) =>
    lines([
      {
        ...{ schema_version: "ATIF-v1.6", session_id, agent: { name: "bench" } },
        steps: steps.map(({ id, name, input, output }) => ({
          source: "agent",
          tool_calls: [{ tool_call_id: id, function_name: name, arguments: input }],
          observation: { results: [{ source_call_id: id, content: output }] },
        })),
      },
    ]),
  "chat messages": (_, steps) => lines([{ messages: chatMessages(steps) }]),
  "mini-swe-agent": (_, steps) =>
    lines([
      {
        trajectory_format: "mini-swe-agent-1.1",
        messages: steps.flatMap(({ name, input, output }) => [
          { role: "assistant", content: "", extra: { actions: [{ command: `${name} ${JSON.stringify(input)}` }] } },
          { role: "user", content: `<returncode>0</returncode>\n<output>\n${output}</output>` },
        ]),
      },
    ]),
  AgentDojo: (_, steps) => lines([{ suite_name: "workspace", messages: chatMessages(steps) }]),
  "kernel JSON": (agentId, steps) => lines(kernelRows(agentId, steps)),
};

/** Chained by the kernel's own rules, so that the time is that of a log which holds. */
function kernelRows(agentId: string, steps: Step[]): unknown[] {
  let head = "0".repeat(64);
  return steps.map(({ name, input, output, at }, i) => {
    const intent = { toolName: name, toolArguments: input };
    const payload = { agentId, intent, execution: { dispatchedAt: at }, effects: { output } };
    const payloadHash = hash("sha256", JSON.stringify(payload, Object.keys(payload).sort()));
    const record = { sequenceNumber: i + 1, payloadHash, previousHash: head };
    head = hash("sha256", `${i + 1}:${payloadHash}:${head}:`);
    return { payload, record };
  });
}

/** Real Claude Code sessions again and again, each copy under ids of its own, until they make `bytes`. */
export function* repeated(folder: string, bytes: number): Generator<TranscriptText> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name): TranscriptText => [name, readFileSync(join(folder, name), "utf8")]);
  for (let copy = 0, written = 0; written < bytes; copy++) {
    const mark = copy.toString(16).padStart(4, "0");
    for (const [name, text] of files) {
      written += text.length;
      yield [`${mark}/${name}`, text.replace(/\b(toolu_|[\da-f]{8}-)\w{4}/g, `$1${mark}`)];
    }
  }
}

export function* generated(format: string, calls: number, outputLength: number): Generator<TranscriptText> {
  for (const { id, steps } of sessions(calls, outputLength)) yield [`${id}.jsonl`, WRITERS[format]?.(id, steps) ?? ""];
}

/** The workload as a fleet leaves it: a closed log for each session. */
export function* smallLogs(calls: number): Generator<[path: string, bytes: Uint8Array]> {
  const [events, signer] = [workload(calls), nodeSigner(benchKey)];
  for (let done = 0; done < calls; ) {
    const writer = LogWriter.create({ sha256: nodeSha256, signer });
    for (const end = Math.min(calls, done + CALLS_PER_SESSION); done < end; done++)
      writer.append(events.next().value as AgentEvent);
    writer.close();
    yield [`${done}.afr`, writer.take()];
  }
}

/** Returns their size in bytes. */
export function writeFolder(folder: string, files: Iterable<[path: string, content: string | Uint8Array]>): number {
  let bytes = 0;
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}
