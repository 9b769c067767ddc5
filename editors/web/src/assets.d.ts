// The bundler gives these files as text.
declare module "*.spvasm" {
  const text: string;
  export default text;
}
declare module "*.txt" {
  const text: string;
  export default text;
}
