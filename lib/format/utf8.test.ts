import { isUtf8 as nodeIsUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isUtf8 } from "./utf8.ts";

const whole = fc.constantFrom("a", "abcd", "abcdefghi", "é", "→", "😀").map((text) => [...Buffer.from(text)]);
const broken = fc.constantFrom([0x80], [0xc3], [0xe2, 0x86], [0x92], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xff]);

test("it agrees with Node on any part of any bytes", () => {
  const pieces = fc.array(fc.oneof({ arbitrary: whole, weight: 6 }, broken), { maxLength: 12 });
  fc.assert(
    fc.property(pieces, fc.nat(4), fc.nat(4), (given, before, after) => {
      const bytes = Uint8Array.from([...Array(before).fill(0xff), ...given.flat(), ...Array(after).fill(0x80)]);
      const end = bytes.length - after;
      expect(isUtf8(bytes, before, end)).toBe(nodeIsUtf8(bytes.subarray(before, end)));
    }),
    { numRuns: 5000 },
  );
});

test("the halves of a character do not join across ASCII", () => {
  for (let gap = 1; gap < 14; gap++) {
    const bytes = Buffer.concat([Buffer.from("abc"), Buffer.of(0xc3), Buffer.alloc(gap, "x"), Buffer.of(0xa9)]);
    expect(isUtf8(bytes, 0, bytes.length)).toBe(false);
  }
});

test("a long text with no ASCII is checked to its end", () => {
  for (const length of [5459, 5460, 5461, 5462, 100_000]) {
    const bytes = Buffer.from("→".repeat(length));
    expect([isUtf8(bytes, 0, bytes.length), isUtf8(bytes, 0, bytes.length - 1)]).toEqual([true, false]);
  }
});
