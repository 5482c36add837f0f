import type { Case } from "../case/case.ts";
import { type Edge, type Gap, numbered, quoted } from "./edge.ts";
import { edgesFrom, edgesInto } from "./neighbours.ts";
import { type EventNode, nodesOf } from "./nodes.ts";
import { rowById } from "./rows.ts";
import { type Step, walkBack } from "./sources.ts";

/** A part of the causality graph. */
export interface Causality {
  nodes: EventNode[];
  edges: Edge[];
  gaps: Gap[];
}

export interface Source {
  id: number;
  why: string;
  /** False only if every edge on the path is recorded. */
  inferred: boolean;
  /** It orders the sources of one trace, and is no probability. */
  score: number;
  /** Row ids, from the source to the traced event. */
  path: number[];
}

/** What the likeliest source is: a person, a call's output, another agent's words, the harness's, or nothing. */
export type Origin = "person" | "content" | "agent" | "harness" | "unexplained";

export interface Trace extends Causality {
  id: number;
  origin: Origin;
  summary: string;
  /** The likeliest first. */
  sources: Source[];
  /** The rows whose causes are all among `edges`. */
  expanded: number[];
}

export type Side = "causes" | "effects";

const MOST_SOURCES = 10;

/** Where a call or a message came from. The page and `afr trace` both show this. */
export async function trace(open: Case, id: number): Promise<Trace> {
  const row = await rowById(open, id);
  const { steps, edges, gaps, expanded } = await walkBack(open, row);
  const nodes = await nodesOf(open, [id, ...steps.map((step) => step.row.id)]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const sources = steps.slice(0, MOST_SOURCES).map((step) => sourceOf(step, byId));
  const origin = row.speaker === "human" ? "person" : originOf(steps[0]);
  const summary = row.speaker === "human" ? "A person wrote this." : summaryOf(origin, steps, byId, gaps);
  return { id, origin, summary, sources, nodes, edges, gaps, expanded };
}

/** The events one step before or after this one. */
export async function neighboursOf(open: Case, id: number, side: Side): Promise<Causality> {
  const row = await rowById(open, id);
  const { edges, gaps } =
    side === "causes" ? await edgesInto(open, row) : { edges: await edgesFrom(open, row), gaps: [] };
  return { nodes: await nodesOf(open, [id, ...edges.flatMap(({ source, target }) => [source, target])]), edges, gaps };
}

function pathOf(step: Step): Step[] {
  const path: Step[] = [];
  for (let at: Step | undefined = step; at; at = at.next) path.push(at);
  return path;
}

const named = ({ seq, title, speaker }: EventNode) => `${speaker ? "message" : title} ${numbered({ seq })}`;

function sourceOf(step: Step, nodes: ReadonlyMap<number, EventNode>): Source {
  const path = pathOf(step);
  const between = path.slice(1, -1).map(({ row }) => named(nodes.get(row.id) as EventNode));
  const shown =
    between.length > 4 ? [...between.slice(0, 2), `${between.length - 3} more`, ...between.slice(-1)] : between;
  return {
    id: step.row.id,
    why: [
      step.edge?.why,
      step.wrote && `Its own words include ${quoted(step.wrote)}.`,
      shown.length > 0 && `From there: ${shown.join(" → ")}.`,
    ]
      .filter(Boolean)
      .join(" "),
    inferred: path.some(({ next, recorded }) => next && !recorded),
    score: Math.round(step.score * 100) / 100,
    path: path.map(({ row }) => row.id),
  };
}

function originOf(step: Step | undefined): Origin {
  if (!step) return "unexplained";
  const { speaker } = step.row;
  if (speaker === "human") return "person";
  if (speaker === "harness" && step.row.sender === null) return "harness";
  return speaker !== null || step.relays ? "agent" : "content";
}

function summaryOf(origin: Origin, steps: Step[], nodes: ReadonlyMap<number, EventNode>, gaps: Gap[]): string {
  const [top] = steps;
  const partial = gaps.length > 0 ? " Part of its history is not in the open logs." : "";
  if (!top)
    return `Nothing on record explains it: no earlier event is linked to it, holds its values or asks for it.${partial}`;
  const node = nodes.get(top.row.id) as EventNode;
  const asked = steps.find(
    ({ row, edge, evidence }) => row.speaker === "human" && edge?.kind === "request" && evidence > 0,
  );
  const behind = origin === "agent" && steps.find(({ row }) => row.speaker === "human");
  const unasked = behind
    ? ` No prompt was found that asks for this step, but the work goes back to message ${numbered(behind.row)}.`
    : " No prompt was found that asks for this.";
  const person = asked ? ` A person asked for something like it in message ${numbered(asked.row)}.` : unasked;
  const sentences = {
    person:
      top === asked
        ? `A person asked for this, in ${named(node)}.`
        : `It most likely came from what a person wrote in ${named(node)}.`,
    content: `It most likely came from the output of ${named(node)}${node.untrusted ? ", which is marked as untrusted" : ""}.${person}`,
    agent: `It most likely came from an agent's own words, in ${named(node)}.${person}`,
    harness: `It most likely came from text that the harness supplied, in ${named(node)}.${person}`,
  };
  return sentences[origin as keyof typeof sentences] + partial;
}
