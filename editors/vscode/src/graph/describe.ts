import type { Construct, FunctionGraph } from "../protocol";
import type { ViewNode } from "./collapse";
import { at } from "./lookup";

export interface Description {
  title: string;
  details: string[];
  tooltip: string;
  classes: string[];
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function constructName(graph: FunctionGraph, construct: Construct): string {
  return `${construct.kind} ${at(graph.blocks, construct.first).id}`;
}

export function describeNode(graph: FunctionGraph, node: ViewNode): Description {
  const blocks = node.blocks.map((block) => at(graph.blocks, block));
  const first = at(blocks, 0);
  const classes = [
    ...(blocks.some((block) => block.hasError) ? ["error"] : []),
    ...(blocks.some((block) => block.reachable) ? [] : ["dead"]),
  ];
  if (blocks.length === 1) {
    const facts = `line ${first.selectionRange.start.line + 1}, ${counted(first.instructions, "instruction")}`;
    const tooltip = [first.id, ...first.roles, facts].join("\n");
    return { title: first.id, details: first.roles.slice(0, 3), tooltip, classes };
  }
  const last = at(blocks, blocks.length - 1);
  const title = node.construct ? constructName(graph, node.construct) : `${first.id} to ${last.id}`;
  const details = [counted(blocks.length, "block")];
  return { title, details, tooltip: `${title}\nClick to open`, classes: [...classes, "collapsed"] };
}
