import { statSync } from "node:fs";
import { AuditLogger } from "@microsoft/agent-governance-sdk";
import { afr, type Bench, bundled, fixture, run, type Suite, time, workloadLines, workloadLog } from "../harness.ts";

/** An export is one string, and a million events are more than a string can hold. */
const EVENTS_PER_EXPORT = 20_000;

function peerExports(bench: Bench): string[] {
  const paths: string[] = [];
  const newLogger = () => new AuditLogger({ maxEntries: EVENTS_PER_EXPORT });
  let logger = newLogger();
  const save = () => {
    paths.push(fixture(bench, `audit-${paths.length}.json`, (write) => write(Buffer.from(logger.exportJSON()))));
    logger = newLogger();
  };
  for (const event of bench.source.events(bench.events)) {
    logger.log({ agentId: event.agentId ?? "", action: JSON.stringify(event), decision: "allow" });
    if (logger.length === EVENTS_PER_EXPORT) save();
  }
  if (logger.length > 0) save();
  return paths;
}

export default (async (bench) => {
  const { events, report } = bench;
  const log = workloadLog(bench);
  const size = (path: string) => statSync(path).size / events;
  report({
    job: "size of a log",
    unit: "bytes/event",
    ours: size(log),
    peer: { name: "JSON Lines", value: size(workloadLines(bench)) },
    goal: 2,
  });

  const peer = [await bundled(bench, "bench/peers/audit-logger-verify.ts", "node"), ...peerExports(bench)];
  const perEvent = async (work: () => unknown) => ((await time(work, 3)) * 1000) / events;
  report({
    job: "`afr verify`, the whole process",
    unit: "µs/event",
    ours: await perEvent(() => afr(bench, ["verify", log])),
    peer: { name: "AuditLogger", value: await perEvent(() => run(process.execPath, peer)) },
    goal: 4,
  });
  const small = workloadLog(bench, 1000);
  report({ job: "`afr verify`, 1,000 events", unit: "ms", ours: await time(() => afr(bench, ["verify", small]), 5) });
}) satisfies Suite;
