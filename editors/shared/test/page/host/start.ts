// The page's start in the tests, where the presenter runs in Node.
import { defaultOptions, type ToPage } from "../../../src/graph/messages";
import type { Post } from "../../../src/page/pageHost";
import { startPage } from "../../../src/page/start";

declare const toPresenter: Post;

const show = startPage({ post: toPresenter, options: defaultOptions, keepOptions: () => undefined });
addEventListener("message", ({ data }: MessageEvent<ToPage>) => show(data));
