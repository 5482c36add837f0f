import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { openInPage, peakMemory, withDashboard } from "../browser.ts";
import { type Bench, bundled, fixture, type Suite, time, workloadLog } from "../harness.ts";

const digest = (text: string) => `0x${hash("sha256", text)}`;

function merkleRoot(leaves: string[]): string {
  if (leaves.length === 1) return leaves[0] as string;
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return digest(merkleRoot(leaves.slice(0, split)) + merkleRoot(leaves.slice(split)));
}

/** The workload as chained JSON Lines, with a root every 100 events. */
function plainLog(bench: Bench): string {
  return fixture(bench, "plain.jsonl", (write) => {
    const leaves: string[] = [];
    let [seq, head] = [0, ""];
    for (const event of bench.source.events(bench.events)) {
      const record = { seq: ++seq, previous: head, bodyHash: digest(JSON.stringify(event)) };
      head = digest(`${seq}${record.bodyHash}${head}`);
      const root = leaves.push(head) === 100 ? merkleRoot(leaves.splice(0)) : undefined;
      write(Buffer.from(`${JSON.stringify({ ...record, root, event })}\n`));
    }
  });
}

async function openPlainly(bench: Bench): Promise<number> {
  const [script, path] = [await bundled(bench, "bench/peers/plain-open.ts", "browser"), plainLog(bench)];
  return withDashboard(async (page) => {
    await page.route("**/plain", (route) => route.fulfill({ contentType: "text/html", body: '<input type="file">' }));
    await page.goto(new URL("/plain", page.url()).href);
    await page.addScriptTag({ path: script });
    await page.evaluate("starting.then(() => {})");
    await page.locator("input").setInputFiles(path);
    return time(async () => {
      const rows = await page.evaluate('plainOpen(document.querySelector("input").files[0])');
      if (rows !== bench.events) throw new Error(`The plain way loaded ${rows} rows`);
    });
  });
}

export default (async (bench) => {
  const { events, report } = bench;
  const log = workloadLog(bench);
  const { ready, firstRows, longestTask, memory } = await withDashboard(async (page, browser) => ({
    ...(await openInPage(page, log)),
    memory: process.platform === "linux" ? await peakMemory(browser) : undefined,
  }));
  const job = `open ${events.toLocaleString("en-US")} events in the page`;
  report({ job, unit: "ms", ours: ready, peer: { name: "the plain way", value: await openPlainly(bench) }, goal: 5 });
  report({
    job: "… first rows",
    unit: "ms",
    ours: firstRows,
    peer: { name: "our whole opening", value: ready },
    goal: 10,
  });
  report({ job: "… longest main-thread task (0: none over 50 ms)", unit: "ms", ours: longestTask });
  if (memory)
    report({
      job: "… the tab's peak memory",
      unit: "MB",
      ours: memory,
      peer: { name: "3 × the file", value: (3 * statSync(log).size) / 1e6 },
      goal: 1,
    });
}) satisfies Suite;
