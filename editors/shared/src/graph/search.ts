import type { PlacedId, PositionParams } from "../protocol";
import { legible } from "./escape";
import type { GraphHost } from "./host";
import type { Step } from "./messages";

const longestId = 40;

/** Steps through the ids of a function that match a text. */
export class Search {
  private text = "";
  private index = 0;

  constructor(private readonly host: GraphHost) {}

  /** A new text starts at its best match. Nothing if there is none, or a later text has overtaken this one. */
  async next(where: PositionParams, text: string, step: Step): Promise<PlacedId | undefined> {
    const index = (this.index = text === this.text ? this.index + step : 0);
    this.text = text;
    const matches = await this.host.ask("spvflow/findId", { ...where, text });
    if (text !== this.text) return undefined;
    const rank = ((index % matches.length) + matches.length) % matches.length;
    const match = matches[rank];
    const status = match
      ? `${legible(match.id, longestId)}: ${rank + 1} of ${matches.length}`
      : "No such id here";
    this.host.post({ type: "status", text: /^%?$/.test(text) ? "" : status });
    return match;
  }
}
