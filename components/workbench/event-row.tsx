// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot lay out a window on millions of rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid takes the keys
import { MessageSquare, Star, StickyNote } from "lucide-react";
import { memo, type ReactNode, useContext } from "react";
import { visibleLine } from "../../lib/format/visible.ts";
import type { EventRow } from "../../lib/workbench/rows.ts";
import { useCase } from "../shell/case-client.ts";
import { selectEvent } from "../shell/place.ts";
import { exhibitTitle } from "../shell/verdict-look.ts";
import { Badge } from "../ui/badge.tsx";
import { classes } from "../ui/classes.ts";
import { formatSeq } from "../ui/event-link.tsx";
import { IntegrityMark } from "../ui/integrity-mark.tsx";
import { Hits, Text } from "../ui/text.tsx";
import { Time } from "../ui/time.tsx";
import { useAnnotation } from "./casework-store.ts";
import { Outcome, titleOf } from "./outcome.tsx";

export const ROW_HEIGHT = 28;

export const rowElementId = (id: number): string => `event-${id}`;

const COLUMNS = {
  Integrity: "flex w-3.5",
  "#": "w-17 text-right tabular-nums",
  Log: "hidden w-32 @4xl:block",
  Time: "w-15 @4xl:w-34",
  Agent: "w-22 @4xl:w-32 @7xl:w-44",
  Tool: "w-26 @4xl:w-36 @7xl:w-48",
  What: "flex min-w-0 flex-1 items-center gap-1.5",
};

const ROW = "flex items-center gap-2.5 border-b px-3";

/** The columns that only some cases need. */
export interface Optional {
  Log: boolean;
  Time: boolean;
}

export function HeadingRow({ optional }: { optional: Optional }) {
  const columns = Object.entries(COLUMNS).filter(([name]) => optional[name as keyof Optional] ?? true);
  return (
    <div
      role="row"
      aria-rowindex={1}
      style={{ height: ROW_HEIGHT }}
      className={classes(ROW, "sticky top-0 z-10 bg-canvas text-xs font-medium text-faint")}
    >
      {columns.map(([name, width]) => (
        <div key={name} role="columnheader" className={classes("shrink-0", width)}>
          <span className={name === "Integrity" ? "sr-only" : undefined}>{name}</span>
        </div>
      ))}
    </div>
  );
}

interface TableRowProps {
  id: number;
  index: number;
  /** Undefined while it is being fetched. */
  row: EventRow | undefined;
  selected: boolean;
  /** Undefined where every row matches the filter. */
  matches: boolean | undefined;
  optional: Optional;
}

export const TableRow = memo(function TableRow({ id, index, row, selected, matches, optional }: TableRowProps) {
  const resting = row?.integrity === "quarantined" ? "bg-bad-soft" : "hover:bg-hover";
  return (
    <div
      id={rowElementId(id)}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={selected}
      aria-busy={!row}
      onClick={() => selectEvent(id)}
      style={{ height: ROW_HEIGHT }}
      className={classes(
        ROW,
        "cursor-default border-line/60 contain-strict [content-visibility:auto]",
        selected ? "bg-selected -outline-offset-1 outline-accent group-focus-visible/grid:outline" : resting,
        matches === false && "text-faint",
        matches && "shadow-[inset_3px_0_var(--color-accent)]",
      )}
    >
      {row ? (
        <Cells row={row} matches={matches} optional={optional} />
      ) : (
        <Cell column="What">
          <span className="h-2 w-2/3 rounded bg-hover" />
        </Cell>
      )}
    </div>
  );
});

function Cell({
  column,
  className,
  children,
}: {
  column: keyof typeof COLUMNS;
  className?: string;
  children: ReactNode;
}) {
  return (
    <div role="gridcell" className={classes("shrink-0 truncate", COLUMNS[column], className)}>
      {children}
    </div>
  );
}

function Cells({ row, matches, optional }: { row: EventRow } & Pick<TableRowProps, "matches" | "optional">) {
  return (
    <>
      <Cell column="Integrity">
        <IntegrityMark integrity={row.integrity} />
      </Cell>
      <Cell column="#" className="text-xs text-faint">
        <Seq row={row} />
        {matches && <span className="sr-only">, a match</span>}
      </Cell>
      {optional.Log && <LogCell log={row.log} />}
      {optional.Time && <TimeCell time={row.time} />}
      <Cell column="Agent" className="text-muted">
        <Text title={visibleLine(row.agent ?? "")}>{row.agent ?? ""}</Text>
      </Cell>
      <Cell column="Tool" className={row.tool === null ? "text-muted" : "font-medium"}>
        {row.speaker && (
          <MessageSquare
            aria-hidden
            className={classes("mr-1 inline size-3", row.speaker === "human" && "text-accent")}
          />
        )}
        <Text title={visibleLine(titleOf(row))}>{titleOf(row)}</Text>
      </Cell>
      <Cell column="What">
        <Summary row={row} />
        <Outcome row={row} />
        <CaseworkMarks hash={row.key} />
      </Cell>
    </>
  );
}

/** A call stands where it was announced, so the number of the event that completed it can seem out of order. */
function Seq({ row: { seq, pendingSeq } }: { row: EventRow }) {
  const number = seq.toLocaleString("en-US");
  if (pendingSeq === null || pendingSeq === seq - 1) return number;
  return <span title={`Announced as ${formatSeq(pendingSeq)}, and completed as ${formatSeq(seq)}`}>↳{number}</span>;
}

function TimeCell({ time }: Pick<EventRow, "time">) {
  return (
    <Cell column="Time" className="text-xs text-muted">
      {time !== null && (
        <>
          <span className="@4xl:hidden">
            <Time value={time} show="clock" />
          </span>
          <span className="@max-4xl:hidden">
            <Time value={time} />
          </span>
        </>
      )}
    </Cell>
  );
}

function LogCell({ log }: { log: number }) {
  const title = useCase(({ exhibits }) =>
    exhibits
      .filter((exhibit) => exhibit.log === log)
      .map(exhibitTitle)
      .join(),
  );
  return (
    <Cell column="Log" className="text-xs text-muted">
      <Text>{title}</Text>
    </Cell>
  );
}

/** As much as a narrow table shows. */
const SURELY_SEEN = 30;

function Summary({ row: { summary, excerpt, kind, agent, tool } }: { row: EventRow }) {
  const hits = useContext(Hits);
  const hidden = excerpt !== null && hits && !hits.test(`${agent}\n${tool}\n${summary?.slice(0, SURELY_SEEN)}`);
  return (
    <>
      <Text
        className={classes("flex-1 truncate", kind !== "message" && "font-mono text-xs", hidden && "@max-4xl:hidden")}
      >
        {summary ?? ""}
      </Text>
      {hidden && <Text className="flex-1 truncate font-mono text-xs text-muted">{excerpt}</Text>}
    </>
  );
}

function CaseworkMarks({ hash }: { hash: string }) {
  const { starred, tags, note } = useAnnotation(hash);
  return (
    <>
      {tags.slice(0, 2).map((tag) => (
        <Badge key={tag} tone="accent">
          <Text className="max-w-20 truncate">{tag}</Text>
        </Badge>
      ))}
      {note && <StickyNote role="img" aria-label="Has a note" className="text-muted" />}
      {starred && <Star role="img" aria-label="Starred" className="fill-current text-warn" />}
    </>
  );
}
