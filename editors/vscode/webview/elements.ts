function element<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`the page has no ${type.name} #${id}`);
  return found;
}

export const elements = {
  function: element("function", HTMLElement),
  summary: element("summary", HTMLElement),
  notice: element("notice", HTMLElement),
  dominators: element("dominators", HTMLInputElement),
  zoomIn: element("zoom-in", HTMLButtonElement),
  zoomOut: element("zoom-out", HTMLButtonElement),
  fit: element("fit", HTMLButtonElement),
  canvas: element("canvas", SVGSVGElement),
  drawing: element("drawing", SVGGElement),
};
