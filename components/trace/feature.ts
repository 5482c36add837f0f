import { lazy } from "react";
import type { Feature } from "../feature.ts";
import { AlertsRail } from "./alerts.tsx";
import { WhySection } from "./why-section.tsx";

export const trace: Feature = {
  views: [
    { id: "delegation", label: "Delegation", component: lazy(() => import("./delegation-view.tsx")) },
    { id: "causality", label: "Causality", component: lazy(() => import("./causality-view.tsx")) },
  ],
  rail: AlertsRail,
  inspector: WhySection,
};
