import { Tabs } from "radix-ui";
import { useDeferredValue } from "react";
import type { View } from "../feature.ts";
import { FEATURES } from "../features.ts";
import { Boundary } from "../ui/boundary.tsx";
import { useCase } from "./case-client.ts";
import { useCommands } from "./commands.ts";

import { navigate, showView, usePlace } from "./place.ts";

/** Views that are not named here stand at the `*`. */
const ORDER = [
  "overview",
  "events",
  "conversation",
  "changes",
  "delegation",
  "causality",
  "*",
  "integrity",
  "sql",
  "report",
];
const rank = ({ id }: View) => ORDER.indexOf(ORDER.includes(id) ? id : "*");

/** An opening of this many bytes takes long enough that rows are worth showing before the overview can be. */
const SLOW_OPENING = 4 << 20;

export function ViewTabs() {
  const views = FEATURES.flatMap((feature) => feature.views ?? []).sort((a, b) => rank(a) - rank(b));
  const chosen = usePlace((place) => place.view);
  const slow = useDeferredValue(useCase(({ progress }) => (progress?.total ?? 0) > SLOW_OPENING));
  const current = (views.find(({ id }) => id === (chosen ?? (slow && "events"))) ?? views[0])?.id;
  // Someone who has begun to read those rows must not have them taken away.
  const stay = () => slow && !chosen && navigate({ view: "events" }, { replace: true });
  useCommands(
    views.map(({ id, label }, i) => ({ group: "Go to", label, key: "1234567890"[i], run: () => showView(id) })),
  );

  return (
    <Tabs.Root
      value={current}
      onValueChange={showView}
      activationMode="manual"
      className="flex min-h-0 flex-1 flex-col"
    >
      <div className="@container shrink-0 border-b px-1.5">
        <Tabs.List aria-label="Views" className="flex flex-wrap @max-[44rem]:text-xs">
          {views.map(({ id, label }) => (
            <Tabs.Trigger
              key={id}
              value={id}
              className="relative h-9 px-2 font-medium @max-[44rem]:px-1.75 text-muted after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-accent"
            >
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      {views.map(({ id, component: Shown }) => (
        <Tabs.Content
          key={id}
          value={id}
          onPointerDown={stay}
          onKeyDown={stay}
          onWheel={stay}
          className="@container relative flex min-h-0 flex-1 flex-col overflow-auto"
        >
          {/* A tab that is left stays for one more drawing, in which it would ask its queries for the new filter. */}
          <Boundary>{id === current && <Shown />}</Boundary>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
