// The shapes of credentials, and one pass that finds them. No pattern can backtrack over more than a bounded stretch.

import { TriggerFinder } from "./trigger-finder.ts";

/** Making an expression takes longer than most texts take to scan, and a hook meets few of them. */
function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}

interface Shape {
  /** A match starts `lead` characters before one of these, in any letter case. None is the start of another. */
  triggers: string[];
  lead?: number;
  /** Its one group is the secret, and ends the match. */
  pattern: () => RegExp;
}

const shape = (triggers: string, source: string, flags = ""): Shape => ({
  triggers: triggers.split(" "),
  pattern: lazyPattern(source, `y${flags}`),
});

/** Prefixes that issuers put on their keys so that scanners can find them, each with what follows it. */
const ISSUED_KEYS: [prefixes: string, rest: string][] = [
  ["sk-", String.raw`(?=[\w-]{0,80}[A-Z\d]|[a-z]{20})[\w-]{20,}`],
  ["sk_live_ sk_test_ rk_live_ rk_test_", String.raw`\w{16,}`],
  ["ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", String.raw`\w{20,}`],
  ["glpat- gldt- glrt-", String.raw`[\w.-]{19,}\w`],
  ["xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", String.raw`[\w-]{10,}`],
  ["AKIA ASIA", String.raw`[A-Z\d]{16}\b`],
  ["AIza GOCSPX- dckr_pat_ ya29. hvs.", String.raw`[\w-]{20,}`],
  ["npm_ hf_ gsk_ r8_ whsec_ shpat_ dop_v1_ lin_api_ xai- pplx-", String.raw`[A-Za-z\d]{30,}`],
  ["pypi-", String.raw`AgE[\w-]{40,}`],
  ["SG.", String.raw`[\w-]{16,32}\.[\w-]{30,}`],
  ["AGE-SECRET-KEY-", String.raw`1[A-Z\d]{50,}`],
  ["afr-key1:", String.raw`[a-z]+:[\da-f:]{64,}`],
];

/** Text often holds JSON, a URL or a terminal's colours, where what parts two words ends in a letter or a digit. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m))`;

const API_KEYS = ISSUED_KEYS.map(([prefixes, rest]) =>
  shape(prefixes, `${WORD_START}((?:${prefixes.replaceAll(".", "\\.").replaceAll(" ", "|")})${rest})`),
);

const WEB_TOKEN = shape("eyJ", String.raw`${WORD_START}(?<![_-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]{7,}[\w-])`);

// Output is often cut short, so the end line may be missing. Tools also put line numbers before each line.
const KEY_LINES = String.raw`(?:(?:\\[nr]|[\s\d→|:]){1,24}[A-Za-z\d+/=]{16,})`;
const PRIVATE_KEY: Shape = {
  ...shape(
    "-BEGIN",
    String.raw`(-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){16,20000}-----END [A-Z\d ]{0,50}-----|${KEY_LINES}{1,400}))`,
  ),
  lead: 4,
};

const NAMES = "passw passp secret token key";
const NAME =
  "(?:pass(?:word|wd|phrase)|secret|token|(?<=(?:api|access|secret|private|signing|payer|master|account)[_-]?)key)";
/** A cursor into a list is named like a credential, and is none. */
const OWN_NAME = `(?<!(?:page|next|continuation|progress)[_-]?)${NAME}`;
const QUOTE = String.raw`\\{0,3}["']`;
/** Not a variable, a placeholder, a signed token of ours or an earlier mask. */
const LITERAL = String.raw`(?![$<{%*[]|afr1\.)`;
const BARE = String.raw`[^\s"'\\&;,()<>{}\x60]`;
const BEARER = "[\\w.~+/=-]";
const VALUE = "[\\w+/!@#%^=-]";
const VALUE_END = String.raw`(?!${VALUE}|[([]|\.\w)`;
const IS = String.raw`(?: {0,4}[:=] {0,4}|(?<=--[\w-]{5,30}) )`;

