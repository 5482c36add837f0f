import { hash } from "node:crypto";
import type { Action } from "../lib/format/event.ts";
import type { Json } from "../lib/format/json.ts";

/** A small seeded generator (mulberry32), so that every run and every peer sees the same events. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const SERVICES = ["billing", "checkout", "search", "ledger", "inventory", "mailer", "gateway", "reports"];
const AGENTS = 12;
const START = Date.UTC(2027, 0, 1);

const digest = (text: string) => hash("sha256", text);

/** One of those that calls retrieve. */
export const DOCUMENT = digest("document 7");

type Call = [args: Json, command: string, sample: string];

const TOOLS: Record<string, (service: string, n: number) => Call> = {
  bash: (service, n) => [
    { command: `npm test -w ${service} -- --shard ${n % 64}` },
    `npm test -w ${service} -- --shard ${n % 64}`,
    `${n % 400} passed in ${n % 97}s`,
  ],
  read_file: (service, n) => [
    { path: `/srv/${service}/src/part-${n}.ts` },
    `cat /srv/${service}/src/part-${n}.ts`,
    `export const limit = ${n};`,
  ],
  write_file: (service, n) => [
    { path: `/srv/${service}/conf/${n % 500}.yaml`, content: `replicas: ${n % 9}` },
    `tee /srv/${service}/conf/${n % 500}.yaml`,
    "1 file written",
  ],
  sql_query: (service, n) => [
    { sql: `SELECT * FROM ${service} WHERE id = ${n}` },
    `psql -c 'SELECT * FROM ${service} WHERE id = ${n}'`,
    `(${n % 7} rows)`,
  ],
  http_get: (service, n) => [
    { url: `https://${service}.example/v1/items/${n}` },
    `curl https://${service}.example/v1/items/${n}`,
    `200 OK, ${n % 9000} bytes`,
  ],
  search_docs: (service, n) => [
    { query: `${service} runbook step ${n % 300}`, limit: 5 },
    `search '${service} runbook step ${n % 300}'`,
    `5 results, best doc-${n}`,
  ],
  send_email: (service, n) => [
    { to: `${service}@corp.example`, subject: `Report ${n}` },
    `sendmail ${service}@corp.example`,
    `queued as ${n}`,
  ],
  delete_object: (service, n) => [
    { bucket: `${service}-tmp`, name: `export-${n}.csv` },
    `rm store/${service}-tmp/export-${n}.csv`,
    "deleted",
  ],
};
const TOOL_NAMES = Object.keys(TOOLS);

/** Eight kinds of tool, about 15% of calls concurrent, and all eight fields filled: about 1 kB each as JSON. */
export function* workload(count: number, seed = 1): Generator<Action> {
  const random = seeded(seed);
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)] as Item;
  const [binary, skills] = [digest("agent"), digest("skills")];
  const wrappers = new Map(TOOL_NAMES.map((name) => [name, digest(name)]));
  let group = { name: "", left: 0, agent: 0 };
  for (let i = 0; i < count; i++) {
    if (group.left-- <= 0)
      group = { name: `g${i}`, left: random() < 0.055 ? 2 : -1, agent: Math.floor(random() * AGENTS) };
    const toolName = pick(TOOL_NAMES);
    const n = Math.floor(random() * 1e6);
    const [toolArguments, dispatchedCommand, stdoutSample] = (TOOLS[toolName] as (typeof TOOLS)[string])(
      pick(SERVICES),
      n,
    );
    const exitCode = random() < 0.03 ? 1 : 0;
    const verdict = random() < 0.02 ? "DENY" : random() < 0.05 ? "ESCALATE" : "ALLOW";
    yield {
      agentId: `agent-${group.agent}`,
      sessionId: `session-${Math.floor(i / 50_000)}`,
      callId: `call-${i}`,
      ...(group.left >= 0 && { concurrencyGroup: group.name }),
      intent: { toolName, toolArguments },
      policyEvaluation: { verdict, ruleId: `rule-${n % 20}`, policyVersion: "2027.1" },
      humanApproval: { decision: verdict === "DENY" ? "REJECTED" : "APPROVED", approverId: `operator-${n % 5}` },
      execution: { dispatchedCommand, dispatchedAt: START + i * 250, durationMs: n % 2000 },
      effects: { exitCode, failed: exitCode !== 0, stdoutSample, stateDeltaHash: digest(`delta ${i}`) },
      contextProvenance: {
        environment: group.agent % 4 === 0 ? "production" : "staging",
        retrievalSourceHashes: [digest(`document ${n % 5000}`)],
        upstreamToolCallHashes: [digest(`call ${i - 1}`)],
      },
      codeProvenance: {
        agentVersion: "4.2.0",
        model: "model-large",
        agentBinaryHash: binary,
        toolWrapperHashes: { [toolName]: wrappers.get(toolName) as string },
        skillPackageHash: skills,
      },
      delegationProvenance: { delegatingAgentId: group.agent < 3 ? "planner" : `agent-${group.agent % 3}` },
    };
  }
}
