import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import config from "../playwright.config.ts";
import { root, scratchFolder, shared } from "./paths.ts";

// Without the variables of the npm script that runs the tests, as in a user's own shell.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|NODE_ENV|VITEST)/i.test(name)),
);
const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;

const SOURCES = {
  async "the tarball that a fresh clone packs"() {
    const clone = scratchFolder();
    await run(clone, "git", "clone", root, ".");
    return join(clone, (await run(clone, "npm", "pack")).trim().split("\n").at(-1));
  },
  "a git URL": async () => `git+${pathToFileURL(root)}`,
};

const PROGRAM = `
  import { openRecorder, verifyLogs, type Action } from "afr-forensics";
  const action: Action = { intent: { toolName: "ls" } };
  const recorder = await openRecorder("own.afr");
  const seq: number = recorder.record(action).seq;
  await recorder.close();
  console.log(seq, (await verifyLogs("own.afr")).status);`;

test.for(Object.keys(SOURCES))(
  "installed from %s, it imports, opens and records",
  { timeout: 900_000 },
  async (source) => {
    const project = scratchFolder();
    writeFileSync(join(project, "package.json"), '{"type": "module"}');
    await run(project, "npm", "install", "--no-audit", "--no-fund", await SOURCES[source]());
    expect(existsSync(join(project, "node_modules/next"))).toBe(false);
    const afr = join(project, "node_modules/.bin/afr");

    await run(project, afr, "import", shared("corpus/claude-code/v2.1.114-six-subagents"), "-o", "case.afr");
    expect(JSON.parse(await run(project, afr, "verify", "case.afr", "--json")).status).toBe("verified");
    const agents = await run(
      project,
      afr,
      "query",
      "case.afr",
      "--json",
      "--sql",
      "SELECT count(DISTINCT agent) AS n FROM actions",
    );
    expect(JSON.parse(agents)).toEqual([{ n: 7 }]);

    writeFileSync(join(project, "program.ts"), PROGRAM);
    await run(
      project,
      join(root, "node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "program.ts",
    );
    expect(await run(project, process.execPath, "program.js")).toMatch(/^\d+ verified/);

    const server = spawn(afr, ["open", "case.afr", "--no-browser", "--port", "0"], { cwd: project, env });
    const browser = await chromium.launch(config.use.launchOptions);
    onTestFinished(() => Promise.all([server.kill(), browser.close()]).then(() => {}));
    const page = await browser.newPage();
    await page.goto(`${await once(server.stdout, "data")}`.trim());
    await expect
      .poll(() => page.getByRole("status", { name: "Verdict" }).innerText(), { timeout: 60_000 })
      .toMatch(/^Verified/);
  },
);
