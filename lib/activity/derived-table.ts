import type { Case } from "../case/case.ts";
import { type ColumnBuilder, createTable, TableBuilder, type TableShape } from "../case/columns.ts";

/** Gathers rows of integers and text, and appends them to their table. */
export class RowWriter {
  readonly #table: TableBuilder;

  constructor(
    private readonly open: Case,
    shape: TableShape,
  ) {
    this.#table = new TableBuilder(shape);
  }

  add(...values: (number | string | undefined)[]): void {
    const row = this.#table.addRow();
    for (let i = 0; i < values.length; i++) {
      const [column, value] = [this.#table.columns[i] as ColumnBuilder, values[i]];
      if (typeof value === "number") column.setInteger(row, value);
      else column.setText(row, value);
    }
  }

  async flush(): Promise<void> {
    const database = await this.open.database;
    for (const { table, ipc } of this.#table.take()) await database.insert(table, ipc);
  }
}

export async function resetTables(open: Case, ...shapes: TableShape[]): Promise<void> {
  const statements = shapes.map((shape) => `DROP TABLE IF EXISTS ${shape.name}; ${createTable(shape)}`);
  await (await open.database).run(statements.join(""));
}

const turns = new WeakMap<Case, Promise<unknown>>();

/**
 * Fills tables once for the case's present rows. Fills take turns, since one that began before the rows changed would
 * otherwise write into the next one's table. So `fill` must not wait for another fill: name those in `after`.
 */
export async function deriveTable(
  open: Case,
  name: string,
  fill: () => Promise<void>,
  after?: (open: Case) => Promise<void>,
): Promise<void> {
  const current = await open.derive(name, async () => {
    const { version } = open;
    await after?.(open);
    const turn = (turns.get(open) ?? Promise.resolve()).then(async () => {
      if (open.version !== version) return false;
      await fill();
      return true;
    });
    turns.set(
      open,
      turn.catch(() => {}),
    );
    return turn;
  });
  if (!current) await deriveTable(open, name, fill, after);
}
