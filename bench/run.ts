// npm run bench -- [suite…] [--events N]
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { packagePath } from "../lib/platform/package.ts";
import { corpusSource } from "./corpus.ts";
import type { Row, Suite } from "./harness.ts";
import { workload } from "./workload.ts";

/** These suites run again on real events. */
const BESIDE_PEERS = ["open", "record", "verify"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { events: { type: "string", default: "1000000" } },
});
const suites = readdirSync(packagePath("bench/suites")).map((file) => file.replace(/\.ts$/, ""));
const folder = packagePath(".cache/bench");

const figure = (value: number) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

function report({ job, unit, ours, peer, goal }: Row): void {
  const ratio = peer && peer.value / ours;
  const beside = peer ? `${peer.name}: ${figure(peer.value)} | ${figure(ratio as number)}×` : " | ";
  const verdict = goal && ratio ? `${figure(goal)}× ${ratio >= goal ? "met" : "**missed**"}` : "";
  console.log(`| ${job} | ${figure(ours)} ${unit} | ${beside} | ${verdict} |`);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| job | ours | peer | peer ÷ ours | goal |\n|---|---|---|---|---|");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
try {
  const names = positionals.length > 0 ? positionals : suites;
  const source = names.some((name) => BESIDE_PEERS.includes(name)) && (await corpusSource());
  for (const name of names) {
    if (!suites.includes(name)) throw new Error(`There is no suite "${name}". There are: ${suites.join(", ")}.`);
    const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
    const events = Number(values.events);
    await suite({ source: { name: "workload", events: workload }, events, folder, report });
    if (!source || !BESIDE_PEERS.includes(name)) continue;
    const reportReal = (row: Row) => report({ ...row, job: `real corpus: ${row.job}` });
    await suite({ source, events, folder, report: reportReal });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
