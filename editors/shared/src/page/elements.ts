import { element } from "./dom";

export const elements = {
  function: element("function", HTMLSelectElement),
  summary: element("summary", HTMLElement),
  tally: element("tally", HTMLElement),
  find: element("find", HTMLInputElement),
  mode: element("mode", HTMLSelectElement),
  instructions: element("instructions", HTMLInputElement),
  divergence: element("divergence", HTMLInputElement),
  cards: element("cards", HTMLElement),
  canvas: element("canvas", SVGSVGElement),
  patterns: element("patterns", SVGDefsElement),
  drawing: element("drawing", SVGGElement),
  minimap: element("minimap", SVGSVGElement),
  notice: element("notice", HTMLElement),
  status: element("status", HTMLElement),
  keys: element("keys", HTMLElement),
  legend: element("legend", HTMLElement),
};
