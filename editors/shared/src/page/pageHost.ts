import type { FromPage, Options } from "../graph/messages";

export type Post = (message: FromPage) => void;

/** All that the page needs of what it is shown in. */
export interface PageHost {
  post: Post;
  options: Options;
  keepOptions(options: Options): void;
}
