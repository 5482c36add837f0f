import { compileRelation } from "./compile-relations.ts";
import { compileComparison, compileSearch } from "./compile-tests.ts";
import { type Dialect, DUCKDB, type Test } from "./dialect.ts";
import type { Comparison, Filter, Search } from "./filter.ts";
import type { FilterField } from "./filter-fields.ts";

/** Where the rows come from. It learns which columns a query uses, so that it can leave out the rest. */
export interface Source {
  /** What follows `FROM` for events with at least these columns. */
  events(columns: ReadonlySet<string>): string;
  /** A condition that holds where one of these columns passes the test. It adds what it needs to `used`. */
  test(columns: readonly string[], test: Test, used: Set<string>): string;
  /** A quicker test, where the column is stored in another form than it is shown. */
  quicker?(comparison: Comparison, used: Set<string>): string | undefined;
}

/** The `events` table as users know it. */
const PUBLIC_SOURCE: Source = {
  events: () => "events",
  test: (columns, test) => anyOf(columns.map(test)),
};

export const anyOf = (conditions: string[]): string => joined(conditions, "OR", "false");
export const allOf = (conditions: string[]): string => joined(conditions, "AND", "true");

function joined(conditions: string[], word: string, empty: string): string {
  return conditions.length > 1 ? `(${conditions.join(` ${word} `)})` : (conditions[0] ?? empty);
}

/** One `SELECT` over events. A relation opens another for each of its subqueries. */
export class Scope {
  readonly #used = new Set<string>();

  constructor(
    readonly dialect: Dialect,
    readonly source: Source,
  ) {}

  fresh(): Scope {
    return new Scope(this.dialect, this.source);
  }

  columns(...names: string[]): string {
    for (const name of names) this.#used.add(name);
    return names.join(", ");
  }

  test(columns: readonly string[], test: Test): string {
    return this.source.test(columns, test, this.#used);
  }

  quicker(comparison: Comparison): string | undefined {
    return this.source.quicker?.(comparison, this.#used);
  }

  some(field: FilterField, test: Test): string {
    this.columns("id", field.name);
    return this.dialect.some(field, test);
  }

  /** Call this last: it gives only the columns that have been named by then. */
  select(list: string, where = "true"): string {
    return `SELECT ${list} FROM ${this.source.events(this.#used)}${where === "true" ? "" : ` WHERE ${where}`}`;
  }

  condition(filter: Filter): string {
    switch (filter.type) {
      case "and":
        return allOf(filter.of.map((member) => this.condition(member)));
      case "or":
        return anyOf(alike(filter.of).map((members) => this.#alternatives(members)));
      case "not":
        return `(${this.condition(filter.of)}) IS NOT TRUE`;
      case "compare":
        return compileComparison(this, filter);
      case "search":
        return compileSearch(this, filter.text);
      default:
        return compileRelation(this, filter);
    }
  }

  #alternatives([first, ...others]: Alike): string {
    if (others.length === 0) return this.condition(first);
    if (first.type === "compare") return compileComparison(this, first, ...(others as Comparison[]));
    return compileSearch(this, ...([first, ...others] as Search[]).map(({ text }) => text));
  }
}

export type Alike = [Filter, ...Filter[]];

/** Gathers the alternatives that one pass can test, so that a long list of indicators costs little more than one. */
export function alike(members: Filter[]): Alike[] {
  const groups = new Map<unknown, Alike>();
  for (const member of members) {
    const listable = member.type === "compare" && ["=", "contains"].includes(member.operator);
    const key = listable
      ? JSON.stringify([member.field, member.path, member.operator])
      : member.type === "search"
        ? "search"
        : {};
    if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return [...groups.values()];
}

/** The filter as a user would write it in SQL. */
export function sqlOf(filter: Filter, dialect: Dialect = DUCKDB): string {
  return `SELECT * FROM events\nWHERE ${new Scope(dialect, PUBLIC_SOURCE).condition(filter)}\nORDER BY id`;
}