const SHAPES: Shape[] = [
  PRIVATE_KEY,
  ...API_KEYS,
  WEB_TOKEN,
  shape("hooks.slack", String.raw`hooks\.slack\.com/services/\w{5,20}/\w{5,20}/(\w{16,})`),
  shape(
    "authorization",
    `authorization(?:${QUOTE})? {0,4}[:=] {0,4}(?:${QUOTE})?(?:bearer|basic|token) {1,4}(${BEARER}{6,})`,
    "i",
  ),
  shape("bearer", String.raw`bearer {1,4}((?=${BEARER}{0,40}\d)${BEARER}{12,}|${BEARER}{24,})`, "i"),
  shape(
    "://",
    String.raw`://[^\s/:@"]{0,200}:(?!\$[{A-Z]|[<{[*])(?!\d+[/?#])([^\s/"]{1,200}|[^\s"@]{1,200})(?=@[\w[])`,
  ),
  shape("curl", String.raw`curl [^\n|;]{0,200}?(?:-u|--user) ["']?[^\s:"']{1,100}:${LITERAL}(${BARE}{3,})`),
  // A name says that a secret follows. Source code gives variables the same names, so the value must look like a literal.
  shape(
    NAMES,
    String.raw`${OWN_NAME}(?:${QUOTE})? {0,4}[:=] {0,4}${QUOTE}${LITERAL}([^\s"'\\]{6,4096})(?=${QUOTE})`,
    "i",
  ),
  shape(NAMES, `${NAME.toUpperCase()}=${LITERAL}(${BARE}{4,})`),
  shape(NAMES, String.raw`(?<=(?:--|[?&;])[\w-]{0,24})${OWN_NAME}=${LITERAL}(${BARE}{4,})`, "i"),
  shape(NAMES, String.raw`${OWN_NAME}${IS}(?=${VALUE}{0,40}\d${VALUE}{0,40}\d)(${VALUE}{16,4096})${VALUE_END}`, "i"),
  shape(
    "passw passp",
    String.raw`pass(?:word|wd|phrase)${IS}(?!Uint8)(?=${VALUE}{0,40}\d)(${VALUE}{6,200})${VALUE_END}`,
    "i",
  ),
];

const SHAPES_BY_TRIGGER = new Map<string, Shape[]>();
for (const shape of SHAPES)
  for (const trigger of shape.triggers)
    if (!SHAPES_BY_TRIGGER.get(trigger)?.push(shape)) SHAPES_BY_TRIGGER.set(trigger, [shape]);

const TRIGGERS = new TriggerFinder([...SHAPES_BY_TRIGGER.keys()]);

/** Without one, a text is no credential, holds none, and names none. */
export function hasTrigger(text: string): boolean {
  const [first] = TRIGGERS.all(text);
  return first !== undefined;
}

/** Replaces each credential in `text`. */
export function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  let result = "";
  let copied = 0;
  for (const next of TRIGGERS.all(text)) {
    if (next.at < copied) continue;
    for (const shape of SHAPES_BY_TRIGGER.get(next.trigger) as Shape[]) {
      const pattern = shape.pattern();
      pattern.lastIndex = Math.max(copied, next.at - (shape.lead ?? 0));
      const secret = pattern.exec(text)?.[1];
      if (secret === undefined) continue;
      // Read first, because `replacement` may use the same expression.
      const end = pattern.lastIndex;
      result += text.slice(copied, end - secret.length) + replacement(secret);
      copied = end;
      break;
    }
  }
  return copied === 0 ? text : result + text.slice(copied);
}

/** By the secret alone, so that its mask is the same wherever it was found. */
export function kindOf(secret: string): string {
  const is = ({ pattern }: Shape) => {
    pattern().lastIndex = 0;
    return pattern().test(secret);
  };
  return is(PRIVATE_KEY) ? "private-key" : API_KEYS.some(is) ? "api-key" : is(WEB_TOKEN) ? "token" : "secret";
}

const SECRET_KEY = lazyPattern(`(?:${OWN_NAME}|(authorization))$`, "i");
const SECRET_VALUE = lazyPattern(String.raw`^${LITERAL}(\S{6,})$`, "");
const CREDENTIALS = lazyPattern(String.raw`^(?:(?:bearer|basic|token) +|(?=\S*\d))${LITERAL}(\S{6,})$`, "i");

/** The secret that ends an object's value, if its key says that there is one and it is no prose or placeholder. */
export function secretUnder(key: string, value: string): string | undefined {
  const named = hasTrigger(key) && SECRET_KEY().exec(key);
  return named ? (named[1] ? CREDENTIALS : SECRET_VALUE)().exec(value)?.[1] : undefined;
}
