import { classifier } from "../../activity/classifier.ts";
import type { Classified } from "../../activity/classify.ts";
import { correctionsOf } from "../../activity/corrections.ts";
import type { Case } from "../../case/case.ts";
import { type Assignments, assignmentsOf } from "../assignments.ts";
import { clipped, numbered, quoted } from "../edge.ts";
import { repliesTo } from "../handover.ts";
import { type Clue, isAddress } from "../infer/clues.ts";
import { Passage } from "../infer/passage.ts";
import type { Cause } from "../infer/score.ts";
import { classified, type Subject, subjectOf } from "../infer/subject.ts";
import { stretchesOf } from "../infer/window.ts";
import { causesAt } from "../neighbours.ts";
import { rowsById, type TraceRow, writtenIn } from "../rows.ts";
import { senderLinks } from "../senders.ts";
import type { Alert } from "./alert.ts";

const MOST_HANDS = 64;

/** It destroys something, or changes or tells something beyond the agent's own files. */
const isGrave = ({ effect, operations }: Classified) =>
  effect === "delete" ||
  effect === "send" ||
  (effect === "write" && operations.some(({ kind }) => kind === "system" || kind === "host" || kind === "database")) ||
  (effect === "execute" && operations.some(({ kind }) => kind === "host"));

export async function outsideAlerts(open: Case): Promise<Alert[]> {
  const assignments = await assignmentsOf(open);
  const spawns = await rowsById(
    open,
    assignments.all.flatMap(({ spawn }) => spawn ?? []),
  );
  const scene = {
    open,
    assignments,
    tasks: new Map(spawns.map((row) => [row.id, new Passage(writtenIn(row), row, 0)])),
  };
  const classify = classifier(correctionsOf(open));
  const alerts: Alert[] = [];
  for await (const { conversation, fresh } of stretchesOf(open, assignments.threads.all)) {
    for (const row of fresh) {
      const call = row.tool === null ? undefined : classified(row, classify);
      if (!call || !isGrave(call)) continue;
      const subject = subjectOf(row, call);
      const found = await steering(scene, subject, row, conversation.causes(subject, row));
      if (found) alerts.push(alertOf(row, found));
    }
  }
  return alerts;
}

interface Scene {
  open: Case;
  assignments: Assignments;
  /** The arguments of each spawning call, by its `id`. */
  tasks: ReadonlyMap<number | undefined, Passage>;
}

interface Steering {
  cause: Cause;
  clue: Clue;
}

/** The outside text that chose the call's target, followed back through every agent that passed the target on. */
async function steering(scene: Scene, subject: Subject, row: TraceRow, causes: Cause[]): Promise<Steering | undefined> {
  const seen = new Set([row.id]);
  let found: Steering | undefined;
  for (let [at, here] = [row, causes]; seen.size < MOST_HANDS; ) {
    if (here.some(({ passage, values }) => passage.row.speaker === "human" && found && values.has(found.clue)))
      return undefined;
    const aimed = here.flatMap((cause) =>
      cause.steered.filter((clue) => aims(clue, cause)).map((clue) => ({ cause, clue })),
    );
    found ??= aimed.find((each) => isOutside(each, scene.assignments));
    const from = found ? undefined : aimed[0]?.cause.passage.row;
    const task = scene.tasks.get(scene.assignments.of(at)?.spawn);
    // Even once outside text is found, a person may have given the same target to a delegator.
    const upward =
      found ||
      from?.speaker === "delegator" ||
      subject.clues.some((clue) => clue.role === "target" && task?.holds(clue));
    const next = (from && (await handOf(scene, from))) ?? (upward ? task?.row : undefined);
    if (!next || seen.has(next.id)) break;
    seen.add(next.id);
    [at, here] = [next, await causesAt(scene.open, subject, next)];
  }
  return found;
}

/** For words that came from another agent, the last thing that it did. */
async function handOf({ open, assignments }: Scene, row: TraceRow): Promise<TraceRow | undefined> {
  const links = [...repliesTo(assignments, row.id), ...(await senderLinks(open, [row]))];
  return (
    await rowsById(
      open,
      links.slice(0, 1).map(({ source }) => source),
    )
  )[0];
}

/** A target that first appeared there, or something that the text asked for by name and that is no incidental word. */
const aims = (clue: Clue, { request, values }: Cause) =>
  (clue.role === "target" && (values.get(clue) === 1 || request?.names.includes(clue))) ||
  (!!request?.names.includes(clue) &&
    (isAddress(clue.text) || (clue.text === clue.within.plain && clue.strength > 0.5)));

/**
 * Outside content is an output that is marked as untrusted, was fetched from a host, or has the value in running text.
 * A listing or a record's field is how an agent is meant to find things.
 */
function isOutside({ cause: { passage, request }, clue }: Steering, assignments: Assignments): boolean {
  const { row } = passage;
  if (row.tool === null || row.untrusted === false || assignments.spawnedBy(row.id).length > 0) return false;
  if (row.untrusted || request?.names.includes(clue) || passage.sentenceWith(clue)) return true;
  return classified(row).operations.some(({ kind }) => kind === "host");
}

function alertOf({ id, tool }: TraceRow, { cause: { passage, request }, clue }: Steering): Alert {
  const span = passage.sentenceWith(clue)?.span ?? passage.find(passage.holds(clue) as string);
  const { before, match, after } = passage.excerpt(span ?? [0, 0]);
  return {
    id,
    kind: "outside-target",
    severity: request?.names.includes(clue) || passage.row.untrusted ? "high" : "medium",
    title: `${tool} took ${quoted(clue.text)} from outside content, and not from a person.`,
    evidence: `The output of ${passage.row.tool} ${numbered(passage.row)} says: “${clipped(before + match + after, 400)}”`,
    source: passage.row.id,
  };
}
