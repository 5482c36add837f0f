import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { type Browser, chromium, type Page } from "@playwright/test";
import { serveDashboard } from "../lib/cli/server.ts";
import { toHex } from "../lib/format/bytes.ts";
import { nodeSigner } from "../lib/platform/node-signer.ts";
import config from "../playwright.config.ts";
import { benchKey } from "./harness.ts";

/** Time for the page to start its database, as it does while a user finds their file. */
const SETTLE_MS = 3000;

/** Keeps in `unanswered` the calls that the page has made to its worker and not yet heard back from. */
const TRACK_CALLS = `
  window.unanswered = new Set();
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => unanswered.delete(data?.id));
    }
    postMessage(message, ...rest) {
      if (message?.id) unanswered.add(message.id);
      super.postMessage(message, ...rest);
    }
  };`;

/** Resolves when the worker has had no call to answer, and nothing has shown itself busy, for half a second, with the time until that lull began. */
export const UNTIL_IDLE = `new Promise((resolve) => {
  const start = performance.now();
  let busyAt = start;
  const timer = setInterval(() => {
    if (unanswered.size > 0 || document.querySelector('[aria-busy=true], [class*="animate-spin"]')) busyAt = performance.now();
    else if (performance.now() - busyAt > 500) resolve(busyAt - start, clearInterval(timer));
  }, 10);
})`;

export interface Opened {
  firstRows: number;
  ready: number;
  /** The browser reports only tasks over 50 ms, so 0 means that there was none. */
  longestTask: number;
}

/** A fresh browser at the empty dashboard, which trusts the benchmark's key. */
export async function withDashboard<Result>(work: (page: Page, browser: Browser) => Promise<Result>): Promise<Result> {
  const signers = [{ address: toHex(nodeSigner(benchKey).address), name: "the benchmark" }];
  const dashboard = await serveDashboard(0, async () => ({ files: [], offers: [], signers, chains: [] }));
  const browser = await chromium.launch(config.use?.launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(600_000);
    await page.addInitScript(TRACK_CALLS);
    await page.goto(dashboard.url);
    await page.waitForTimeout(SETTLE_MS);
    return await work(page, browser);
  } finally {
    await browser.close();
    await dashboard.close();
  }
}

/** Chooses a file or a folder in the page, and gives milliseconds from that moment. */
export async function openInPage(page: Page, path: string): Promise<Opened> {
  // A string, because the script runner's helpers for named functions do not exist in the page.
  await page.evaluate(`
    addEventListener("change", () => performance.mark("chosen"), true);
    window.tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });`);
  await page
    .locator(statSync(path).isDirectory() ? "input[webkitdirectory]" : "input[type=file]:not([webkitdirectory])")
    .first()
    .setInputFiles(path);
  await page.waitForFunction(() => performance.getEntriesByName("afr:ready").length > 0, undefined, { polling: 200 });
  const verdict = await page.getByRole("status", { name: "Verdict" }).innerText();
  if (path.endsWith(".afr") && !/^\W*Verified/i.test(verdict))
    throw new Error(`${basename(path)} opened as: ${verdict}`);
  return page.evaluate(`{
    const at = (name) => performance.getEntriesByName(name)[0].startTime;
    const during = tasks.filter((task) => task.startTime >= at("chosen") && task.startTime <= at("afr:ready"));
    ({ firstRows: at("afr:first-rows") - at("chosen"), ready: at("afr:ready") - at("chosen"), longestTask: Math.max(0, ...during.map((task) => task.duration)) });
  }`);
}

/** The most memory that the tab's process, workers included, has held, in MB. Only Linux tells. */
export async function peakMemory(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return (Math.max(...peaks.map(Number)) * 1024) / 1e6;
}
