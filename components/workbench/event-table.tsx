// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot lay out a window on millions of rows
import { type KeyboardEvent, useDeferredValue, useEffect, useEffectEvent, useMemo } from "react";
import { markFirstRows, useCase } from "../shell/case-client.ts";
import { useCaseQuery, useLatestCaseQuery } from "../shell/case-query.ts";
import { useSearchTerms } from "../shell/parsed-filter.ts";
import { selectEvent, useFilter, useSelectedEvent } from "../shell/place.ts";
import { ErrorNote } from "../ui/states.tsx";
import { HeadingRow, type Optional, ROW_HEIGHT, rowElementId, TableRow } from "./event-row.tsx";
import { placeOf, stepFrom } from "./listing.ts";
import { useRowWindow } from "./use-row-window.ts";

/** Rows are fetched in whole blocks, and one more on each side, so that steady scrolling never meets a blank one. */
const BLOCK = 40;

interface EventTableProps {
  ids: Int32Array;
  /** If only some of the rows match the filter: those. */
  matches: Int32Array | undefined;
}

export function EventTable({ ids, matches }: EventTableProps) {
  const selected = useSelectedEvent();
  const optional = useOptionalColumns();
  const { scrolling, height, first, end, firstTop, pageRows, reveal } = useRowWindow(ids.length, ROW_HEIGHT);
  const fetched = ids.subarray(
    Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK,
    (Math.ceil(end / BLOCK) + 1) * BLOCK,
  );
  const { data, error } = useLatestCaseQuery("rowsWithIds", [[...fetched], useSearchTerms()], { whileOpening: true });
  // Deferred, so that a screenful of new rows is made in short steps.
  const rows = useDeferredValue(useMemo(() => new Map(data?.map((row) => [row.id, row])), [data]));
  const place = placeOf(ids, selected);

  useEffect(() => {
    if (rows.size > 0) markFirstRows();
  }, [rows]);
  useFollowing(place, pageRows > 0, reveal);

  function onKeyDown(event: KeyboardEvent) {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: pageRows,
      PageUp: -pageRows,
      End: ids.length,
      Home: -ids.length,
    };
    const step = steps[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    selectEvent(stepFrom(ids, selected, step), { replace: selected !== null });
  }

  return (
    <>
      {error && <ErrorNote error={error} />}
      <div
        {...scrolling}
        role="grid"
        aria-label="Events"
        aria-rowcount={ids.length + 1}
        aria-activedescendant={place >= first && place < end ? rowElementId(selected as number) : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group/grid min-h-0 flex-1 overflow-x-hidden overflow-y-auto aria-[activedescendant]:outline-none [overflow-anchor:none]"
      >
        <HeadingRow optional={optional} />
        <div className="relative overflow-clip" style={{ height }}>
          <div role="rowgroup" className="absolute inset-x-0" style={{ top: firstTop }}>
            {Array.from(ids.subarray(first, end), (id, i) => (
              <TableRow
                key={id}
                id={id}
                index={first + i}
                row={rows.get(id)}
                selected={id === selected}
                matches={matches && placeOf(matches, id) >= 0}
                optional={optional}
              />
            ))}
          </div>
        </div>
      </div>
    </>
  );
}

/** Keeps the selected row in view as it moves, and starts a new filter's rows from the top. */
function useFollowing(place: number, laidOut: boolean, reveal: (index: number) => void): void {
  const filter = useFilter();
  const show = useEffectEvent(reveal);
  useEffect(() => show(0), [filter]);
  useEffect(() => {
    if (place >= 0 && laidOut) show(place);
  }, [place, laidOut, filter]);
}

function useOptionalColumns(): Optional {
  const severalLogs = useCase(({ exhibits }) => exhibits.length > 1);
  const timed = useCaseQuery("timelineExtent", []).data?.time !== null;
  return useMemo(() => ({ Log: severalLogs, Time: timed }), [severalLogs, timed]);
}
