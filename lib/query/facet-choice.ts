import { and, type Comparison, conditionsOf, type Filter, is, not, type Value, withoutConditions } from "./filter.ts";

export type Choice = "included" | "excluded";

function comparisonOn(field: string, condition: Filter): Comparison | undefined {
  const inner = condition.type === "not" ? condition.of : condition;
  return inner.type === "compare" && inner.field === field && inner.operator === "=" && !inner.path ? inner : undefined;
}

export const withoutFacet = (filter: Filter, field: string): Filter =>
  withoutConditions(filter, (condition) => comparisonOn(field, condition) !== undefined);

/** What the filter says of each of a field's values that it names. */
export function choicesOf(filter: Filter, field: string): Map<Value, Choice> {
  const choices = new Map<Value, Choice>();
  for (const condition of conditionsOf(filter)) {
    for (const value of comparisonOn(field, condition)?.values ?? []) {
      choices.set(value, condition.type === "not" ? "excluded" : "included");
    }
  }
  return choices;
}

/** Makes the choice, or takes it back if it was already made. */
export function toggleChoice(filter: Filter, field: string, value: Value, choice: Choice): Filter {
  const choices = choicesOf(filter, field);
  if (choices.get(value) === choice) choices.delete(value);
  else choices.set(value, choice);
  const [included, excluded] = (["included", "excluded"] as const).map((wanted) =>
    [...choices].filter(([, made]) => made === wanted).map(([chosen]) => chosen),
  ) as [Value[], Value[]];
  return and(
    withoutFacet(filter, field),
    ...(included.length > 0 ? [is(field, ...included)] : []),
    ...(excluded.length > 0 ? [not(is(field, ...excluded))] : []),
  );
}
