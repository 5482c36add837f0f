import type { ComponentType } from "react";

export interface View {
  /** Its name in the URL's fragment. */
  id: string;
  label: string;
  component: ComponentType;
}

/** What one part of the product adds to the page. The shell decides where each piece goes. */
export interface Feature {
  /** Tabs of the main area. */
  views?: View[];
  /** Controls in the top bar. */
  header?: ComponentType;
  /** The row above the timeline. */
  filterBar?: ComponentType;
  /** Sections of the left rail, below the evidence. */
  rail?: ComponentType;
  /** Part of the details of one piece of evidence. */
  exhibit?: ComponentType<{ log: number }>;
  /** Part of the inspector, for the selected row. */
  inspector?: ComponentType<{ id: number }>;
  /** Always mounted, and draws nothing in place: for dialogs, palette commands and background work. */
  root?: ComponentType;
}
