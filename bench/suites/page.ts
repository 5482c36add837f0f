import type { Locator, Page } from "@playwright/test";
import { QUESTIONS } from "../../lib/query/questions.ts";
import { openInPage, peakMemory, UNTIL_IDLE, withDashboard } from "../browser.ts";
import { type Suite, time, workloadLog } from "../harness.ts";
import { DOCUMENT } from "../workload.ts";

/** Goes there as a link would, and gives the milliseconds until the page has drawn it. */
function visit(page: Page, place: Record<string, string>): Promise<number> {
  return page.evaluate(`location.hash = ${JSON.stringify(new URLSearchParams(place).toString())}; ${UNTIL_IDLE}`);
}

/** Presses a button and then what that offers, and gives the milliseconds until the browser is handed the file. */
function untilSaved(page: Page, button: string, offer: Locator): Promise<number> {
  return time(async () => {
    await page.getByRole("button", { name: button }).click();
    await Promise.all([page.waitForEvent("download"), offer.click()]);
  });
}

const SCROLLED_FRAMES = 300;

/** Scrolls the table three rows a frame, as a quick wheel does, and then jumps to its last row. */
const SCROLL = `(async () => {
  const grid = document.querySelector("[role=grid]");
  const frame = () => new Promise(requestAnimationFrame);
  const blank = () => [...grid.querySelectorAll("[aria-busy=true]")].some((row) => {
    const [{ top, bottom }, view] = [row.getBoundingClientRect(), grid.getBoundingClientRect()];
    return bottom > view.top && top < view.bottom;
  });
  const gaps = [];
  let blanks = 0;
  for (let last = await frame(); gaps.length < ${SCROLLED_FRAMES}; grid.scrollTop += 84) {
    const now = await frame();
    gaps.push(now - last);
    last = now;
    blanks += blank();
  }
  const start = performance.now();
  const lastRow = '[aria-rowindex="' + grid.ariaRowCount + '"][aria-busy=false]';
  for (grid.scrollTop = grid.scrollHeight; !grid.querySelector(lastRow); ) await frame();
  return { slowFrame: gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.99)], blanks, toEnd: performance.now() - start };
})()`;

export default (async (bench) => {
  const log = workloadLog(bench);
  await withDashboard(async (page, browser) => {
    const report = async (job: string, ours: number) => {
      const [error] = await page.getByRole("alert").filter({ hasText: /\S/ }).allInnerTexts();
      if (error) throw new Error(`${job}: ${error}`);
      bench.report({ job: `page: ${job}`, unit: "ms", ours });
    };
    await report("open", (await openInPage(page, log)).ready);
    await report("then the overview, with every effect inferred", await page.evaluate(UNTIL_IDLE));
    await visit(page, { view: "events" });
    const { slowFrame, blanks, toEnd } = await page.evaluate<Record<"slowFrame" | "blanks" | "toEnd", number>>(SCROLL);
    await report(`scrolling: P99 of ${SCROLLED_FRAMES} frames, ${blanks} of which showed an unfilled row`, slowFrame);
    await report("a jump to the last row", toEnd);
    const event = `${bench.events >> 1}`;
    const steps: [job: string, place: Record<string, string>][] = [
      ["the table with a new filter", { view: "events", filter: "verdict = DENY and environment = production" }],
      ["a search", { view: "events", filter: '"runbook step 42"' }],
      ["the inspector", { view: "events", filter: '"runbook step 42"', event }],
      ["the causality graph", { view: "causality", event }],
      ...["delegation", "conversation", "changes", "claims", "integrity", "report"].map(
        (view): (typeof steps)[number] => [view, { view }],
      ),
      ...QUESTIONS.map(({ name, filter }): (typeof steps)[number] => [
        `question ${name}`,
        { view: "events", filter: filter(DOCUMENT) },
      ]),
    ];
    for (const [job, place] of steps) await report(job, await visit(page, place));

    await visit(page, { view: "events", filter: `seq = ${event}` });
    await report(
      "disclose one event",
      await untilSaved(page, "Disclose…", page.getByRole("button", { name: "Save the bundle" })),
    );
    await page.keyboard.press("Escape");
    await visit(page, { view: "events" });
    for (const name of ["JSON Lines", "CSV"]) {
      const item = page.getByRole("menuitem", { name, exact: true });
      await report(`export every event as ${name}`, await untilSaved(page, "Export the matching events", item));
    }
    if (process.platform === "linux")
      bench.report({ job: "page: peak memory after all of these", unit: "MB", ours: await peakMemory(browser) });
  });
}) satisfies Suite;
