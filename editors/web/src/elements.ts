import { element } from "@spvflow/shared/page/dom";

export const elements = {
  examples: element("examples", HTMLSelectElement),
  environment: element("environment", HTMLSelectElement),
  file: element("file", HTMLInputElement),
  named: element("named", HTMLElement),
  name: element("name", HTMLElement),
  status: element("status", HTMLElement),
  editor: element("editor", HTMLElement),
  findings: element("findings", HTMLElement),
  graph: element("graph", HTMLIFrameElement),
  preview: element("preview", HTMLDialogElement),
  previewTitle: element("preview-title", HTMLElement),
  remarks: element("remarks", HTMLElement),
  difference: element("difference", HTMLElement),
};
