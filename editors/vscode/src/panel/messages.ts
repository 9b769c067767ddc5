// What the graph's page and the extension say to each other besides the graph's own messages.
import type { FromPage, Options, ToPage } from "@spvflow/shared/graph/messages";
import type { Colour, Position } from "@spvflow/shared/protocol";

export interface Place {
  uri: string;
  position: Position;
}

/** VS Code keeps this through a reload, and only the page can set it. */
export interface PanelState {
  options?: Options;
  place?: Place;
}

export type Colours = Partial<Record<Colour, string>>;

export interface ThemeRequest {
  type: "theme";
  id: string;
}

export type ToWebview = ToPage | { type: "place"; place: Place } | { type: "colours"; colours: Colours };
export type FromWebview = FromPage | ThemeRequest;
