import type { Case } from "../case/case.ts";
import { assignmentsOf } from "./assignments.ts";
import { structuralLinksFrom } from "./case-links.ts";
import { type Edge, edgeOfCause, edgeOfLink, type Gap, type Link, matchOf } from "./edge.ts";
import { fileLinksAround } from "./files.ts";
import { delegationInto } from "./handover.ts";
import { cluesIn, DISTINCTIVE } from "./infer/clues.ts";
import type { Cause } from "./infer/score.ts";
import { isExplainable, type Subject, subjectOf } from "./infer/subject.ts";
import { conversationAround } from "./infer/window.ts";
import { keyOf, Wording, wordsOf } from "./infer/wording.ts";
import { retrievalLinks, upstreamLinks } from "./recorded.ts";
import { rowsById, type TraceRow } from "./rows.ts";
import { senderLinks } from "./senders.ts";

// One step from an event, in either direction, found without reading the rest of the case.

/** Of one kind, out of one row. A graph could not show more. */
const MOST_LINKS = 200;

/** The longest word of each clue that could be told from chance, the targets' first. */
function searchWords(clues: Subject["clues"]): string[] {
  const telling = clues.filter(({ role, strength }) => role === "target" || strength >= DISTINCTIVE);
  const longest = telling.flatMap(({ text }) => {
    const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const weight = (word: string) => word.length * (/\d/.test(word) ? 2 : 1);
    return words.sort((a, b) => weight(b) - weight(a)).slice(0, 2);
  });
  return [...new Set(longest)].filter((word) => word.length > 2);
}

/** What in the conversation before `at` explains the subject. */
export async function causesAt(open: Case, subject: Subject, at: TraceRow): Promise<Cause[]> {
  const conversation = await conversationAround(open, at, "before", () => [
    ...subject.verbs.slice(0, 1),
    ...searchWords(subject.clues),
  ]);
  return conversation.causes(subject, at);
}

/** The links into these rows that need no comparing of text. */
export async function linksInto(open: Case, rows: readonly TraceRow[]): Promise<{ edges: Edge[]; gaps: Gap[] }> {
  const assignments = await assignmentsOf(open);
  const having = (key: "cites" | "retrieves") => ({ into: rows.filter((row) => row[key]).map(({ id }) => id) });
  const found = [await upstreamLinks(open, having("cites")), ...rows.map((row) => delegationInto(assignments, row))];
  const links = [
    ...found.flatMap((each) => each.links),
    ...(await retrievalLinks(open, having("retrieves"))),
    ...(await fileLinksAround(open, rows, "before", MOST_LINKS)),
    ...(await senderLinks(open, rows)),
  ];
  return { edges: await withMatches(open, links), gaps: found.flatMap(({ gaps }) => gaps) };
}

export async function edgesInto(open: Case, row: TraceRow): Promise<{ edges: Edge[]; gaps: Gap[] }> {
  const { edges, gaps } = await linksInto(open, [row]);
  if (!isExplainable(row)) return { edges, gaps };
  const subject = subjectOf(row);
  const inferred = (await causesAt(open, subject, row)).map((cause) => edgeOfCause(cause, subject, row.id));
  return { edges: [...edges, ...inferred], gaps };
}

/** An inferred edge out of a row is one that tracing its target would find, so both directions agree. */
export async function edgesFrom(open: Case, row: TraceRow): Promise<Edge[]> {
  const links = await structuralLinksFrom(open, [row.id], MOST_LINKS);
  const said = () => cluesIn(new Wording(row.content ?? ""), "", "payload").sort((a, b) => b.strength - a.strength);
  const conversation = await conversationAround(open, row, "after", () => searchWords(said()));
  const inferred = conversation
    .effectsOf(row)
    .map(({ cause, subject, target }) => edgeOfCause(cause, subject, target.id));

  return [...inferred, ...(await withMatches(open, links))];
}

async function withMatches(open: Case, links: Link[]): Promise<Edge[]> {
  const ends = links.flatMap(({ kind, source, target }) => (kind === "file" ? [source, target] : []));
  const calls = new Map(
    (await rowsById(open, ends)).map((row) => [row.id, new Wording(row.command ?? row.arguments ?? "")]),
  );
  return links.map((link) => {
    const [source, target] = [calls.get(link.source), calls.get(link.target)];
    const name = keyOf(wordsOf(link.matched?.split(/[/\\]/).at(-1) ?? ""));
    return edgeOfLink(link, link.kind === "file" && source && target ? matchOf(name, source, target) : []);
  });
}
