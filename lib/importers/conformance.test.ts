import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { vector } from "../../test/paths.ts";
import { SAMPLES, STORY } from "../../test/transcript-samples.ts";
import { filesOf, imported, jsonLines } from "../../test/transcripts.ts";
import { FIELDS } from "../format/fields.ts";
import { IMPORTERS } from "./formats.ts";
import { FORMAT_NAMES } from "./names.ts";

const textOf = (sample) => (Array.isArray(sample) ? jsonLines(sample) : JSON.stringify(sample, null, 2));
const withoutSources = ({ events }) => events.map(({ source: _, ...event }) => event);

function columnOf(action, column) {
  const { section, name } = FIELDS.find((field) => field.column === (column === "time" ? "dispatched_at" : column));
  return (section ? action[section] : action)?.[name];
}

test("every importer has a name and a sample", () => {
  const formats = IMPORTERS.map(({ format }) => format).sort();
  expect(Object.keys(FORMAT_NAMES).sort()).toEqual(formats);
  // The kernel's records hold no messages, and have tests of their own.
  expect([...Object.keys(SAMPLES), "kernel-json"].sort()).toEqual(formats);
});

describe.each(Object.entries(SAMPLES))("%s", (format, sample) => {
  const text = textOf(sample);
  const clean = imported({ run: text });

  test("is known by its content, and tells the story", async () => {
    const { sources, actions, said, report } = await clean;
    expect(sources).toMatchObject([{ file: "run", format, bytes: text.length }]);
    expect(said.filter(([from]) => from === "human")).toEqual([["human", STORY.task]]);
    expect(actions.map(({ execution }) => execution.dispatchedCommand)).toEqual(STORY.commands);
    for (const [i, { effects }] of actions.entries()) expect(effects.output).toContain(STORY.outputs[i]);
    const silent = format === "chat" || report.formats[0].cannotSupply.includes("failed");
    expect(actions.map(({ effects }) => effects.failed)).toEqual(silent ? [undefined, undefined] : [false, true]);
    expect(report.remarks.filter(({ kind }) => kind !== "routine")).toEqual([]);
  });

  test("invents nothing", async () => {
    const { actions, report, events } = await clean;
    for (const action of actions) {
      for (const column of [...report.formats[0].cannotSupply, "approval", "verdict", "concurrency_group"]) {
        expect(columnOf(action, column), column).toBeUndefined();
      }
    }
    expect(JSON.stringify(events)).not.toContain("THE ANSWER");
  });

  test("each call's source leads to it", async () => {
    for (const { source, execution } of (await clean).actions) {
      const row = source.line ? sample[source.line - 1] : sample;
      const found = (source.pointer ?? "")
        .split("/")
        .slice(1)
        .reduce((value, key) => value[key], row);
      expect(JSON.stringify(found)).toContain(execution.dispatchedCommand);
    }
  });

  test("reads the same however the file was saved", async () => {
    const savings = [
      `\ufeff${text}`,
      text.replaceAll("\n", "\r\n"),
      `\n\n${text.replaceAll("\n", " \n\n")}`,
      text.trimEnd(),
      gzipSync(text),
      JSON.stringify(sample),
      JSON.stringify(sample, null, "\t"),
      [sample]
        .flat()
        .map((row) => JSON.stringify(row, null, 2))
        .join("\n"),
    ];
    for (const saved of savings)
      expect(withoutSources(await imported({ run: saved }))).toEqual(withoutSources(await clean));
  });

  test("reads the same wherever the chunks end", async () => {
    const [file] = filesOf({ run: text.replace(STORY.task, "Räum auf ✓ 🧹") });
    // The first read is the one by which a small file is recognised.
    let reads = 0;
    const trickle = { ...file, read: (offset, length) => file.read(offset, reads++ === 0 ? length : 7) };
    expect((await imported([trickle])).events).toEqual((await imported([file])).events);
  });

  test("counts a file given twice once", async () => {
    const twice = await imported({ "a/run": text, "b/run.gz": gzipSync(text) });
    expect(twice.events).toHaveLength((await clean).events.length);
  });

  test("gives the same events after a trip through event lines", async () => {
    const { events } = await clean;
    expect((await imported({ again: events })).events).toEqual(events);
  });
});

describe("no input crashes an importer", () => {
  const kernel = readFileSync(vector("kernel-json/intact.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const samples = [...Object.values(SAMPLES), kernel.slice(0, 6)];
  const placesIn = (value) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, null, "", -1, 1e300, 2n ** 70n, "__proto__", "\ud800", [null], [[]], { toString: 1 }),
  );
  const accounted = ({ report, events, refusals }) => {
    expect(report.actions + report.messages).toBe(events.length);
    for (const { message } of refusals) expect(message).toMatch(/The formats read are/);
  };

  test("with values swapped for any others", async () => {
    const changes = fc.array(fc.tuple(fc.nat(), odd), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(fc.constantFrom(...samples), changes, async (sample, swaps) => {
      const copy = structuredClone(sample);
      const places = placesIn(copy);
      for (const [n, value] of swaps) Reflect.set(...places[n % places.length], value);
      accounted(await imported({ changed: copy, original: sample }));
    });
    await fc.assert(property, { numRuns: Number(process.env.AFR_FUZZ_RUNS ?? 600) });
  });

  test("with bytes changed and the end cut off", async () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
    const property = fc.asyncProperty(fc.constantFrom(...samples), edits, fc.nat(300), async (sample, changes, cut) => {
      const bytes = new TextEncoder().encode(textOf(sample));
      for (const [n, byte] of changes) bytes[n % bytes.length] = byte;
      accounted(await imported({ damaged: bytes.subarray(0, bytes.length - cut) }));
    });
    await fc.assert(property, { numRuns: 300 });
  });
});
