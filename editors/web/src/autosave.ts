import { say } from "./status";
import { saveWork, type Work } from "./storage";

const pauseMilliseconds = 500;

/** Saves in each pause and as the page is left. Returns what to call after a change. */
export function startAutosave(currentWork: () => Work): () => void {
  let timer: number | undefined;
  let isKept = true;
  const save = () => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    const wasKept = isKept;
    isKept = saveWork(currentWork());
    if (wasKept && !isKept) say("The browser has no room to keep this text, so a reload would lose it.");
  };
  // A phone may end a hidden page without a word.
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    save();
    if (!isKept) event.preventDefault();
  });
  return () => {
    clearTimeout(timer);
    timer = setTimeout(save, pauseMilliseconds);
  };
}
