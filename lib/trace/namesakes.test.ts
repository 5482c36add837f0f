import fc from "fast-check";
import { expect, test } from "vitest";
import { Namesakes } from "./namesakes.ts";

const stint = fc.record({
  thread: fc.record({ logs: fc.tuple(fc.nat(2)) }),
  session: fc.constantFrom("a", "b", null),
  first: fc.nat(40),
  eligible: fc.boolean(),
});

test("the nearest is of the same log, then the same session, then the last to begin before", () => {
  fc.assert(
    fc.property(fc.uniqueArray(stint, { selector: ({ first }) => first }), stint, (others, to) => {
      const score = ({ thread, session, first }) =>
        400 * (thread.logs[0] === to.thread.logs[0]) +
        200 * (session === to.session) +
        (first < to.first ? 1 + first : -first);
      const [best] = others.filter(({ eligible }) => eligible).sort((a, b) => score(b) - score(a));
      const namesakes = new Namesakes(others.map((other) => ({ item: other, stint: other, began: other.first })));
      expect(namesakes.nearest(to, ({ eligible }) => eligible)).toBe(best);
    }),
    { numRuns: 500 },
  );
});
