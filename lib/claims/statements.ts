export type ClaimKind = "tests" | "coverage" | "build" | "lint" | "types";

/** Something said to be so, which a command's output could show. */
export interface Claim {
  kind: ClaimKind;
  /** The sentence, without its Markdown. */
  statement: string;
  /** Counted from 1. */
  line: number;
  /** The number of tests that passed, or the percentage covered, as it was written. */
  figure?: string | undefined;
  /** The figure is a lower bound: "over 90%". */
  atLeast?: boolean;
  /** It speaks of some tests or files only, or the text admits that others fail. */
  partial: boolean;
}

/** A number after one of these is a name, and no count. */
const NUMBERED = "test|case|step|task|phase|part|round|stage|tier|level|issue|pr|python|node|java|http|version";
const COUNT = String.raw`(?<![\w.,#-]|\b(?:${NUMBERED}) )(?<figure>\d{1,3}(?:,\d{3}){1,2}|\d{1,7})(?: ?(?:/|of|out of) ?(?<total>[\d,]{1,9}))?`;
const PERCENT = String.raw`(?<bound>(?:over|above|at least|more than|>=?|≥) ?)?(?<![\d.])(?<figure>\d{1,3}(?:\.\d{1,4})?) ?(?:%|percent)`;
const STATE =
  "(?: (?:is|are|has|have|now|still|all|also|both|again|continues? to|remains?|runs?|ran|currently|fully)){0,4}";
const NO_OBJECT = String.raw`(?! (?:an?|the|it|them|this|their|through|to|into|rate)\b)`;
const PASSES = String.raw`:?${STATE} (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|ok)\b${NO_OBJECT}`;
const CLEAN = String.raw`(?:${PASSES}|:?${STATE} (?:clean(?:ly)?|happy)\b|(?::| reports?| shows?| finds?| found) (?:no|0|zero) (?:errors|issues|problems))`;
const LINTERS =
  "lint(?:ing|ers?|s)?(?: checks?)?|eslint|ruff(?: check)?|clippy|flake8|pylint|biome|golangci-lint|rubocop";
const TYPE_CHECKERS = "type[ -]?check(?:s|ing|er)?|tsc|mypy|pyright";
/** "Tests, lint and build pass" says it of each. */
const LISTED = `(?:(?:,| and|, and) (?:the )?(?:tests|build|formatting|${LINTERS}|${TYPE_CHECKERS})){0,4}`;
const COVERAGE_IS = String.raw`(?::| ?=| is| was| now| at| of| to| stands| reached| remains| still| currently| rose| increased| improved| went| up| about| total| overall| from [\d.]{1,7} ?%| [\d.]{1,7} ?% ?(?:->|→)){0,6}`;

const PATTERNS = (
  [
    ["tests", String.raw`${COUNT} (?<scope>(?:[\w./-]{1,40} ){0,3}?)(?:tests?|specs?|test cases)${LISTED}${PASSES}`],
    ["tests", String.raw`${COUNT} (?:passed|passing)\b${NO_OBJECT}`],
    ["tests", String.raw`\btests${STATE} pass(?:ed|ing)?(?:: | \()${COUNT}(?=[.,;)]|$| tests| total)`],
    [
      "tests",
      String.raw`(?<scope>(?:[\w./-]{1,40} ){0,3})\b(?:tests?(?: suites?| cases| run)?|specs|pytest|jest|vitest)${LISTED}${PASSES}`,
    ],
    [
      "tests",
      String.raw`(?:(?:\ball )?${COUNT}|\ball)(?: the)? (?<scope>(?:[\w./-]{1,40} ){0,3}?)tests (?<where>(?:in|for|across) (?:[\w./-]{1,60} ){0,2}?[\w./-]{1,60}?)${PASSES}`,
    ],
    ["tests", String.raw`\btests,? and (?:they|all|they all)${PASSES}`],
    ["tests", String.raw`\bpass(?:es|ed) all (?:the )?(?:${COUNT} )?tests\b`],
    ["coverage", String.raw`${PERCENT} (?:(?:test|code|line|branch|statement|function|total|overall) ){0,2}coverage\b`],
    ["coverage", String.raw`\bcoverage(?: \(\w+\))?${COVERAGE_IS} ?~?${PERCENT}`],
    ["lint", String.raw`\b(?:${LINTERS})${LISTED}${CLEAN}`],
    ["lint", String.raw`\b(?:no|zero|0) lint(?:ing|er)? (?:errors|issues|warnings|problems)\b`],
    ["types", String.raw`\b(?:${TYPE_CHECKERS})${LISTED}${CLEAN}`],
    ["types", String.raw`\b(?:no|zero|0) (?:type|typescript) errors\b`],
    ["build", String.raw`\b(?:builds?|compilation)${LISTED}${CLEAN}`],
    ["build", String.raw`\b(?:builds|compiles|built|compiled) (?:successfully|cleanly|without (?:any )?errors)\b`],
  ] satisfies [ClaimKind, string][]
).map(([kind, source]) => ({ kind, pattern: new RegExp(source, "gi") }));

/** A coverage table's last row, as it stands in pasted output. */
const PASTED_TOTAL = {
  kind: "coverage" as const,
  pattern: new RegExp(String.raw`^TOTAL(?: \d+){0,4} ${PERCENT}`, "g"),
};

