// Keeps the work in the browser: each tab's own for a reload, and the latest of any tab for a new one.
import { fieldsOfSample, fieldsOfSight, knownEnvironment, sampleOf, sightOf, type Fields } from "./fields";
import type { Sample, Sight } from "./sample";

export interface Work {
  sample: Sample;
  sight: Sight;
  chosenEnvironment: string;
  /** The person's own text that an example, a file or a link has replaced, so that Undo outlasts a reload. */
  displaced?: Sample;
}

interface Stored {
  current: Fields;
  displaced?: Fields;
}

const key = "spvflow.playground";

// Even naming one throws where a person has blocked storage.
const stores = [() => sessionStorage, () => localStorage];

export function loadWork(): Work | undefined {
  for (const store of stores) {
    try {
      const { current, displaced } = JSON.parse(store().getItem(key) ?? "") as Stored;
      return {
        sample: sampleOf(current),
        sight: sightOf(current),
        chosenEnvironment: knownEnvironment(current.chosenEnv),
        displaced: displaced && sampleOf(displaced),
      };
    } catch {
      // It has none.
    }
  }
  return undefined;
}

function put(store: () => Storage, stored: Stored): boolean {
  try {
    store().setItem(key, JSON.stringify(stored));
    return true;
  } catch {
    return false;
  }
}

/** False if a reload would not bring the text back. What was kept before then stays. */
export function saveWork({ sample, sight, chosenEnvironment, displaced }: Work): boolean {
  const current = { ...fieldsOfSample(sample), ...fieldsOfSight(sight), chosenEnv: chosenEnvironment };
  const [isKeptForTab = false] = stores.map(
    (store) =>
      put(store, { current, displaced: displaced && fieldsOfSample(displaced) }) || put(store, { current }),
  );
  return isKeptForTab;
}
