function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export const elements = {
  examples: element("examples", HTMLSelectElement),
  environment: element("environment", HTMLSelectElement),
  file: element("file", HTMLInputElement),
  status: element("status", HTMLElement),
  editor: element("editor", HTMLElement),
  findings: element("findings", HTMLElement),
  graph: element("graph", HTMLIFrameElement),
  preview: element("preview", HTMLDialogElement),
  previewTitle: element("preview-title", HTMLElement),
  difference: element("difference", HTMLElement),
};

export function button(id: string): HTMLButtonElement {
  return element(id, HTMLButtonElement);
}

/** Strings become text, never markup. */
export function html(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}
