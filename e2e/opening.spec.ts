import { readFileSync, rmSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { workload } from "../bench/workload.ts";
import { calls, writeLog } from "../test/logs.ts";
import { expect, test } from "./fixtures.ts";

test("a dropped folder opens, and one bad file does not stop the others", async ({ dashboard, page }) => {
  dashboard.file("logs/holiday.png", "\x89PNG\r\n\x1a\n\0\0");
  dashboard.file("logs/deeper/running.afr", writeLog(calls(5), { close: false }));
  const closed = dashboard.file("logs/closed.afr", writeLog(calls(12)));
  await dashboard.open(dirname(closed), dashboard.file("broken.afr", readFileSync(closed).subarray(0, 20)));

  await expect(page.getByRole("list", { name: "Evidence" }).getByRole("listitem")).toHaveText([
    /running\.afr.*still open/,
    /closed\.afr.*Verified/,
  ]);
  await expect(page.getByRole("list", { name: "Files not opened" })).toContainText("broken.afr");
  await expect(dashboard.verdict).toContainText("Incomplete");
  await dashboard.view("Events");
  await expect(dashboard.rowCount).toHaveText("18 rows");
  expect(await dashboard.marks("afr:first-rows")).toBe(1);

  await page.locator("input[type=file][multiple]").setInputFiles(dashboard.file("more.afr", writeLog(calls(3))));
  await dashboard.ready(2);
  await expect(dashboard.rowCount).toHaveText("22 rows");
  expect(await dashboard.marks("afr:first-rows")).toBe(2);

  await page.getByRole("button", { name: /closed\.afr.*Verified/ }).click();
  await page.getByRole("button", { name: "Take out of the case" }).click();
  await expect(dashboard.rowCount).toHaveText("9 rows");
});

test("files named on the command line open at once, and work with no network", async ({
  dashboard,
  context,
  serve,
}) => {
  const { url } = await serve(["open", dashboard.file("run.afr", writeLog(calls(12)))]);
  await dashboard.goto(url);
  await dashboard.ready();
  await expect(dashboard.verdict).toHaveText("Verified");
  await dashboard.view("Events");
  await context.setOffline(true);
  await dashboard.navigate({ filter: "seq = 7" });
  await expect(dashboard.rows).toHaveText([/echo 7/]);
});

test("with no command behind it, the page trusts only whom it is told to", async ({ dashboard, page }) => {
  await dashboard.goto(new URL(dashboard.url).origin);
  const log = dashboard.file("run.afr", writeLog(calls(3)));
  await dashboard.drop(log);
  await expect(dashboard.verdict).toHaveText("Incomplete: unknown signer");
  await dashboard.verdict.click();
  await page.getByLabel("belongs to").fill("the release team");
  await page.getByRole("button", { name: "Trust this signer" }).click();
  await expect(page.getByRole("dialog")).toContainText("All 4 events are as a known signer sealed them");

  await page.reload();
  await page.locator("input[type=file][multiple]").setInputFiles(log);
  await expect(dashboard.verdict).toHaveText("Verified");
  await dashboard.command("Trusted signers");
  await page.getByLabel("Expected log id").fill("AB".repeat(32));
  await page.getByRole("button", { name: "Check against these" }).click();
  await expect(dashboard.verdict).toHaveText("Tampered");
});

test("100,000 events can be cancelled, and open verified with the page answering throughout", async ({
  dashboard,
  page,
}) => {
  const log = dashboard.file("large.afr", writeLog(workload(100_000)));
  await dashboard.goto();
  // In the page, so that the click cannot come too late.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      const cancel = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Cancel");
      cancel?.click();
      if (cancel) watcher.disconnect();
      if (cancel) performance.mark("cancelled");
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await dashboard.startDrop(log);
  await expect.poll(() => dashboard.marks("cancelled")).toBe(1);
  await expect(page.getByRole("button", { name: "Choose files" })).toBeVisible();
  expect(await dashboard.marks("afr:ready")).toBe(0);

  // The time that the page's own thread works, as a share of the opening, does not depend on the machine's speed.
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const measure = async () =>
    Object.fromEntries((await browser.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value]));
  const before = await measure();
  await dashboard.drop(log);
  const after = await measure();
  expect((after.ScriptDuration - before.ScriptDuration) / (after.ProcessTime - before.ProcessTime)).toBeLessThan(0.25);
  await expect(dashboard.verdict).toHaveText("Verified");

  await dashboard.view("Events");
  await expect(dashboard.rowCount).toHaveText("100,001 rows");
  // The table gets shorter when the timeline above it has found its lanes, which may be after the first scroll.
  await expect(async () => {
    await dashboard.table.evaluate((table) => table.scrollTo(0, table.scrollHeight));
    await expect(dashboard.rows.last()).toContainText("log closed", { timeout: 2000 });
    await expect(dashboard.rows.last()).toBeInViewport({ ratio: 0.9, timeout: 2000 });
  }).toPass({ timeout: 30_000 });
  expect(await dashboard.rows.count()).toBeLessThan(80);
});

test("a log too large for the tab says so before loading, and a range of it can be opened", async ({
  dashboard,
  page,
}) => {
  const path = dashboard.file("huge.afr", writeLog(calls(9)));
  // Sparse, and never read: what follows a closing seal is a finding by itself.
  truncateSync(path, 2.5e9);
  await dashboard.open(path);
  await expect(page.getByRole("list", { name: "Files not opened" })).toContainText("too large to index whole (2.5 GB");
  await page.getByLabel("First event").fill("4");
  await page.getByLabel("Last event").fill("6");
  await page.getByRole("button", { name: "Open these" }).click();
  await expect(page.getByText("Every view, count and search covers only events 4–6")).toBeVisible();
  await expect(dashboard.verdict).toContainText("Tampered");
  await dashboard.view("Events");
  await expect(dashboard.rowCount).toHaveText("3 rows");
  rmSync(path);
});

test("if the worker fails, no verdict stays on the page, and it can start again", async ({ dashboard, page }) => {
  const path = dashboard.file("run.afr", writeLog(calls(3)));
  await dashboard.open(path);
  await expect(dashboard.verdict).toContainText("Verified");
  const worker = page.workers().find((each) => !each.url().includes("duckdb"));
  await worker.evaluate(() => void setTimeout(() => reportError(new RangeError("Out of memory"))));
  await expect(page.getByRole("alert").filter({ hasText: "verifier has stopped" })).toContainText("Out of memory");
  await expect(dashboard.verdict).toHaveCount(0);
  await page.getByRole("button", { name: "Start again" }).click();
  await dashboard.drop(path);
  await expect(dashboard.verdict).toContainText("Verified");
});
