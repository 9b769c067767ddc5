export { default } from "../vscode/eslint.config.js";
