import { anyOf, type Scope } from "./compile.ts";
import type { Change, Downstream, Relation, Sequence } from "./filter.ts";
import { filterField } from "./filter-fields.ts";

export const MILLISECONDS = { seconds: 1000, minutes: 60_000, hours: 3_600_000 };

export const namesOf = (fields: string[]): string[] => [...new Set(fields.map((name) => filterField(name).name))];

export function compileRelation(scope: Scope, relation: Relation): string {
  if (relation.type !== "delegated") return `${scope.columns("id")} IN (${idsOf(scope.fresh(), relation)})`;
  const { dialect } = scope;
  const everyone = scope.fresh();
  const pairs = everyone.select(`DISTINCT ${everyone.columns("agent", "delegated_by")}`);
  return `${scope.columns("delegated_by")} IN (${dialect.delegates(dialect.string(relation.agent), pairs)})`;
}

function idsOf(scope: Scope, relation: Downstream | Sequence | Change): string {
  if (relation.type === "changed") return changed(scope, relation);
  if (relation.type !== "downstream") return sequence(scope, relation);
  return scope.dialect.downstream(scope.select(scope.columns("id"), scope.condition(relation.of)));
}

function sequence(scope: Scope, { type, of, within, same }: Sequence): string {
  const partition = namesOf(["log", ...same]);
  const rows = scope.select(
    `${scope.columns(...namesOf(["id", "time", ...partition]))}, ${scope.condition(of)} AS hit`,
  );
  const order = `PARTITION BY ${partition.join(", ")} ORDER BY id${type === "followed" ? " DESC" : ""}`;
  const over = `OVER (${order} ROWS BETWEEN ${within?.unit === "events" ? within.count : "UNBOUNDED"} PRECEDING AND 1 PRECEDING)`;
  let near = `bool_or(hit) ${over}`;
  if (within && within.unit !== "events") {
    const time = scope.dialect.milliseconds("time");
    const nearest = `${type === "followed" ? "min" : "max"}(CASE WHEN hit THEN ${time} END) ${over}`;
    const gap = type === "followed" ? `${nearest} - ${time}` : `${time} - ${nearest}`;
    near = `${gap} <= ${within.count * MILLISECONDS[within.unit]}`;
  }
  return `SELECT id FROM (SELECT id, ${near} AS near FROM (${rows})) WHERE near`;
}

function changed(scope: Scope, { fields, same }: Change): string {
  const over = `OVER (PARTITION BY ${scope.columns(...namesOf(["log", ...same]))} ORDER BY id)`;
  const differs = anyOf(
    namesOf(fields).map((name) => `${scope.columns(name)} <> ${scope.dialect.lastRecorded(name)} ${over}`),
  );
  return `SELECT id FROM (${scope.select(`${scope.columns("id")}, ${differs} AS differs`)}) WHERE differs`;
}
