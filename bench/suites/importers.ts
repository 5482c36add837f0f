import { rmSync } from "node:fs";
import { join } from "node:path";
import { openInPage, withDashboard } from "../browser.ts";
import { afr, type Bench, type Suite, time, workloadLines } from "../harness.ts";
import { generated, smallLogs, WRITERS, writeFolder } from "../transcripts.ts";
import { timeImport } from "./import.ts";

/** Short, so that a million calls are about a gigabyte. */
const OUTPUT_LENGTH = 100;

async function timeInPage(bench: Bench, format: string, path: string): Promise<void> {
  await withDashboard(async (page) => {
    const { ready } = await openInPage(page, path);
    await page.evaluate('location.hash = "view=events&filter=kind = action"');
    await page
      .getByRole("status", { name: "Rows" })
      .getByText(`${bench.events.toLocaleString("en-US")} matching`)
      .waitFor({ timeout: 60_000 });
    bench.report({ job: `page: open ${format}`, unit: "ms", ours: ready });
  });
}

async function timeBothWays(bench: Bench, format: string, path: string): Promise<void> {
  bench.report({ job: `\`afr import\`: ${format}`, unit: "ms", ours: await timeImport(bench, path) });
  await timeInPage(bench, format, path);
}

/** Every format, with a call for each event, in sessions of 100. */
export default (async (bench) => {
  const folder = join(bench.folder, "transcripts");
  for (const format of Object.keys(WRITERS)) {
    writeFolder(folder, generated(format, bench.events, OUTPUT_LENGTH));
    await timeBothWays(bench, format, folder);
    rmSync(folder, { recursive: true });
  }
  await timeBothWays(bench, "event lines", workloadLines(bench));

  writeFolder(folder, smallLogs(bench.events));
  bench.report({ job: "`afr verify`: AFR logs", unit: "ms", ours: await time(() => afr(bench, ["verify", folder])) });
  await timeInPage(bench, "AFR logs", folder);
  rmSync(folder, { recursive: true });
}) satisfies Suite;
