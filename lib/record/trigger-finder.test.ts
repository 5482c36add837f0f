import fc from "fast-check";
import { expect, test } from "vitest";
import { TriggerFinder } from "./trigger-finder.ts";

const TRIGGERS = ["key", "eyJ", "://", "sk-", "token", "kekey", "-BEGIN"];
const finder = new TriggerFinder(TRIGGERS);
const all = (text) => [...finder.all(text)];

const naive = (text) =>
  Array.from({ length: text.length }, (_, at) =>
    TRIGGERS.filter((trigger) => new RegExp(`^${trigger}`, "i").test(text.slice(at, at + 6))).map((trigger) => ({
      trigger,
      at,
    })),
  ).flat();

test("every trigger is found at its place, whatever stands around it", () => {
  const piece = fc.constantFrom(
    ...TRIGGERS,
    "KEY",
    "Token",
    "ke",
    "k",
    "J",
    " ",
    "/",
    "é",
    "→",
    "😀",
    "\ud800",
    "\ufeff",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      expect(all(pieces.join(""))).toEqual(naive(pieces.join("")));
    }),
    { numRuns: 1000 },
  );
});

test("what an earlier, longer text left in the buffer is not found", () => {
  all("a token");
  expect(all("a toke")).toEqual([]);
});

test("a trigger is found at the end of a text of any size", () => {
  expect(all(`${"→".repeat(1e6)}KEY`)).toEqual([{ trigger: "key", at: 1e6 }]);
});

test("a trigger that lies across two pieces is found once", () => {
  for (let at = 2 ** 18 - 6; at <= 2 ** 18 + 1; at++)
    expect(all(`é${" ".repeat(at - 1)}token${" ".repeat(99)}`)).toEqual([{ trigger: "token", at }]);
});
