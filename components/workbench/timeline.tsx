import { ChartGantt, Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import { useState } from "react";
import { counted } from "../../lib/format/visible.ts";
import { type Range, type RangeField, rangeOf, withRange } from "../../lib/query/filter.ts";
import type { TimelineExtent } from "../../lib/workbench/timeline-columns.ts";
import { useCaseQuery } from "../shell/case-query.ts";
import { useCommands } from "../shell/commands.ts";
import { changeFilter, useParsedFilter } from "../shell/parsed-filter.ts";
import { usePreferences } from "../shell/preferences.ts";
import { IconButton } from "../ui/button.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { ErrorNote } from "../ui/states.tsx";
import { TimelinePlot } from "./timeline-plot.tsx";
import { fitted, zoomed } from "./timeline-range.ts";

export function Timeline() {
  const shown = usePreferences((preferences) => preferences.timeline);
  const { data, error } = useCaseQuery("timelineExtent", [], { enabled: shown });
  const label = shown ? "Hide the timeline" : "Show the timeline";
  useCommands([
    { group: "Page", label, icon: ChartGantt, key: "]", run: () => usePreferences.setState({ timeline: !shown }) },
  ]);
  if (!shown || !(data || error)) return null;
  return (
    <section aria-label="Timeline" className=" shrink-0 border-b px-3 pt-1 pb-1.5">
      {error ? <ErrorNote error={error} /> : data && <TimelineOf extent={data} />}
    </section>
  );
}

/** Leaves a little room, so that the first and last events do not lie on the edges. */
function padded({ from, to }: Range, least: number): Range {
  const room = Math.max(least, (to - from) / 100);
  return { from: from - room, to: to + room };
}

function TimelineOf({ extent }: { extent: TimelineExtent }) {
  const [chosenAxis, chooseAxis] = useState<RangeField>();
  const [zooms, setZooms] = useState<Partial<Record<RangeField, Range>>>({});
  const timesTell = extent.time && extent.timed >= extent.untimed && extent.time.to - extent.time.from > 1;
  const axis = extent.time ? (chosenAxis ?? (timesTell ? "time" : "id")) : "id";
  const whole = axis === "time" ? padded(extent.time as Range, 10) : padded(extent.id, 0);
  const view = fitted(zooms[axis] ?? whole, whole);
  const filter = useParsedFilter();
  const brushed = filter && rangeOf(filter, axis);

  const setView = (range: Range | undefined) => setZooms({ ...zooms, [axis]: range });
  const brush = (range: Range | undefined) => changeFilter((current) => withRange(current, axis, range));
  const zoomIn = () => {
    const target = brushed && fitted(padded(fitted(brushed, whole), 0), whole);
    setView(target && target.to - target.from < 0.99 * (view.to - view.from) ? target : zoomed(view, 2));
  };
  const controls = [
    { label: "Zoom in", icon: ZoomIn, run: zoomIn },
    { label: "Zoom out", icon: ZoomOut, run: () => setView(zoomed(view, 1 / 2)) },
    { label: "Show the whole timeline", icon: Maximize2, run: () => setView(undefined) },
  ];
  useCommands(
    [...controls, { label: "Filter to what the timeline shows", run: () => brush(view) }].map((command) => ({
      ...command,
      group: "Timeline",
    })),
  );

  return (
    <TimelinePlot
      {...{ axis, whole, view, brushed }}
      agents={extent.agents}
      onView={setView}
      onBrush={brush}
      corner={
        extent.time ? (
          <Segmented<RangeField>
            label="Axis"
            value={axis}
            onChange={chooseAxis}
            options={{ time: "Time", id: "Order" }}
          />
        ) : (
          <p className="text-2xs text-faint">In order: no times</p>
        )
      }
      controls={controls.map(({ label, icon, run }) => (
        <IconButton key={label} icon={icon} label={label} onClick={run} />
      ))}
      remark={
        axis === "time" && extent.untimed > 0
          ? `${counted(extent.untimed, "event")} with no time: see Order`
          : undefined
      }
    />
  );
}
