/**
 * Where to look for the file that a binary names in its line information, best first. The name is the one that its
 * compiler was given, so it is tried from each folder from the binary's upwards; then without its own first folders,
 * since it may have been compiled in another place. All are paths of URIs.
 */
export function shaderPaths(name: string, binary: string): string[] {
  const mostParts = 16;
  const parts = name.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
  const folders = binary.split("/").slice(0, -1);
  const paths = /^([\\/]|[a-z]:)/i.test(name) ? [`/${parts.join("/")}`] : [];
  for (let tail = parts.slice(-mostParts); tail.length > 0; tail = tail.slice(1)) {
    for (let depth = folders.length; depth > 0; depth--)
      paths.push([...folders.slice(0, depth), ...tail].join("/"));
  }
  return [...new Set(paths)];
}