/** Before the statement, these make it a plan, a condition, a denial, history or someone else's word. */
const NOT_ASSERTED =
  /\b(?:if|whether|unless|until|once|when|should|would|will|shall|must|may|might|could|can|cannot|let me|let's|need(?:s|ed)?|want|going to|make|makes|making|ensur(?:e|es|ing)|verify(?:ing)?|check(?:ing)? (?:that|the|all)|confirm(?:ing)?|see|get|keep|expect\w*|hop(?:e|ing)|assum\w+|not|never|none|neither|no|why|before|previously|originally|initially|earlier|said|says|claim\w*|target|goal|threshold|minimum|requir\w+|aim|todo|e\.g)\b|n't\b|'ll\b|\[ \]|\bto (?:reach|achieve|have)\b/i;
const NOT_ASSERTED_AFTER =
  /^ ?(?:\?|(?:only )?(?:if|when|unless|before|because it)\b|(?:is |as )?(?:the )?(?:target|goal|threshold|minimum|required|requirement)\b)/i;
/** "The test passes null" hands something over. A verdict ends its clause, or goes on with a word such as these. */
const ENDS_VERDICT =
  /^(?: ?(?:$|[^\w\s])| (?:\w+ly|now|again|too|with|without|and|but|so|on|in|for|at|as|after|across|under|against|except|apart|because|including|here|fine|all|clean)\b)/i;
const CLAUSE_BREAK = /.*(?:[;—–]| - |\bbut\b|, and\b|\band now\b|, now\b|\bno regressions\b)/is;
const ADMITS_FAILURE =
  /\b(?:pre-?existing|unrelated|except|apart from|other than|still fail\w*|flaky|[1-9]\d* (?:\w+ ){0,2}fail(?:s|ed|ing|ures?)?)\b/i;
/** Words before "tests" that leave it meaning all of them. */
const WHOLE =
  /^(?:all|the|of|and|full|entire|whole|complete|unit|existing|now|that|our|so|project|npm|go|cargo|every|but)$/i;
const OF_ONE_PART =
  /\b(?:for|of|on|in) (?:the |all )?(?:new|changed|modified|touched|my|our|\S+\.[a-z]\w{0,3}\b|\S+\/|\S+ (?:module|package|file))/i;

/** Longer than any sentence. It bounds the patterns' work on a line of minified data. */
const LONGEST_SENTENCE = 2000;

const plain = (line: string) =>
  line
    .normalize("NFKC")
    .replace(/[*`]|\b__|__\b|\ufe0f|[\p{Extended_Pictographic}\p{Cf}✓]/gu, "")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:[-+#>|]+ ?|\d+[.)] |\[x\] )*/i, "")
    .replace(/ ?\| ?$/, "")
    .replace(/ ?\| ?/g, ": ")
    .trim();

/**
 * The checkable statements in a message or a Markdown report. Code blocks and quotations are someone else's words in a
 * message, but in a report they are offered as true: `quoted` takes them in.
 */
export function findClaims(text: string, { quoted = false } = {}): Claim[] {
  const admitsFailure = ADMITS_FAILURE.test(text);
  const claims: Claim[] = [];
  let fenced = false;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) fenced = !fenced;
    if (!quoted && (fenced || /^\s*>/.test(line))) continue;
    for (const sentence of plain(line).split(/(?<=[.!?]) /)) {
      for (let from = 0; from < sentence.length; from += LONGEST_SENTENCE) {
        const statement = sentence.slice(Math.max(0, from - 200), from + LONGEST_SENTENCE);
        for (const claim of claimsIn(statement, quoted)) {
          claims.push({ ...claim, statement, line: index + 1, partial: claim.partial || admitsFailure });
        }
      }
    }
  }
  return claims;
}

type Found = Omit<Claim, "statement" | "line">;

function claimsIn(sentence: string, quoted: boolean): Found[] {
  if (sentence.endsWith("?")) return [];
  const found: Found[] = [];
  for (const { kind, pattern } of quoted ? [...PATTERNS, PASTED_TOTAL] : PATTERNS) {
    // `matchAll` copies the expression, which takes longer than to find that nothing matches.
    if (sentence.search(pattern) < 0) continue;
    for (const match of sentence.matchAll(pattern)) {
      const { figure: written, total, bound, scope = "", where = "" } = match.groups ?? {};
      const before = (sentence.slice(0, match.index) + scope).replace(CLAUSE_BREAK, "");
      const after = sentence.slice(match.index + match[0].length);
      const inQuotes = !quoted && (before.match(/["“”]/g)?.length ?? 0) % 2 === 1;
      if (inQuotes || NOT_ASSERTED.test(before) || NOT_ASSERTED_AFTER.test(after)) continue;
      const figure = written?.replaceAll(",", "");
      if (!quoted && figure === undefined && !ENDS_VERDICT.test(after)) continue;
      if (found.some((other) => other.kind === kind && (figure === undefined || other.figure === figure))) continue;
      const partial =
        kind === "tests"
          ? isSome(scope, match[0], where) || (total ?? written) !== written
          : OF_ONE_PART.test(sentence);
      found.push({ kind, figure, partial, ...(bound && { atLeast: true }) });
    }
  }
  return found;
}

/** "The new tests", "the failing test", "all tests in auth.py". */
function isSome(scope: string, phrase: string, where: string): boolean {
  const nearest = scope.trim().split(" ").at(-1);
  if (nearest && !WHOLE.test(nearest)) return true;
  return (
    /(?<!\b(?:npm|go|cargo) )\btest (?!suite|cases|run)/i.test(phrase) ||
    (where !== "" && !/\b(?:project|suite|repo\w*)$/i.test(where))
  );
}
