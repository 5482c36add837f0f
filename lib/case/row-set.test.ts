import fc from "fast-check";
import { expect, test } from "vitest";
import { RowSet } from "./row-set.ts";

const ids = fc.uniqueArray(fc.nat(130), { maxLength: 131, size: "max" }).map((some) => some.sort((a, b) => a - b));
const setOf = (some) => RowSet.of((some.at(-1) ?? -1) + 1, some);

test("sets of different lengths combine as lists of ids do", () => {
  fc.assert(
    fc.property(ids, ids, (a, b) => {
      expect(setOf(a).size).toBe(a.length);
      expect([...setOf(a).and(setOf(b)).ids()]).toEqual(a.filter((id) => b.includes(id)));
      expect([...setOf(a).without(setOf(b)).ids()]).toEqual(a.filter((id) => !b.includes(id)));
      expect([...setOf(a).or(setOf(b)).ids()]).toEqual([...new Set([...a, ...b])].sort((x, y) => x - y));
      expect(b.filter((id) => setOf(a).has(id))).toEqual(b.filter((id) => a.includes(id)));
    }),
  );
});
