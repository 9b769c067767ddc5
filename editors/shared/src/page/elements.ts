import { element } from "./dom";

export const elements = {
  function: element("function", HTMLSelectElement),
  summary: element("summary", HTMLElement),
  tally: element("tally", HTMLElement),
  find: element("find", HTMLInputElement),
  mode: element("mode", HTMLSelectElement),
  instructions: element("instructions", HTMLInputElement),
  divergence: element("divergence", HTMLInputElement),
  showLegend: element("show-legend", HTMLInputElement),
  menu: element("menu", HTMLElement),
  stale: element("stale", HTMLElement),
  cards: element("cards", HTMLElement),
  canvas: element("canvas", HTMLElement),
  patterns: element("patterns", SVGDefsElement),
  notice: element("notice", HTMLElement),
  status: element("status", HTMLElement),
  keys: element("keys", HTMLElement),
  legend: element("legend", HTMLElement),
};
