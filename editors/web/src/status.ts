import { reasonOf } from "@spvflow/shared/reason";
import { elements } from "./elements";

export function say(text: string): void {
  elements.status.textContent = text;
}

/** Does what a person asked for, and tells them if it fails. */
export function attempt(work: () => Promise<void>): void {
  say("");
  work().catch((error: unknown) => say(reasonOf(error)));
}
