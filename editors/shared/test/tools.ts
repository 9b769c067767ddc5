/** Test options that skip when a tool is missing. Under CI a missing tool is a failure. */
export function needs(tools: Record<string, unknown>): { skip: string | false } {
  const missing = Object.keys(tools).filter((name) => !tools[name]);
  if (missing.length === 0) return { skip: false };
  const reason = `needs ${missing.join(", ")}`;
  if (process.env.CI === "true") throw new Error(reason);
  return { skip: reason };
}

/** Only a bound on a failing test: every wait ends on a condition. */
export const patienceMilliseconds = 40_000;
