import fc from "fast-check";
import { expect, test } from "vitest";
import { AfrError } from "../format/error.ts";
import { addCondition, is, rangeOf, searchTerms, withRange } from "./filter.ts";
import { formatFilter } from "./filter-format.ts";
import { parseFilter } from "./filter-parse.ts";

test.each([
  ["", ""],
  ["tool:bash policy is deny", "tool = bash and verdict = DENY"],
  ["TOOL == 'it''s' AND NOT failed", `tool = "it's" and failed != true`],
  ["intent.toolName <> bash || policyEvaluation.verdict IS NULL", "tool != bash or verdict is not recorded"],
  ["intent.toolArguments.files[0]['a b'] ~ x", 'arguments.files[0]["a b"] contains x'],
  [
    "approval is not null && env not in (a, null, 'null')",
    'approval is recorded and environment not in (a, null, "null")',
  ],
  ["a or b c", '"a" or ("b" and "c")'],
  ["error https://x.example/a", '"error" and "https://x.example/a"'],
  ["command not like 'rm _%'", 'command not matches "(?s)^rm ..*$"'],
  ["seq between 2 and 5", "seq >= 2 and seq <= 5"],
  [String.raw`cwd = "C:\Users" or cwd = 'C:\new'`, String.raw`cwd = "C:\\Users" or cwd = "C:\\new"`],
  ["followed within 1 min by failed with same agent", "followed within 1 minutes by (failed = true) with same (agent)"],
  ["delegated by planner downstream of seq = 4", "delegated by planner and downstream of (seq = 4)"],
])("%s reads as %s", (text, canonical) => {
  expect(formatFilter(parseFilter(text))).toBe(canonical);
});

test.each([
  ["tool = a and verdic = DENY", /no field "verdic". Did you mean verdict.*Character 14/],
  ["verdict = denied", /ALLOW, DENY or ESCALATE, not "denied"/],
  ["time > 01/02/2027", /ISO 8601/],
  ["seq contains 4", /does not suit seq/],
  ["tool.x = 4", /not JSON/],
  ["tool = 'bash", /quote to be closed.*Character 8/],
  ["(tool = a", /closing bracket/],
  ["tool = a)", /closes nothing/],
  ["tool = a and", /Expected a condition/],
  ["(".repeat(5000), /at most 32 levels/],
  ["a ".repeat(5000), /at most 500 parts/],
])("the mistake in filter %# is named", (text, message) => {
  expect(() => parseFilter(text)).toThrow(message);
});

test("any text is refused clearly, or reads as a filter whose own text reads the same", () => {
  const word = fc.constantFrom(
    ..."tool arguments seq time . [ ] 0 ( ) , ' \" \\ = != < : ~ and or not in is null recorded contains changed x".split(
      " ",
    ),
    ...[" ", " ", " ", "followed by", "with same", "delegated by", "\0", "\ud800"],
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), (words) => {
      let filter;
      try {
        filter = parseFilter(words.join(""));
      } catch (error) {
        return error instanceof AfrError;
      }
      expect(parseFilter(formatFilter(filter))).toEqual(filter);
    }),
    { numRuns: 20_000 },
  );
});

test("a range replaces the last one, and a condition is added once", () => {
  const brushed = withRange(withRange(parseFilter("rm not sudo"), "time", { from: 0, to: 5 }), "time", {
    from: 1000,
    to: 2000,
  });
  expect(rangeOf(parseFilter(formatFilter(brushed)), "time")).toEqual({ from: 1000, to: 2000 });
  expect(searchTerms(brushed)).toEqual(["rm"]);
  const added = addCondition(addCondition(withRange(brushed, "time"), is("seq", 4)), is("seq", 4));
  expect(formatFilter(added)).toBe('"rm" and not "sudo" and seq = 4');
});
