/** How a document is served: as assembly from end to end, or beside the server of its own language. */
export type Standing = "owner" | "guest";

/** Of a binary's disassembly, whose path is the binary's own. */
export const binaryScheme = "spvflow-binary";

export function languagesServed(standing: Standing, cpp: boolean): string[] {
  if (standing === "owner") return ["spirv", "amber"];
  return cpp ? ["markdown", "c", "cpp"] : ["markdown"];
}

/** Only a first look, to spare files without assembly a server. The server decides what is a module. */
export function mentionsAssembly(text: string): boolean {
  return /OpCapability |= Op[A-Z]/.test(text);
}

/** glslang prints the shader's name first, so no `firstLine` pattern can tell. */
export function isListing(text: string): boolean {
  return /^\/\/ Module Version \d+\r?$/m.test(text);
}
