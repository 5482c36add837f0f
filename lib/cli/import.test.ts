import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { afr, afrPath } from "../../test/cli.ts";
import { readEvents } from "../../test/logs.ts";
import { scratchFolder } from "../../test/paths.ts";
import { SAMPLES } from "../../test/transcript-samples.ts";
import { jsonLines } from "../../test/transcripts.ts";

const cwd = scratchFolder();
const run = (line, input = "") => afr(line.split(" "), { cwd, input });
const read = (name) => readFileSync(join(cwd, name));
const secret = `ghp_${"a1B2".repeat(9)}`;
const leak = jsonLines([{ intent: { toolName: "bash", toolArguments: { command: `echo ${secret}` } } }]);

mkdirSync(join(cwd, "runs"));
writeFileSync(join(cwd, "runs/claude.jsonl"), `${jsonLines(SAMPLES["claude-code"])}{"type":"us`);
writeFileSync(join(cwd, "runs/codex.gz"), gzipSync(jsonLines(SAMPLES.codex)));
writeFileSync(join(cwd, "runs/notes\x1b[2J.txt"), "hello");

test("seals a mixed folder, and says what it read, skipped and cannot know", async () => {
  const { code, stdout } = await run("import runs -o a.afr --environment production");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Read 4 calls \(2 failed\) and 2 messages, from 2 files\./);
  for (const part of ["It cannot supply: who approved", "half-written row (at runs/claude.jsonl:7)", "notes⟨U+001B⟩"]) {
    expect(stdout).toContain(part);
  }
  expect((await run("verify a.afr")).stdout).toMatch(/verified.*proves nothing from before/s);
  expect((await readEvents(read("a.afr"))).every((event) => event.contextProvenance.environment === "production")).toBe(
    true,
  );
});

test("never overwrites, and leaves no log when it fails", async () => {
  writeFileSync(join(cwd, "mine.afr"), "mine");
  expect(await run("import runs -o mine.afr")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/already exists/),
  });
  expect(read("mine.afr").toString()).toBe("mine");

  const long = jsonLines(Array.from({ length: 30_000 }, (_, i) => ({ intent: { toolName: `${Math.sin(i)}` } })));
  writeFileSync(join(cwd, "cut.gz"), gzipSync(long).subarray(0, -100));
  for (const [paths, why] of [
    ["runs cut.gz", /cut.gz cannot be unpacked/],
    ["runs mine.afr", /The formats read/],
    ["-", /is empty/],
  ]) {
    expect(await run(`import ${paths} -o none.afr`)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(why),
    });
    expect(existsSync(join(cwd, "none.afr"))).toBe(false);
  }
});

test("reads standard input, and masks unless told not to", async () => {
  expect((await run("import - -o masked.afr --json", leak)).json()).toMatchObject({
    actions: 1,
    masked: 1,
    sources: [{ format: "events" }],
  });
  await run("import - -o plain.afr --no-mask", leak);
  expect([read("masked.afr").includes(secret), read("plain.afr").includes(secret)]).toEqual([false, true]);
});

test("--encrypt leaves nothing readable, the report included", async () => {
  expect((await run("import runs - -o locked.afr --encrypt", leak)).code).toBe(0);
  for (const text of ["old.csv", "claude.jsonl", "echo"]) expect(read("locked.afr").includes(text)).toBe(false);
  expect((await run("verify locked.afr")).code).toBe(0);
});

test("export and import again gives the same events", async () => {
  await run("import runs -o first.afr");
  const exported = (await run("export first.afr --format jsonl")).stdout;
  await run("import - -o second.afr", exported);
  expect(await readEvents(read("second.afr"))).toEqual(await readEvents(read("first.afr")));
});

test("Ctrl-C stops an import that has nothing to write yet, and leaves no log", async () => {
  const [input, output] = [join(cwd, "blank.jsonl"), join(cwd, "stopped.afr")];
  writeFileSync(input, Buffer.concat([Buffer.from('{"intent":{"toolName":"t"}}\n'), Buffer.alloc(100 << 20, " \n")]));
  const child = spawn(process.execPath, [afrPath, "import", input, "-o", output]);
  await expect.poll(() => existsSync(output), { timeout: 30_000 }).toBe(true);
  child.kill("SIGINT");
  expect(await text(child.stderr)).toContain("Interrupted");
  expect(existsSync(output)).toBe(false);
});
