import fc from "fast-check";
import { and, compare, is, not, or, search } from "../lib/query/filter.ts";

// Events and filters are drawn from the same few pieces, so that most filters match some events and not others.

const PIECES = [
  ...["rm", "RM", "npm", "pm", "é", "É", "Σ", "ς", "😀", "null", "and", " ", "x", "NaN", "K", "\u212a"],
  ...["'", "''", '"', "\\", "\\\\", "\\n", "\\u0000", "\n", "\t", "\r", "\0", "\u001f", "\u202e", "\u2028"],
  ...["%", "%22", "_", "+", ".*", "$", "$\u007bx}", "(", ")", ",", "}", "]", '":"', "'; DROP TABLE events; --"],
];

const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
/** Long values are stored in blobs. */
const content = fc.oneof(
  { weight: 4, arbitrary: text },
  { weight: 1, arbitrary: text.map((end) => "z".repeat(600) + end) },
);
const key = fc.constantFrom("a", "b", "a.b", 'q"\\', "é\n");
const name = fc.constantFrom("main", "worker", "o'neil", 'w\\"\0');
const hash = fc.constantFrom("ab", "cd", "ef").map((pair) => pair.repeat(32));
const START = Date.UTC(2027, 0, 1);
const time = fc.integer({ min: 0, max: 30 }).map((step) => START + step * 20_000);
const small = fc.integer({ min: -1, max: 3 });

const { object: json } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(content, text, small, fc.constantFrom(null, true, 1.5, 2n ** 70n)),
    tie("object"),
    fc.array(tie("value"), { maxLength: 3 }),
  ),
  object: fc.dictionary(key, tie("value"), { minKeys: 1, maxKeys: 4, noNullPrototype: true }),
}));

const some = (shape, requiredKeys = []) => fc.record(shape, { requiredKeys, noNullPrototype: true });
const filled = (shape) => some(shape, Object.keys(shape).slice(0, 1));

const common = {
  agentId: name,
  sessionId: fc.constantFrom("s1", "s2"),
  delegationProvenance: filled({ delegatingAgentId: name }),
  contextProvenance: filled({
    environment: fc.constantFrom("staging", "production"),
    retrievalSourceHashes: fc.array(hash, { maxLength: 2 }),
  }),
};

export const randomEvent = fc.oneof(
  {
    weight: 5,
    arbitrary: some(
      {
        ...common,
        intent: filled({
          toolName: fc.constantFrom("bash", "read", "it's"),
          toolArguments: fc.oneof(json, json, content),
        }),
        policyEvaluation: filled({ verdict: fc.constantFrom("ALLOW", "DENY", "ESCALATE"), ruleId: text }),
        execution: filled({ dispatchedAt: time, dispatchedCommand: content }),
        effects: filled({ exitCode: small, failed: fc.boolean(), output: fc.oneof(json, content) }),
      },
      ["intent", "execution"],
    ),
  },
  {
    weight: 1,
    arbitrary: some(
      { ...common, message: fc.record({ from: fc.constantFrom("human", "agent"), text: content, timestamp: time }) },
      ["message"],
    ),
  },
);

const oneOf = (field, value) =>
  fc.array(fc.option(value), { minLength: 1, maxLength: 3 }).map((values) => is(field, ...values));
const ordering = fc.constantFrom("=", "<", "<=", ">", ">=");
const textual = fc.constantFrom("=", "contains", "starts with", "ends with");
const made = (field, operator, value) => fc.tuple(field, operator, value).map((parts) => compare(...parts));
const path = fc.array(fc.oneof(key, key, fc.nat(2)), { minLength: 1, maxLength: 3, size: "xsmall" });
const pattern = fc.constantFrom("^rm", "m$", "r.", "[é%]", "^.$", "(npm|x)+");
const textField = fc.constantFrom("rule", "command", "text", "output", "arguments");
const jsonField = fc.constantFrom("arguments", "output");

const comparison = fc.oneof(
  oneOf("verdict", fc.constantFrom("ALLOW", "DENY", "ESCALATE")),
  oneOf("agent", name),
  oneOf("tool", fc.constantFrom("bash", "it's")),
  oneOf("failed", fc.boolean()),
  oneOf("output", text),
  oneOf(
    "retrieval_hashes",
    hash.map((digits) => `0x${digits}`),
  ),
  made(fc.constant("retrieval_hashes"), fc.constant("starts with"), fc.constantFrom("0x", "0xa", "0xcdc", "ab")),
  made(fc.constantFrom("agent", "tool"), textual, fc.oneof(name, text)),
  made(fc.constantFrom("exit_code", "seq", "log"), ordering, small),
  made(
    fc.constant("time"),
    ordering,
    time.map((at) => new Date(at).toISOString()),
  ),
  made(textField, textual, text),
  made(textField, fc.constant("matches"), pattern),
  text.map(search),
  fc.tuple(text, text).map((texts) => or(...texts.map(search))),
  fc
    .tuple(textField, text, text)
    .map(([field, ...texts]) => or(...texts.map((each) => compare(field, "contains", each)))),
  ...[
    made(jsonField, textual, text),
    made(jsonField, ordering, small),
    made(jsonField, fc.constant("matches"), pattern),
    made(jsonField, fc.constant("="), fc.constantFrom(null, "true", String(2n ** 70n))),
  ].map((whole) => fc.tuple(whole, path).map(([condition, steps]) => ({ ...condition, path: steps }))),
);

const same = fc.subarray(["session", "agent", "tool", "command"]);
const within = fc.record({
  count: fc.integer({ min: 1, max: 3 }),
  unit: fc.constantFrom("events", "seconds", "minutes"),
});

export const { filter: randomFilter } = fc.letrec((tie) => ({
  members: fc.array(tie("filter"), { minLength: 2, maxLength: 3 }),
  filter: fc.oneof(
    { maxDepth: 3 },
    { weight: 10, arbitrary: comparison },
    { weight: 3, arbitrary: tie("members").map((members) => and(...members)) },
    { weight: 2, arbitrary: tie("members").map((members) => or(...members)) },
    { weight: 2, arbitrary: tie("filter").map(not) },
    {
      weight: 2,
      arbitrary: some({ type: fc.constantFrom("followed", "preceded"), of: tie("filter"), within, same }, [
        "type",
        "of",
        "same",
      ]),
    },
    {
      weight: 1,
      arbitrary: fc.oneof(
        name.map((agent) => ({ type: "delegated", agent })),
        same.map((fields) => ({ type: "changed", fields: ["environment", "exit_code", "command"], same: fields })),
      ),
    },
  ),
}));
